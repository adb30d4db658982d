package iam

import (
	"context"
	"slices"
	"strings"

	"github.com/holdfast-gcp/holdfast/adapters/driver"
	"github.com/holdfast-gcp/holdfast/engine"
)

const allowLockoutAnnotation = "holdfast.dev/allow-lockout"

var (
	// ownerRoles make somebody the owner of a project, folder, organization or billing account.
	ownerRoles = []string{"roles/owner", "roles/resourcemanager.organizationAdmin", "roles/billing.admin"}
	// adminRoles can change the policy that they are in, and so put back whatever is taken out.
	adminRoles = append([]string{
		"roles/iam.securityAdmin", "roles/resourcemanager.projectIamAdmin",
		"roles/resourcemanager.folderAdmin", "roles/resourcemanager.folderIamAdmin",
	}, ownerRoles...)
)

// refuseLockout returns an error if taking out removed, which leaves after, could
// not be undone by the controller or by an owner.
func refuseLockout(ctx context.Context, r *driver.Resource, removed, after []entry) error {
	if len(removed) == 0 || r.Object.Annotations[allowLockoutAnnotation] == "true" {
		return nil
	}
	account, err := r.Account(ctx)
	if err != nil {
		return err
	}
	isController := func(e entry) bool {
		return account != "" && e.isGrant() && strings.EqualFold(e.Member, "serviceAccount:"+account)
	}
	isOwner := func(e entry) bool { return holdsOneOf(e, ownerRoles) }
	service, _, _ := strings.Cut(strings.TrimPrefix(string(r.FullName()), "//"), ".")

	var loss string
	switch {
	case slices.ContainsFunc(removed, isController) &&
		!slices.ContainsFunc(after, func(e entry) bool { return isController(e) && holdsOneOf(e, adminRoles) }):
		loss = "the access of the controller's own account, " + account
	case account != "" && strings.HasSuffix(r.Name(), "/serviceAccounts/"+account) &&
		slices.ContainsFunc(removed, func(e entry) bool { return holdsOneOf(e, []string{"roles/iam.workloadIdentityUser"}) }):
		loss = "a grant by which the controller may be acting as " + account
	case (service == "cloudresourcemanager" || service == "cloudbilling") && slices.ContainsFunc(removed, isOwner) && !slices.ContainsFunc(after, isOwner):
		loss = "the last owner"
	default:
		return nil
	}
	way := "list what must stay"
	if r.Goal == engine.Remove {
		way = "abandon the policy with cnrm.cloud.google.com/deletion-policy: abandon"
	}
	return driver.Invalid("this would remove from %s %s: %s, or set the annotation %s: \"true\". It would remove %s",
		r.Name(), loss, way, allowLockoutAnnotation, summary(removed))
}

// holdsOneOf counts only the grants that can be relied on.
func holdsOneOf(e entry, roles []string) bool {
	return slices.Contains(roles, e.Role) && e.Condition == condition{} && !e.isRemnant()
}
