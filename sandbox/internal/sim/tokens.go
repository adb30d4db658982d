package sim

import (
	"cmp"
	"encoding/json"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/holdfast-gcp/holdfast/internal/sandboxctl"
)

const tokenLifetime = time.Hour

var (
	impersonationPath = regexp.MustCompile(`^/v1/projects/-/serviceAccounts/([^/]+):generateAccessToken$`)
	clusterAudience   = regexp.MustCompile(`^identitynamespace:([^:]+\.svc\.id\.goog):https://\S+$`)
	kubernetesSubject = regexp.MustCompile(`^system:serviceaccount:([^:]+):([^:]+)$`)
)

// tokenServiceOf returns the service that hands out tokens at a path, or "".
// These have no tables: only Google's own libraries call them.
func tokenServiceOf(path string) string {
	switch {
	case path == "/v1/token":
		return "sts"
	case path == "/token":
		return "oauth2"
	case impersonationPath.MatchString(path):
		return "iamcredentials"
	}
	return ""
}

// oauthError is a refusal in the shape of RFC 6749.
func oauthError(code, description string) *Error {
	return &Error{Code: http.StatusBadRequest, Status: oauthStatus, Reason: code, Message: description}
}

const oauthStatus = "OAUTH"

func (c *Call) serveToken(path string, body []byte) (Object, error) {
	// The parameters come as a form, or as JSON in either spelling.
	var given Object
	if json.Unmarshal(body, &given) != nil {
		form, _ := url.ParseQuery(string(body)) // what is missing is refused below
		given = Object{}
		for name := range form {
			given[name] = form.Get(name)
		}
	}
	c.Body = Object{}
	for name, value := range given {
		c.Body[camelCase(name)] = value
	}
	switch c.Service {
	case "sts":
		return c.exchangeToken()
	case "oauth2":
		return c.redeemKey()
	}
	return c.impersonate(impersonationPath.FindStringSubmatch(path)[1])
}

// claimsOf returns the claims of a JWT that has not expired. Its signature is not checked.
func claimsOf(jwt string) (Object, error) {
	var claims Object
	if parts := strings.Split(jwt, "."); len(parts) == 3 {
		if payload, err := DecodeBytes(parts[1]); err == nil && json.Unmarshal(payload, &claims) == nil {
			if claims.Has("exp") && claims.Int("exp") < time.Now().Unix() {
				return nil, oauthError("invalid_grant", "The token has expired.")
			}
			return claims, nil
		}
	}
	return nil, oauthError("invalid_grant", "The token is not a JWT.")
}

// exchangeToken is STS: a Kubernetes service account's token for a federated one.
func (c *Call) exchangeToken() (Object, error) {
	pool := clusterAudience.FindStringSubmatch(c.Body.Str("audience"))
	switch {
	case c.Body.Str("grantType") != "urn:ietf:params:oauth:grant-type:token-exchange":
		return nil, oauthError("unsupported_grant_type", "The grant type must be token-exchange.")
	case c.Body.Str("subjectTokenType") != "urn:ietf:params:oauth:token-type:jwt":
		return nil, oauthError("invalid_request", "The subject token must be a JWT.")
	case pool == nil:
		return nil, oauthError("invalid_target", "The audience must be identitynamespace:PROJECT.svc.id.goog:CLUSTER_URL.")
	}
	claims, err := claimsOf(c.Body.Str("subjectToken"))
	if err != nil {
		return nil, err
	}
	subject := kubernetesSubject.FindStringSubmatch(claims.Str("sub"))
	if subject == nil {
		return nil, oauthError("invalid_grant", "The token is not that of a Kubernetes service account.")
	}
	if !slices.Contains(append(claims.Strings("aud"), claims.Str("aud")), pool[1]) {
		return nil, oauthError("invalid_grant", "The token's audience is not "+pool[1]+".")
	}
	c.Account = pool[1] + "[" + subject[1] + "/" + subject[2] + "]"
	answer := c.cloud.tokenAnswer(c.Account)
	answer["issued_token_type"] = "urn:ietf:params:oauth:token-type:access_token"
	return answer, nil
}

// redeemKey takes an assertion signed with a service account's key.
func (c *Call) redeemKey() (Object, error) {
	if c.Body.Str("grantType") != "urn:ietf:params:oauth:grant-type:jwt-bearer" {
		return nil, oauthError("unsupported_grant_type", "The grant type must be jwt-bearer.")
	}
	claims, err := claimsOf(c.Body.Str("assertion"))
	if err != nil {
		return nil, err
	}
	if c.Account = claims.Str("iss"); c.Account == "" || c.isDisabled(c.Account) {
		return nil, oauthError("invalid_grant", "The account is missing or disabled.")
	}
	return c.cloud.tokenAnswer(c.Account), nil
}

// impersonate is generateAccessToken.
func (c *Call) impersonate(email string) (Object, error) {
	if err := c.authenticate(); err != nil {
		return nil, err
	}
	account := c.serviceAccount(email)
	isAllowed := c.holds(account, "serviceAccount:"+c.Account, "roles/iam.workloadIdentityUser", "roles/iam.serviceAccountTokenCreator")
	if !isAllowed || account.Data.Bool("disabled") {
		return nil, Denied("Permission 'iam.serviceAccounts.getAccessToken' denied on %s (or it may not exist) for %s.",
			email, c.Account).Because("IAM_PERMISSION_DENIED")
	}
	lifetime, err := time.ParseDuration(cmp.Or(c.Body.Str("lifetime"), "3600s"))
	if err != nil || lifetime <= 0 || lifetime > tokenLifetime || !c.Body.Has("scope") {
		return nil, Invalid("The request needs a scope, and a lifetime of at most an hour.")
	}
	return Object{
		"accessToken": c.cloud.issueToken(account.Data.Str("email")),
		"expireTime":  time.Now().Add(lifetime).UTC().Format(time.RFC3339),
	}, nil
}

func (cloud *Cloud) tokenAnswer(account string) Object {
	return Object{"access_token": cloud.issueToken(account), "token_type": "Bearer", "expires_in": tokenLifetime.Seconds()}
}

// serveMetadata is as much of a GKE node's metadata server as a controller asks for.
func (cloud *Cloud) serveMetadata(w http.ResponseWriter, req *http.Request) {
	w.Header().Set("Metadata-Flavor", "Google")
	entry := req.PathValue("entry")
	if entry == "instance/service-accounts/default/token" {
		cloud.mu.Lock()
		answer := cloud.tokenAnswer(sandboxctl.DefaultAccount)
		cloud.mu.Unlock()
		writeJSON(w, http.StatusOK, answer)
		return
	}
	value, ok := map[string]string{
		"project/project-id":                      sandboxctl.ClusterProject,
		"instance/attributes/cluster-location":    sandboxctl.ClusterLocation,
		"instance/attributes/cluster-name":        sandboxctl.ClusterName,
		"instance/service-accounts/default/email": sandboxctl.DefaultAccount,
	}[entry]
	if !ok {
		http.NotFound(w, req)
		return
	}
	_, _ = w.Write([]byte(value)) // the caller may have gone
}
