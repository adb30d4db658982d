package services

import (
	"slices"
	"time"

	"github.com/holdfast-gcp/holdfast/sandbox/internal/sim"
)

func init() {
	const id = `[\w-]{1,63}`
	// optional returns the fields beneath a set of X.509 values whose zero is not their absence.
	optional := func(values string) []string {
		return []string{values + ".caOptions.isCa", values + ".caOptions.maxIssuerPathLength"}
	}
	passthrough := func(constraints string) []string {
		return []string{constraints + ".allowSubjectPassthrough", constraints + ".allowSubjectAltNamesPassthrough"}
	}
	sim.Register(sim.Collection{
		API: "privateca/v1", Name: "projects.locations.caPools", IDPattern: id,
		Asset:    "privateca.googleapis.com/CaPool",
		Required: []string{"tier"}, Immutable: []string{"tier"},
		KeepZero: slices.Concat(optional("issuancePolicy.baselineValues"), passthrough("issuancePolicy.identityConstraints")),
		Prepare: func(_ *sim.Call, _, next *sim.Resource) error {
			if next.Data.Str("tier") == "DEVOPS" && next.Data.Bool("publishingOptions.publishCrl") {
				return sim.Invalid("CRLs cannot be published in the DevOps tier.")
			}
			dropEmptyKeyUsages(next.Data.Obj("issuancePolicy.baselineValues.keyUsage"))
			return nil
		},
	})
	sim.Register(sim.Collection{
		API: "privateca/v1", Name: "projects.locations.certificateTemplates", IDPattern: id,
		Asset:    "privateca.googleapis.com/CertificateTemplate",
		KeepZero: slices.Concat(optional("predefinedValues"), passthrough("identityConstraints")),
	})
	sim.Register(sim.Collection{
		API: "privateca/v1", Name: "projects.locations.caPools.certificateAuthorities", IDPattern: id,
		Asset:     "privateca.googleapis.com/CertificateAuthority",
		Required:  []string{"type", "lifetime", "keySpec", "config.subjectConfig", "config.x509Config"},
		Immutable: []string{"type", "lifetime", "keySpec", "config", "gcsBucket"},
		KeepZero:  optional("config.x509Config"),
		Refs:      []sim.Ref{{Field: "gcsBucket", Service: "storage", Prefix: "b/", Weak: true}},
		Prepare:   prepareCertificateAuthority,
		CanDelete: func(_ *sim.Call, r *sim.Resource) error {
			return checkAuthorityState(r.Data, "STAGED", "DISABLED", "AWAITING_USER_ACTIVATION")
		},
		// It holds its name, and keeps its pool from deletion, for thirty days.
		SoftDelete: func(_ *sim.Call, r *sim.Resource) {
			expiry := time.Now().UTC().AddDate(0, 0, 30).Format(time.RFC3339)
			r.Data.Merge(sim.Object{"state": "DELETED", "deleteTime": sim.Now(), "expireTime": expiry})
		},
		Verbs: map[string]sim.Handler{
			"enable":   moveAuthority("ENABLED", "STAGED", "DISABLED"),
			"disable":  moveAuthority("DISABLED", "ENABLED"),
			"undelete": moveAuthority("DISABLED", "DELETED"),
		},
	})
}

func dropEmptyKeyUsages(usage sim.Object) {
	for _, name := range []string{"baseKeyUsage", "extendedKeyUsage"} {
		if len(usage.Obj(name)) == 0 {
			delete(usage, name)
		}
	}
}

func prepareCertificateAuthority(c *sim.Call, old, next *sim.Resource) error {
	data := next.Data
	if old != nil {
		return nil
	}
	if !data.Bool("config.x509Config.caOptions.isCa") {
		return sim.Invalid("A certificate authority must have ca_options.is_ca set.")
	}
	data["tier"] = c.Find("privateca", next.Parent()).Data["tier"]
	if data.Str("type") == "SUBORDINATE" {
		data["state"] = "AWAITING_USER_ACTIVATION"
		return nil
	}
	data["state"] = "STAGED"
	data["pemCaCertificates"] = []any{"-----BEGIN CERTIFICATE-----\n" + c.NewEtag() + "\n-----END CERTIFICATE-----\n"}
	data["caCertificateDescriptions"] = []any{sim.Object{
		"x509Description":    data.Get("config.x509Config"),
		"subjectDescription": sim.Object{"subject": data.Get("config.subjectConfig.subject"), "lifetime": data["lifetime"], "notBeforeTime": sim.Now()},
	}}
	return nil
}

func checkAuthorityState(data sim.Object, allowed ...string) error {
	if state := data.Str("state"); !slices.Contains(allowed, state) {
		return sim.Precondition("The certificate authority is %s, and must be one of %v.", state, allowed)
	}
	return nil
}

func moveAuthority(to string, from ...string) sim.Handler {
	return sim.Edit(func(_ *sim.Call, data sim.Object) error {
		if err := checkAuthorityState(data, from...); err != nil {
			return err
		}
		data.Merge(sim.Object{"state": to, "deleteTime": nil, "expireTime": nil})
		return nil
	})
}
