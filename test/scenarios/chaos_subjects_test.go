package scenarios

import (
	"fmt"
	"net/http"
	"path"
	"strings"

	"github.com/holdfast-gcp/holdfast/adapters/driver"
)

// subject is a kind in the chaos test. Each of its objects carries a number in one field.
type subject struct {
	kind  string
	count int
	spec  func(name string, value int) string
	// tamper and remove are an outsider's.
	tamper func(c *chaos, s *slot, value int)
	remove func(c *chaos, s *slot)
	// census lists what the cloud has, as "name=value".
	census func(c *chaos) []string
	// owns tells whether a URL's path is the slot's resource.
	owns func(s *slot, path string) bool
}

var chaosBase = []string{
	`{kind: ComputeNetwork, metadata: {name: base}, spec: {autoCreateSubnetworks: false}}`,
	`{kind: PubSubTopic, metadata: {name: base}}`,
}

var chaosSubjects = []*subject{
	named{
		kind: "PubSubSubscription", count: 8, collection: subscriptions, items: "subscriptions",
		spec:  "topicRef: {name: base}, pushConfig: {pushEndpoint: 'https://example.com/%d'}",
		patch: `{"subscription": {"pushConfig": {"pushEndpoint": "https://example.com/%d"}}, "updateMask": "pushConfig"}`,
		field: "pushConfig.pushEndpoint",
	}.subject(),
	named{
		kind: "ComputeFirewall", count: 8, collection: firewalls, items: "items",
		spec:  "networkRef: {name: base}, allow: [{protocol: tcp}], priority: %d",
		patch: `{"priority": %d}`,
		field: "priority",
	}.subject(),
	{
		kind: "IAMPolicyMember", count: 8,
		spec: func(name string, value int) string {
			return fmt.Sprintf(`resourceRef: {kind: Project}, role: roles/viewer, member: "user:%s.%d@example.com"`, name, value)
		},
		tamper: func(c *chaos, s *slot, _ int) {
			_ = c.cloud.RemoveMember(c.t.Context(), c.url(project), "roles/viewer", fmt.Sprintf("user:%s.%d@example.com", s.name, s.value))
		},
		census: func(c *chaos) (found []string) {
			policy, _ := c.cloud.Policy(c.t.Context(), c.url(project))
			for _, binding := range policy.Bindings {
				for _, member := range binding.Members {
					if !strings.HasPrefix(member, "user:foreign") {
						found = append(found, strings.NewReplacer("user:", "", "@example.com", "", ".", "=").Replace(member))
					}
				}
			}
			return found
		},
		owns: func(*slot, string) bool { return false },
	},
}

func chaosKinds() []string {
	kinds := []string{"ComputeNetwork", "PubSubTopic"}
	for _, subject := range chaosSubjects {
		kinds = append(kinds, subject.kind)
	}
	return kinds
}

// named is a subject whose resources have their objects' names.
type named struct {
	kind              string
	count             int
	collection, items string
	// spec and patch are formats for the number, which ends the live field.
	spec, patch, field string
}

func (n named) subject() *subject {
	return &subject{
		kind: n.kind, count: n.count,
		spec: func(_ string, value int) string { return fmt.Sprintf(n.spec, value) },
		tamper: func(c *chaos, s *slot, value int) {
			_, _ = c.cloud.Call(c.t.Context(), http.MethodPatch, c.url(n.collection+s.name), fmt.Sprintf(n.patch, value))
		},
		remove: func(c *chaos, s *slot) {
			_, _ = c.cloud.Call(c.t.Context(), http.MethodDelete, c.url(n.collection+s.name), nil)
		},
		census: func(c *chaos) (found []string) {
			list, _ := c.cloud.Get(c.t.Context(), c.url(strings.TrimSuffix(n.collection, "/")))
			for _, item := range driver.Items(list, n.items) {
				found = append(found, path.Base(driver.Text(item, "name"))+"="+path.Base(driver.Text(item, n.field)))
			}
			return found
		},
		owns: func(s *slot, resource string) bool { return path.Base(resource) == s.name },
	}
}
