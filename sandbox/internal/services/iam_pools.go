package services

import (
	"strings"
	"time"

	"github.com/holdfast-gcp/holdfast/sandbox/internal/sim"
)

func init() {
	const pools = "projects.locations.workloadIdentityPools"
	sim.Register(federationCollection(pools, "WorkloadIdentityPool", func(_ *sim.Call, pool *sim.Resource) error {
		if !strings.HasSuffix(pool.Parent(), "/locations/global") {
			return sim.Invalid("The only supported location is global.")
		}
		return nil
	}))
	sim.Register(federationCollection(pools+".providers", "WorkloadIdentityPoolProvider", checkIdentityProvider))
}

// federationCollection is what pools and providers have in common: a deleted one
// can be read and undeleted for 30 days, and keeps its name meanwhile.
func federationCollection(name, asset string, check func(*sim.Call, *sim.Resource) error) sim.Collection {
	return sim.Collection{
		API: "iam/v1", Name: name, Asset: "iam.googleapis.com/" + asset, NameField: "{numberName}",
		IDPattern: `[-a-z0-9]{4,32}`, PageSize: 50, GoesWithParent: true,
		Defaults: sim.Object{"state": "ACTIVE"},
		Prepare: func(c *sim.Call, _, next *sim.Resource) error {
			switch {
			case federationDeleted(next):
				return sim.Precondition("%s is deleted, and cannot be updated.", next.Name)
			case strings.HasPrefix(next.ID(), "gcp-"):
				return sim.Invalid("The prefix gcp- is reserved.")
			case len(next.Data.Str("displayName")) > 32 || len(next.Data.Str("description")) > 256:
				return sim.Invalid("The display name holds at most 32 characters, and the description 256.")
			}
			return check(c, next)
		},
		Listed: func(c *sim.Call, r *sim.Resource) bool {
			return !federationDeleted(r) || c.Query.Get("showDeleted") == "true"
		},
		CanDelete: func(_ *sim.Call, r *sim.Resource) error {
			if federationDeleted(r) {
				return sim.Precondition("%s has been deleted already.", r.Name)
			}
			return nil
		},
		SoftDelete: func(_ *sim.Call, r *sim.Resource) {
			r.Data.Merge(sim.Object{"state": "DELETED", "expireTime": time.Now().AddDate(0, 0, 30).UTC().Format(time.RFC3339)})
		},
		Verbs: map[string]sim.Handler{"undelete": sim.Edit(func(_ *sim.Call, data sim.Object) error {
			if data.Str("state") != "DELETED" {
				return sim.Precondition("It is not deleted.")
			}
			data.Merge(sim.Object{"state": "ACTIVE", "expireTime": nil})
			return nil
		})},
	}
}

func federationDeleted(r *sim.Resource) bool { return r != nil && r.Data.Str("state") == "DELETED" }

func checkIdentityProvider(c *sim.Call, provider *sim.Resource) error {
	data, types := provider.Data, 0
	for _, block := range []string{"aws", "oidc", "saml", "x509"} {
		if data.Has(block) {
			types++
		}
	}
	mapping := data.Obj("attributeMapping")
	switch {
	case federationDeleted(c.Find("iam", provider.Parent())):
		return sim.Precondition("The pool %s is deleted.", provider.Parent())
	case types != 1:
		return sim.Invalid("A provider must have exactly one of aws, oidc, saml and x509.")
	case data.Has("aws") && data.Str("aws.accountId") == "":
		return sim.Invalid("The AWS account id is required.")
	case data.Has("oidc") && !strings.HasPrefix(data.Str("oidc.issuerUri"), "https://"):
		return sim.Invalid("The issuer must be an HTTPS endpoint.")
	case mapping["google.subject"] == nil && (len(mapping) > 0 || !data.Has("aws")):
		return sim.Invalid("The attribute mapping must include google.subject.")
	}
	return nil
}
