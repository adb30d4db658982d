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
		field: "pushConfig.pushEndpoint", value: path.Base,
	}.subject(),
	named{
		kind: "ComputeFirewall", count: 8, collection: firewalls, items: "items",
		spec:  "networkRef: {name: base}, allow: [{protocol: tcp}], priority: %d",
		patch: `{"priority": %d}`,
		field: "priority", value: path.Base,
	}.subject(),
	named{ // its operations are slow
		kind: "SQLInstance", count: 3, collection: "sqladmin.googleapis.com/sql/v1beta4/projects/$P/instances/", items: "items",
		spec:  "region: us-east1, databaseVersion: POSTGRES_16, settings: {tier: db-custom-2-7680, edition: ENTERPRISE, diskAutoresizeLimit: 1%04d}",
		patch: `{"settings": {"storageAutoResizeLimit": "1%04d"}}`,
		field: "settings.storageAutoResizeLimit",
		value: func(live string) string { return strings.TrimLeft(strings.TrimPrefix(live, "1"), "0") },
	}.subject(),
	{ // the server picks its id
		kind: "MonitoringNotificationChannel", count: 5,
		spec: func(_ string, value int) string {
			return fmt.Sprintf(`type: email, labels: {email_address: a@example.com}, description: "%d"`, value)
		},
		tamper: func(c *chaos, s *slot, value int) {
			for _, channel := range channels(c) {
				if channel["displayName"] == s.name {
					address := "monitoring.googleapis.com/v3/" + driver.Text(channel, "name") + "?updateMask=description"
					_, _ = c.cloud.Call(c.t.Context(), http.MethodPatch, address, JSON{"description": fmt.Sprint(value)})
				}
			}
		},
		census: func(c *chaos) (found []string) {
			for _, channel := range channels(c) {
				found = append(found, fmt.Sprint(channel["displayName"], "=", channel["description"]))
			}
			return found
		},
		// Which channel it was need not be known: one deleted wrongly is never made again, and is missed in the census.
		owns: func(_ *slot, resource string) bool { return strings.Contains(resource, "/notificationChannels/") },
	},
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

func channels(c *chaos) []JSON {
	list, _ := c.cloud.Get(c.t.Context(), c.url("monitoring.googleapis.com/v3/projects/$P/notificationChannels"))
	return driver.Items(list, "notificationChannels")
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
	// spec and patch are formats for the number, which value finds again in the live field.
	spec, patch, field string
	value              func(live string) string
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
				found = append(found, path.Base(driver.Text(item, "name"))+"="+n.value(driver.Text(item, n.field)))
			}
			return found
		},
		owns: func(s *slot, resource string) bool { return path.Base(resource) == s.name },
	}
}
