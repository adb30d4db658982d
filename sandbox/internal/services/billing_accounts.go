package services

import (
	"regexp"

	"github.com/holdfast-gcp/holdfast/sandbox/internal/sim"
)

// linkedAccount is the field of a project's Private that names its billing account.
const linkedAccount = "billingAccount"

var billingAccountName = regexp.MustCompile(`^billingAccounts/\w{6}-\w{6}-\w{6}$`)

func init() {
	sim.Register(sim.Collection{
		API: "cloudbilling/v1", Name: "billingAccounts",
		Implicit: func(_ *sim.Call, id string) sim.Object { return sim.Object{"displayName": id, "open": true} },
	})
	sim.Handle("cloudbilling/v1", "projects.getBillingInfo", getBillingInfo)
	sim.Handle("cloudbilling/v1", "projects.updateBillingInfo", updateBillingInfo)
}

func getBillingInfo(c *sim.Call) (sim.Object, error) {
	project := c.Find(resourceManager, "projects/"+c.Project)
	if project == nil {
		return nil, hiddenProject(c, c.Name)
	}
	account := project.Private.Str(linkedAccount)
	return sim.Object{"name": project.Name + "/billingInfo", "projectId": c.Project, "billingAccountName": account, "billingEnabled": account != ""}, nil
}

func updateBillingInfo(c *sim.Call) (sim.Object, error) {
	project, account := c.Find(resourceManager, "projects/"+c.Project), c.Body.Str("billingAccountName")
	switch {
	case project == nil:
		return nil, hiddenProject(c, c.Name)
	case account != "" && !billingAccountName.MatchString(account):
		return nil, sim.Invalid("%q is not the name of a billing account.", account)
	}
	return c.Commit(project, func() (sim.Object, error) {
		project.Private[linkedAccount] = account // the project's own asset does not change
		return getBillingInfo(c)
	})
}
