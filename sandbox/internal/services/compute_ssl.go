package services

import (
	"encoding/pem"
	"slices"
	"strings"
	"time"

	"github.com/holdfast-gcp/holdfast/sandbox/internal/sim"
)

func init() {
	registerBothScopes("regionSslCertificates", sim.Collection{
		API: "compute/v1", Name: "sslCertificates", Asset: "compute.googleapis.com/SslCertificate",
		InputOnly: []string{"privateKey", "selfManaged.privateKey"},
		Defaults:  sim.Object{"type": "SELF_MANAGED"},
		Prepare:   prepareSSLCertificate,
	})
	sim.Register(sim.Collection{
		API: "compute/v1", Name: "sslPolicies", Asset: "compute.googleapis.com/SslPolicy",
		NeedsFingerprint: true,
		Defaults:         sim.Object{"profile": "COMPATIBLE", "minTlsVersion": "TLS_1_0"},
		Prepare:          prepareSSLPolicy,
	})
}

func prepareSSLCertificate(_ *sim.Call, _, next *sim.Resource) error {
	data := next.Data
	if (data.Str("type") == "MANAGED") != data.Has("managed.domains") {
		return sim.Invalid("A certificate of the type MANAGED, and no other, takes managed.domains.")
	}
	if data.Has("managed") {
		data.Set("managed.status", "PROVISIONING")
		return nil
	}
	if block, _ := pem.Decode([]byte(data.Str("certificate"))); block == nil || block.Type != "CERTIFICATE" {
		return sim.Invalid("The SSL certificate could not be parsed.").Because("sslCertificateCouldNotParseCert")
	}
	if data.Str("privateKey") == "" {
		return sim.Invalid("The SSL key could not be parsed.").Because("sslCertificateCouldNotParseKey")
	}
	data.Set("selfManaged.certificate", data["certificate"])
	data.Default("expireTime", time.Now().AddDate(1, 0, 0).UTC().Format(time.RFC3339))
	return nil
}

func prepareSSLPolicy(_ *sim.Call, _, next *sim.Resource) error {
	data := next.Data
	var restricted, modern []string
	for _, signature := range []string{"TLS_ECDHE_ECDSA_WITH_", "TLS_ECDHE_RSA_WITH_"} {
		restricted = append(restricted, signature+"AES_128_GCM_SHA256", signature+"AES_256_GCM_SHA384", signature+"CHACHA20_POLY1305_SHA256")
		modern = append(modern, signature+"AES_128_CBC_SHA", signature+"AES_256_CBC_SHA")
	}
	modern = append(modern, restricted...)
	compatible := slices.Concat(modern, strings.Fields(`TLS_RSA_WITH_3DES_EDE_CBC_SHA TLS_RSA_WITH_AES_128_CBC_SHA
		TLS_RSA_WITH_AES_128_GCM_SHA256 TLS_RSA_WITH_AES_256_CBC_SHA TLS_RSA_WITH_AES_256_GCM_SHA384`))

	custom := data.Strings("customFeatures")
	if (data.Str("profile") == "CUSTOM") != (len(custom) > 0) {
		return sim.Invalid("Invalid value for field 'resource.customFeatures': the profile CUSTOM, and no other, takes them.")
	}
	for _, feature := range custom {
		if !slices.Contains(compatible, feature) {
			return sim.Invalid("Invalid value for field 'resource.customFeatures': '%s'.", feature)
		}
	}
	features := map[string][]string{"RESTRICTED": restricted, "MODERN": modern, "COMPATIBLE": compatible, "CUSTOM": custom}
	data.Set("enabledFeatures", slices.Sorted(slices.Values(features[data.Str("profile")])))
	return nil
}
