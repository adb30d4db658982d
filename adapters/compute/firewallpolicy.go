package compute

import (
	"context"
	"net/url"
	"strings"

	"github.com/holdfast-gcp/holdfast/adapters/driver"
	"github.com/holdfast-gcp/holdfast/engine"
)

var firewallPolicy = driver.Kind{
	Name:  "ComputeFirewallPolicy",
	API:   "compute/v1 firewallPolicies",
	Path:  "locations/global/firewallPolicies/{id}",
	Under: []driver.Container{driver.Folder, driver.Organization},
	Asset: firewallPolicyAsset,
	Plain: "description",
	Fields: driver.Fields{
		"folderRef":       driver.FolderRef,
		"organizationRef": driver.OrganizationRef,
		"shortName":       {Required: true, Immutable: true},
	},
	Outputs: "creationTimestamp fingerprint ruleTupleCount selfLink selfLinkWithId",
	Status:  driver.Fields{"id": {Type: driver.String}},

	Lookalike:       func(r *driver.Resource, listed driver.JSON) bool { return listed["shortName"] == r.Want["shortName"] },
	UniqueLookalike: true,
	Hooks: driver.Hooks{
		Prepare: requireFirewallPolicyOwner, Adjust: refuseFirewallPolicyMove,
		List: listFirewallPolicies, Create: insertFirewallPolicy, Export: exportFirewallPolicyOwner,
	},
}

// What the rules and associations inside a policy have in common.
const (
	firewallPolicyAsset  = "compute.googleapis.com/FirewallPolicy"
	firewallPolicyParent = "//compute.googleapis.com/{spec.firewallPolicyRef}"
)

func requireFirewallPolicyOwner(_ context.Context, r *driver.Resource) error {
	if r.FolderOrOrganization() == "" {
		return driver.Invalid("spec.folderRef or spec.organizationRef is required")
	}
	return nil
}

// refuseFirewallPolicyMove stands in for the check of the name, which does not hold the owner.
func refuseFirewallPolicyMove(_ context.Context, r *driver.Resource) error {
	if live, wanted := driver.Text(r.Live, "parent"), r.FolderOrOrganization(); live != wanted {
		return driver.Invalid("cannot make changes to immutable field(s): the policy is in %s, not %s", live, wanted)
	}
	return nil
}

func listFirewallPolicies(ctx context.Context, r *driver.Resource) (map[engine.Name]driver.JSON, error) {
	policies, err := r.List(ctx, driver.Call{Method: "list", Query: url.Values{"parentId": {r.FolderOrOrganization()}}})
	return r.ByName(policies), err
}

func insertFirewallPolicy(ctx context.Context, r *driver.Resource) (driver.Result, error) {
	call := r.CreateCall()
	call.Query.Set("parentId", r.FolderOrOrganization())
	return r.Call(ctx, call)
}

func exportFirewallPolicyOwner(r *driver.Resource, obj *engine.Object) {
	owner := driver.Text(r.Live, "parent")
	container, _, _ := strings.Cut(owner, "s/")
	obj.Spec[container+"Ref"] = driver.JSON{"external": owner}
}
