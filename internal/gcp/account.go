package gcp

import (
	"cmp"
	"context"
	"encoding/json"
	"path"
	"strings"

	"cloud.google.com/go/compute/metadata"
)

// Account returns the address of the service account that calls are made as. It
// is "" for a person's credentials, for a federated identity that impersonates
// nobody, and for the default caller of an Endpoint.
func (c *Client) Account(ctx context.Context) (string, error) {
	if c.principal.KeySecret != "" {
		key, err := c.identity.readKey(ctx)
		return accountIn(key), err
	}
	if c.principal.Account != "" {
		return c.principal.Account, nil
	}
	token, err := c.identity.token(ctx)
	if err != nil || token.source == nil {
		return "", err
	}
	return token.source.account(ctx)
}

// defaultAccount asks the metadata server, if the credentials came from no file.
func defaultAccount(ctx context.Context, file []byte) (string, error) {
	if len(file) > 0 {
		return accountIn(file), nil
	}
	email, err := metadata.EmailWithContext(ctx, "default")
	if !strings.Contains(email, "@") { // GKE names the pool for a pod that is bound to no account
		email = ""
	}
	return email, err
}

func accountIn(credentials []byte) string {
	var file struct {
		Email         string `json:"client_email"`
		Impersonation string `json:"service_account_impersonation_url"`
	}
	_ = json.Unmarshal(credentials, &file) // a bad file is reported when a token is needed
	impersonated, found := strings.CutSuffix(path.Base(file.Impersonation), ":generateAccessToken")
	if !found {
		impersonated = ""
	}
	return cmp.Or(impersonated, file.Email)
}
