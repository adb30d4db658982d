package gcp

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestTheAccountInACredentialsFile(t *testing.T) {
	const impersonation = `"service_account_impersonation_url": "https://iam.example.com/v1/projects/-/serviceAccounts/b@example.com:generateAccessToken"`
	for file, want := range map[string]string{
		`{"type": "service_account", "client_email": "a@example.com"}`: "a@example.com",
		`{"type": "external_account", ` + impersonation + `}`:          "b@example.com",
		`{"type": "external_account"}`:                                 "",
		`{"type": "authorized_user"}`:                                  "",
	} {
		assert.Equal(t, want, accountIn([]byte(file)), file)
	}
}
