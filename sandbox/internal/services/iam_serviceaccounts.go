package services

import (
	"strings"

	"github.com/holdfast-gcp/holdfast/sandbox/internal/sim"
)

func init() {
	sim.Register(sim.Collection{
		API: "iam/v1", Name: "projects.serviceAccounts", PageSize: 20, MaxPageSize: 100,
		Asset:     "iam.googleapis.com/ServiceAccount",
		AssetName: "projects/{project}/serviceAccounts/{data.uniqueId}",
		AuditName: "projects/-/serviceAccounts/{data.uniqueId}",
		Aliases: []string{
			"projects/{project}/serviceAccounts/{data.uniqueId}",
			"projects/-/serviceAccounts/{data.uniqueId}",
			"projects/-/serviceAccounts/{id}",
		},
		ID: func(c *sim.Call, _ sim.Object) string {
			return c.Body.Str("accountId") + "@" + c.Project + ".iam.gserviceaccount.com"
		},
		IDPattern: `[a-z][-a-z0-9]{4,28}[a-z0-9]@[^@/]+`,
		Prepare: func(c *sim.Call, _, next *sim.Resource) error {
			data := next.Data
			if len(data.Str("displayName")) > 100 || len(data.Str("description")) > 256 {
				return sim.Invalid("The display name holds at most 100 bytes, and the description 256.")
			}
			data.Default("uniqueId", "1"+c.NewNumber(20))
			data.Merge(sim.Object{"email": next.ID(), "projectId": next.Project, "oauth2ClientId": data["uniqueId"]})
			return nil
		},
		Missing: func(_ *sim.Call, name string) error {
			if strings.HasPrefix(name, "projects/-/") {
				return sim.Denied("Permission 'iam.serviceAccounts.get' denied on resource (or it may not exist).")
			}
			return sim.NotFound("Unknown service account")
		},
		Deleted: func(c *sim.Call, r *sim.Resource) {
			member := "serviceAccount:" + r.ID()
			c.RenameMember(member, "deleted:"+member+"?uid="+r.Data.Str("uniqueId"))
		},
		Verbs: map[string]sim.Handler{
			"enable":  sim.SetField("disabled", false),
			"disable": sim.SetField("disabled", true),
			"patch":   patchServiceAccount,
			"update": sim.Edit(func(c *sim.Call, data sim.Object) error {
				data.Set("displayName", c.Body["displayName"])
				return nil
			}),
		},
	})
}

// patchServiceAccount answers with little more than what it was sent, as the real one does.
func patchServiceAccount(c *sim.Call) (sim.Object, error) {
	account, err := sim.Patch(c)
	if err != nil {
		return nil, err
	}
	answer := sim.Object{}
	for _, field := range []string{"name", "displayName", "description"} {
		answer.Set(field, account[field])
	}
	return answer, nil
}
