package iam_test

import (
	"fmt"
	"slices"
	"strings"

	"github.com/stretchr/testify/require"

	"github.com/holdfast-gcp/holdfast/adapters/driver"
	"github.com/holdfast-gcp/holdfast/engine"
	"github.com/holdfast-gcp/holdfast/internal/sandboxctl"
	"github.com/holdfast-gcp/holdfast/internal/testbed"
)

const (
	project    = "cloudresourcemanager.googleapis.com/v1/projects/" + testbed.Project
	iamProject = "iam.googleapis.com/v1/projects/" + testbed.Project
	onProject  = "resourceRef: {kind: Project, external: " + testbed.Project + "}"

	ada = "user:ada@example.com"
	bob = "user:bob@example.com"
	eve = "user:eve@example.com"
)

func manifest(kind, name, spec string) string {
	return fmt.Sprintf("---\napiVersion: iam.cnrm.cloud.google.com/v1beta1\nkind: %s\nmetadata: {name: %s}\nspec: {%s}\n", kind, name, spec)
}

func annotated(manifest, annotation, value string) string {
	return strings.Replace(manifest, "metadata: {", fmt.Sprintf("metadata: {annotations: {%s: %q}, ", annotation, value), 1)
}

func member(name, role, who string) string {
	return manifest("IAMPolicyMember", name, fmt.Sprintf("%s, role: %s, member: %q", onProject, role, who))
}

func partial(name, role string, who ...string) string {
	return manifest("IAMPartialPolicy", name, fmt.Sprintf(`%s, bindings: [{role: %s, members: [{member: "%s"}]}]`, onProject, role, strings.Join(who, `"}, {member: "`)))
}

func whole(name, role string, who ...string) string {
	return manifest("IAMPolicy", name, fmt.Sprintf(`%s, bindings: [{role: %s, members: ["%s"]}]`, onProject, role, strings.Join(who, `", "`)))
}

func account(name string) string { return manifest("IAMServiceAccount", name, "") }

func email(name string) string { return name + "@" + testbed.Project + ".iam.gserviceaccount.com" }

func livePolicy(b *testbed.Bed) engine.JSON {
	return b.Do("POST "+project+":getIamPolicy", `{"options": {"requestedPolicyVersion": 3}}`)
}

// grant gives a role on the project, as an outsider.
func grant(b *testbed.Bed, role, who string) {
	policy := livePolicy(b)
	bindings, _ := policy["bindings"].([]any)
	policy["bindings"], policy["version"] = append(bindings, engine.JSON{"role": role, "members": []string{who}}), 3
	b.Do("POST "+project+":setIamPolicy", engine.JSON{"policy": policy})
}

// requirePolicy compares the project's policy with lines of "role member [condition]"
// and "service logType [exempted members]".
func requirePolicy(b *testbed.Bed, want ...string) {
	b.T.Helper()
	policy, got := livePolicy(b), []string{}
	for _, binding := range driver.Items(policy, "bindings") {
		for _, who := range binding["members"].([]any) {
			got = append(got, strings.TrimSpace(fmt.Sprint(binding["role"], " ", who, " ", driver.Text(binding, "condition.title"))))
		}
	}
	for _, config := range driver.Items(policy, "auditConfigs") {
		for _, log := range driver.Items(config, "auditLogConfigs") {
			exempt, _ := log["exemptedMembers"].([]any)
			got = append(got, strings.TrimSpace(fmt.Sprintln(append([]any{config["service"], log["logType"]}, exempt...)...)))
		}
	}
	require.ElementsMatch(b.T, want, got)
}

// policyWrites returns the controller's accepted ones since it was last asked for calls.
func policyWrites(b *testbed.Bed) sandboxctl.Calls {
	return b.Calls().Matching("setIamPolicy").Where(func(c sandboxctl.Call) bool { return c.Status == 200 })
}

func remove(b *testbed.Bed, keys ...engine.Key) {
	b.T.Helper()
	b.Delete(keys...)
	b.Settle()
	for _, key := range keys {
		if slices.Contains(b.Keys(), key) {
			b.T.Fatalf("%s is still there: %+v", key, b.Object(key).Condition)
		}
	}
}

// inherit stops the controller, and adds an object as Config Connector would have left it.
func inherit(b *testbed.Bed, manifest string, status engine.JSON) engine.Key {
	b.Stop()
	key := b.Apply(manifest)[0]
	obj, err := b.Amend(b.T.Context(), b.Object(key), engine.Amendment{
		Finalizers: []string{"cnrm.cloud.google.com/finalizer", "cnrm.cloud.google.com/deletion-defender"},
	})
	require.NoError(b.T, err)
	_, err = b.Report(b.T.Context(), obj, engine.Condition{Reason: engine.UpToDate, Generation: obj.Generation}, status)
	require.NoError(b.T, err)
	return key
}
