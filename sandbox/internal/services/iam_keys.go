package services

import (
	"crypto/rand"
	"crypto/rsa"
	"crypto/x509"
	"encoding/base64"
	"encoding/json"
	"encoding/pem"
	"path"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/holdfast-gcp/holdfast/sandbox/internal/sim"
)

const mostAccountKeys = 10

func init() {
	sim.Register(sim.Collection{
		API: "iam/v1", Name: "projects.serviceAccounts.keys", GoesWithParent: true,
		Asset:     "iam.googleapis.com/ServiceAccountKey",
		AssetName: "projects/{project}/serviceAccounts/{private.account}/keys/{id}",
		AuditName: "projects/-/serviceAccounts/{private.account}/keys/{id}",
		Defaults:  sim.Object{"keyType": "USER_MANAGED", "keyAlgorithm": "KEY_ALG_RSA_2048", "validBeforeTime": "9999-12-31T23:59:59Z"},
		Missing: func(*sim.Call, string) error {
			return sim.Denied("Permission 'iam.serviceAccountKeys.get' denied on resource (or it may not exist).")
		},
		Render: func(c *sim.Call, r *sim.Resource, view sim.Object) {
			if format := c.Query.Get("publicKeyType"); format != "" && format != "TYPE_NONE" {
				view["publicKeyData"] = r.Private["public"]
			}
		},
		Listed: func(c *sim.Call, r *sim.Resource) bool {
			return !c.Query.Has("keyTypes") || slices.Contains(c.Query["keyTypes"], r.Data.Str("keyType"))
		},
		Verbs: map[string]sim.Handler{
			"create":  generateAccountKey,
			"upload":  uploadAccountKey,
			"enable":  sim.SetField("disabled", false),
			"disable": sim.SetField("disabled", true),
		},
	})
}

// accountKeyPair is in every generated key, since making one takes a tenth of a second.
var accountKeyPair = sync.OnceValues(func() (private, certificate []byte) {
	must := func(der []byte, err error) []byte {
		if err != nil {
			panic(err)
		}
		return der
	}
	key, err := rsa.GenerateKey(rand.Reader, 2048)
	must(nil, err)
	template := &x509.Certificate{NotAfter: time.Now().AddDate(100, 0, 0)}
	return pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: must(x509.MarshalPKCS8PrivateKey(key))}),
		pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: must(x509.CreateCertificate(rand.Reader, template, template, key.Public(), key))})
})

func addAccountKey(c *sim.Call, data sim.Object, certificate []byte) (sim.Object, error) {
	account := c.Find("iam", strings.TrimSuffix(c.Name, "/keys"))
	if account == nil {
		return nil, sim.NotFound("Unknown service account")
	}
	if len(c.Under("iam", account.Name+"/keys/")) >= mostAccountKeys {
		return nil, sim.Precondition("The account has the most keys that it can have.")
	}
	key := c.New("iam", account.Name+"/keys/"+c.NewNumber(40), data)
	key.Private = sim.Object{"account": account.Data["uniqueId"], "public": base64.StdEncoding.EncodeToString(certificate)}
	return c.Insert(key)
}

// generateAccountKey tells the private key in its answer, and keeps none of it.
func generateAccountKey(c *sim.Call) (sim.Object, error) {
	private, certificate := accountKeyPair()
	data := sim.Object{"keyOrigin": "GOOGLE_PROVIDED", "validAfterTime": time.Now().UTC().Format(time.RFC3339)}
	data.Set("keyAlgorithm", c.Body["keyAlgorithm"])
	key, err := addAccountKey(c, data, certificate)
	if err != nil {
		return nil, err
	}
	file, _ := json.Marshal(map[string]string{ // strings only
		"type": "service_account", "project_id": c.Project, "client_email": path.Base(path.Dir(c.Name)),
		"private_key_id": path.Base(key.Str("name")), "private_key": string(private),
	})
	key["privateKeyType"] = "TYPE_GOOGLE_CREDENTIALS_FILE"
	if format := c.Body.Str("privateKeyType"); format == "TYPE_PKCS12_FILE" {
		key["privateKeyType"], file = format, []byte("\x30\x82"+key.Str("name")) // binary, but no real archive
	}
	key["privateKeyData"] = base64.StdEncoding.EncodeToString(file)
	return key, nil
}

func uploadAccountKey(c *sim.Call) (sim.Object, error) {
	text, err := sim.DecodeBytes(c.Body.Str("publicKeyData"))
	block, _ := pem.Decode(text)
	if err != nil || block == nil {
		return nil, sim.Invalid("The public key must be an X.509 certificate in PEM form.")
	}
	certificate, err := x509.ParseCertificate(block.Bytes)
	if err != nil || certificate.PublicKeyAlgorithm != x509.RSA {
		return nil, sim.Invalid("The certificate must hold an RSA public key.")
	}
	return addAccountKey(c, sim.Object{
		"keyOrigin":      "USER_PROVIDED",
		"validAfterTime": certificate.NotBefore.Format(time.RFC3339), "validBeforeTime": certificate.NotAfter.Format(time.RFC3339),
	}, text)
}
