package resourcemanager

import (
	"context"
	"fmt"
	"path"
	"time"

	"github.com/holdfast-gcp/holdfast/adapters/driver"
	"github.com/holdfast-gcp/holdfast/engine"
)

var project = driver.Kind{
	Name:  "Project",
	API:   "cloudresourcemanager/v3 projects",
	Path:  "projects/{id}",
	Asset: "cloudresourcemanager.googleapis.com/Project",
	Aliases: []string{
		"//cloudresourcemanager.googleapis.com/projects/{projectNumber}",
		"//cloudbilling.googleapis.com/projects/{id}",
	},
	Under:      movable,
	Identity:   map[string]string{"projectId": "{id}"},
	Versions:   []string{"etag"},
	Settle:     30 * time.Second,
	Directives: map[string]bool{"auto-create-network": true},
	Fields: driver.Fields{
		driver.Labels:       {},
		"name":              {To: "displayName", Required: true},
		"folderRef":         parentFolder,
		"organizationRef":   parentOrganization,
		"billingAccountRef": {To: billingAccount, Ref: "BillingAccount", Virtual: true, UpdatedBy: "updateBillingInfo"},
	},
	Status: driver.Fields{"number": {As: "{live.number}"}},
	Hooks: driver.Hooks{
		Prepare:       wantParent,
		Gone:          awaitsDeletion,
		Read:          readProject,
		Create:        createProject,
		Verbs:         map[string]driver.Write{"move": move, "updateBillingInfo": linkBilling},
		NeedsFollowUp: func(r *driver.Resource) bool { return !r.Directive("auto-create-network") },
		FollowUp:      removeDefaultNetwork,
		Export:        exportParent,
	},
}

const billingAccount = "billingAccountName"

// readProject adds the number and the billing account. Google answers 403 for a
// free id too, so for a project never seen that is reason to try a create, and no more.
func readProject(ctx context.Context, r *driver.Resource) (driver.JSON, error) {
	live, err := r.Get(ctx)
	switch denied := engine.ClassOf(err) == engine.Denied; {
	case denied && r.Goal == engine.Enforce && r.Object.Status["number"] == nil:
		return nil, nil
	case denied && r.Goal == engine.Remove:
		return nil, fmt.Errorf("cannot tell whether the project exists; if it does not, set the deletion policy to abandon: %w", err)
	case err != nil || awaitsDeletion(live):
		return live, err
	}
	live["number"] = path.Base(driver.Text(live, "name"))

	// Billing is another API with other permissions, so it is read only if it is managed or exported.
	if _, managed := r.Want[billingAccount]; managed || r.Object.Spec == nil {
		info, err := r.Call(ctx, driver.Call{Method: "cloudbilling/v1 projects.getBillingInfo"})
		if err != nil && (managed || engine.ClassOf(err) != engine.Denied) {
			return nil, err
		}
		live[billingAccount] = info.Answer[billingAccount]
	}
	return live, nil
}

// createProject restores one that awaits deletion, since its id cannot be used again.
func createProject(ctx context.Context, r *driver.Resource) (driver.Result, error) {
	if live, _ := r.Get(ctx); awaitsDeletion(live) { // on an error, the create tells more
		return r.Undelete(ctx)
	}
	result, err := r.Create(ctx)
	if engine.ClassOf(err) == engine.Stale {
		err = engine.Errorf(engine.Denied, "the id is taken by a project that this identity may not read: %v", err)
	}
	return result, err
}

func linkBilling(ctx context.Context, r *driver.Resource) (driver.Result, error) {
	return r.Call(ctx, driver.Call{
		Method: "cloudbilling/v1 projects.updateBillingInfo",
		Body:   driver.JSON{billingAccount: driver.Text(r.Want, billingAccount)},
	})
}
