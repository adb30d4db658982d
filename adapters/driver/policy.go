package driver

import (
	"context"
	"net/url"
	"slices"
	"strings"

	"github.com/holdfast-gcp/holdfast/engine"
)

// policyVersion is the only one that shows conditions as they are. A write of
// any other could erase them.
const policyVersion = 3

// identifyPolicy names the resource whose policy the object edits.
func (r *Resource) identifyPolicy(l locator) (err error) {
	at := "spec." + r.kind.PolicyOf
	reference, _ := Get(r.Object.Spec, r.kind.PolicyOf).(JSON)
	if reference == nil {
		return invalid(at, "is required")
	}
	if Text(reference, "kind") == "Project" && Text(reference, "name") == "" && Text(reference, "external") == "" {
		// The oldest way to mean the namespace's project.
		reference = JSON{"kind": "Project", "external": r.around[string(Project)]}
	}
	if r.name, err = l.follow(r.kind.Fields[r.kind.PolicyOf], at, reference, r.around); err != nil {
		return err
	}
	if _, method := r.firstMethod("setIamPolicy"); method == nil {
		return invalid(at+".kind", "a %s has no IAM policy", r.name.form.kind.Name)
	}
	if Text(reference, "name") != "" && !r.offline() {
		r.owner, _, err = r.request.Referents.Object(referredKey(r.name.form.kind, r.Object, reference))
	}
	return err
}

// getPolicy reads the IAM policy that a PolicyOf kind edits.
func (r *Resource) getPolicy(ctx context.Context) (JSON, error) {
	api, method, err := r.method("getIamPolicy")
	if err != nil {
		return nil, err
	}
	call := Call{Method: "getIamPolicy", Query: url.Values{}}
	for _, parameter := range []string{"options.requestedPolicyVersion", "optionsRequestedPolicyVersion"} {
		if method.Query[parameter] != nil {
			call.Query.Set(parameter, text(policyVersion))
		}
	}
	if api.Schemas[method.Request]["options"] != nil {
		call.Body = JSON{"options": JSON{"requestedPolicyVersion": policyVersion}}
	}
	result, err := r.Call(ctx, call)
	return result.Answer, err
}

// SetPolicy writes a policy that getPolicy returned, with its etag, after an edit.
func (r *Resource) SetPolicy(ctx context.Context, policy JSON) (Result, error) {
	api, method, err := r.method("setIamPolicy")
	if err != nil {
		return Result{}, err
	}
	policy = clone(policy)
	delete(policy, ownerStatusKey)
	policy["version"] = policyVersion
	body := policy
	if request := api.Schemas[method.Request]; request["policy"] != nil {
		body = JSON{"policy": policy}
		if _, audited := policy["auditConfigs"]; audited && request["updateMask"] != nil {
			body["updateMask"] = "bindings,etag,auditConfigs"
		}
	}
	result, err := r.Call(ctx, Call{Method: "setIamPolicy", Body: body})
	result.Live = result.Answer
	return result, err
}

// ownerStatus is the status from which a policy's aliases are made.
func (r *Resource) ownerStatus() JSON {
	if r.owner != nil {
		return r.owner.Status
	}
	status, _ := r.Live[ownerStatusKey].(JSON)
	return status
}

// ownerStatusKey carries the owner's status beside a policy that has been read.
const ownerStatusKey = "(owner)"

// ReadPolicies is the Batch.Read of PolicyOf kinds: one read serves them all.
func ReadPolicies(ctx context.Context, batch []*Resource) ([]JSON, error) {
	r := batch[0]
	policy, err := r.getPolicy(ctx)
	if err != nil {
		return nil, err
	}
	// Feeds may know the owner by an id that only the owner can tell.
	k := r.name.form.kind
	needsStatus := slices.ContainsFunc(k.Aliases, func(alias string) bool { return strings.Contains(alias, "{status.") })
	if needsStatus && slices.ContainsFunc(batch, func(r *Resource) bool { return r.owner == nil && r.Goal != engine.Remove }) {
		owner := &Resource{kind: k, client: r.client, name: r.name}
		if owner.model, err = k.model(); err != nil {
			return nil, err
		}
		if owner.Live, err = owner.Get(ctx); err == nil { // otherwise the sweep stands in
			policy[ownerStatusKey] = owner.outputs()
		}
	}
	return slices.Repeat([]JSON{policy}, len(batch)), nil
}
