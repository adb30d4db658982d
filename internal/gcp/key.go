package gcp

import (
	"context"
	"crypto/x509"
	"encoding/json"
	"encoding/pem"
	"fmt"

	"cloud.google.com/go/auth"
	"cloud.google.com/go/auth/credentials"

	"github.com/holdfast-gcp/holdfast/engine"
)

const keyTokenURL = "https://oauth2.googleapis.com/token"

// accountKey leaves out token_uri: a tenant's Secret must not choose where we connect.
type accountKey struct {
	Type       string `json:"type"`
	Email      string `json:"client_email"`
	ID         string `json:"private_key_id"`
	PrivateKey string `json:"private_key"`
}

func (id *identity) readKey(ctx context.Context) ([]byte, error) {
	if id.principal.KeySecret == "" {
		return nil, nil
	}
	if id.clients.config.Key == nil {
		return nil, engine.Errorf(engine.Denied, "keys in Secrets cannot be used here")
	}
	return id.clients.config.Key(ctx, id.principal)
}

// keySource takes service account keys only, since other kinds of credentials
// can name files to read and programs to run. No error quotes the key.
func (id *identity) keySource() (*tokenSource, error) {
	var key accountKey
	if json.Unmarshal(id.key, &key) != nil || key.Type != string(credentials.ServiceAccount) || key.Email == "" || !isPrivateKey(key.PrivateKey) {
		return nil, engine.Errorf(engine.Denied, "its key.json is not a service account key")
	}
	provider, err := auth.New2LOTokenProvider(&auth.Options2LO{
		Email:        key.Email,
		PrivateKey:   []byte(key.PrivateKey),
		PrivateKeyID: key.ID,
		TokenURL:     keyTokenURL,
		Scopes:       []string{cloudPlatformScope},
		Client:       id.clients.tokenClient(),
	})
	if err != nil {
		return nil, err
	}
	return &tokenSource{provider: auth.NewCachedTokenProvider(provider, nil), explain: func(*tokenRefusal) string {
		return fmt.Sprintf("check that %s and this key of it exist and are enabled", key.Email)
	}}, nil
}

// isPrivateKey finds a damaged key before the library does, whose error would
// look like an outage.
func isPrivateKey(encoded string) bool {
	block, _ := pem.Decode([]byte(encoded))
	if block == nil {
		return false
	}
	_, asPKCS8 := x509.ParsePKCS8PrivateKey(block.Bytes)
	_, asPKCS1 := x509.ParsePKCS1PrivateKey(block.Bytes)
	return asPKCS8 == nil || asPKCS1 == nil
}
