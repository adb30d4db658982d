package compute

import (
	"slices"
	"strings"

	"github.com/holdfast-gcp/holdfast/adapters/driver"
)

var sslCertificate = driver.Kind{
	Name:  "ComputeSSLCertificate",
	Forms: balancerForms("sslCertificates", "regionSslCertificates", "SslCertificate"),
	Fields: driver.Fields{
		"location":    {Required: true},
		"description": {Immutable: true},
		"certificate": {Secret: true, Required: true, Immutable: true, Same: sameCertificateChain},
		"privateKey":  {Secret: true, Required: true, Immutable: true, WriteOnly: true},
	},
	Outputs: "creationTimestamp expireTime selfLink",
	Status:  driver.Fields{"certificateId": {To: "id"}},
}

// sameCertificateChain ignores how the lines of PEM end.
func sameCertificateChain(a, b string) bool {
	return slices.Equal(strings.Fields(a), strings.Fields(b))
}
