package sim

import (
	"crypto/rand"
	"net/http"
	"strings"

	"github.com/holdfast-gcp/holdfast/internal/sandboxctl"
)

// issueToken returns a bearer token of an account. The cloud is locked.
func (cloud *Cloud) issueToken(account string) string {
	token := "sandbox-" + rand.Text()
	cloud.tokens[token] = account
	return token
}

// authenticate sets c.Account.
func (c *Call) authenticate() error {
	header := c.Header.Get("Authorization")
	switch {
	case c.outsider:
		c.Account = c.Header.Get(sandboxctl.OutsiderHeader)
	case header == "":
		c.Account = sandboxctl.DefaultAccount
	default:
		c.Account = c.cloud.tokens[strings.TrimPrefix(header, "Bearer ")]
		if c.Account == "" || c.isDisabled(c.Account) {
			return Errorf(http.StatusUnauthorized, "Request had invalid authentication credentials.")
		}
	}
	return nil
}

func (c *Call) isDisabled(email string) bool {
	account := c.serviceAccount(email)
	return account != nil && account.Data.Bool("disabled")
}

// authorize refuses the call unless its account may make it in a scope. A name
// that says no scope, such as a missing bucket's, is open to all but a create.
func (c *Call) authorize(scope string) error {
	isCreate := c.route.verb == "create" || c.route.verb == "insert"
	if scope == "" && !isCreate || c.route.verb == "testIamPermissions" || c.may(scope, c.route.isWrite()) {
		return nil
	}
	return Denied("Permission '%s.%s' denied on '%s' (or it may not exist) for %s.", c.Service, c.route.rpc, c.Name, c.Account)
}

// may reports whether the caller has a grant on scope, or a basic role in its own policy.
func (c *Call) may(scope string, write bool) bool {
	if c.outsider || c.Account == sandboxctl.DefaultAccount {
		return true
	}
	for _, grant := range c.cloud.grants[c.Account] {
		covers := grant.Project == "*" || grant.Project == scope || c.Canonical(resourceManager, "projects/"+grant.Project) == scope
		if covers && isHost(grant.Host, c.Service) && (!write || grant.Access == sandboxctl.Write) {
			return true
		}
	}
	roles := basicRoles
	if write {
		roles = []string{"roles/owner", "roles/editor"}
	}
	return c.holds(c.Find(resourceManager, scope), "serviceAccount:"+c.Account, roles...)
}
