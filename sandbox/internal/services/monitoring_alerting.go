package services

import (
	"encoding/base64"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/holdfast-gcp/holdfast/sandbox/internal/sim"
)

func init() {
	sim.Register(sim.Collection{
		API: "monitoring/v3", Name: "projects.alertPolicies", ID: sim.ServerPicked(19),
		Asset: "monitoring.googleapis.com/AlertPolicy", AssetName: "{numberName}",
		Required: []string{"displayName", "combiner", "conditions"},
		Output:   []string{"creationRecord", "mutationRecord"},
		Defaults: sim.Object{"enabled": true}, KeepZero: []string{"enabled"},
		Refs:         []sim.Ref{{Field: "notificationChannels", Weak: true}}, // see checkChannelUnused
		MaskOptional: true,
		Prepare:      prepareAlertPolicy,
	})
	sim.Register(sim.Collection{
		API: "monitoring/v3", Name: "projects.notificationChannels", ID: sim.ServerPicked(19),
		Asset: "monitoring.googleapis.com/NotificationChannel", AssetName: "{numberName}",
		Required: []string{"type"},
		Output:   []string{"creationRecord", "mutationRecords", "verificationStatus"},
		Defaults: sim.Object{"enabled": true}, KeepZero: []string{"enabled"},
		MaskOptional: true,
		Prepare:      prepareNotificationChannel, Render: obscureChannelCredentials,
		CanDelete: checkChannelUnused, Deleted: dropChannelFromPolicies,
	})
	sim.Register(sim.Collection{
		API: "monitoring/v3", Name: "projects.uptimeCheckConfigs", ID: uptimeCheckID,
		Asset: "monitoring.googleapis.com/UptimeCheckConfig", AssetName: "{numberName}",
		Required:  []string{"displayName", "timeout"},
		Immutable: []string{"monitoredResource", "resourceGroup"},
		Defaults: sim.Object{
			"period": "60s", "checkerType": "STATIC_IP_CHECKERS", "contentMatchers?.matcher": "CONTAINS_STRING",
			"httpCheck?.path": "/", "httpCheck?.requestMethod": "GET",
		},
		MaskOptional: true,
		Prepare:      prepareUptimeCheck, Render: obscureUptimeCheck,
	})
}

// keepOneOf applies a protobuf oneof: the member that an update sets clears the
// one that was set, and a request may not set two.
func keepOneOf(old, next *sim.Resource, members ...string) error {
	set := slices.DeleteFunc(members, func(member string) bool { return !next.Data.Has(member) })
	if len(set) == 2 && old != nil {
		if i := slices.IndexFunc(set, func(member string) bool { return sim.Equal(old.Data.Get(member), next.Data.Get(member)) }); i >= 0 {
			next.Data.Delete(set[i])
			return nil
		}
	}
	if len(set) != 1 {
		return sim.Invalid("Exactly one of a group of fields must be set, and %d are: %v.", len(set), set)
	}
	return nil
}

func prepareAlertPolicy(c *sim.Call, old, next *sim.Resource) error {
	record := sim.Object{"mutateTime": sim.Now(), "mutatedBy": c.Account}
	next.Data.Default("creationRecord", record)
	next.Data["mutationRecord"] = record

	var unclaimed []string
	if old != nil {
		for _, condition := range old.Data.Objects("conditions") {
			unclaimed = append(unclaimed, condition.Str("name"))
		}
	}
	conditions := next.Data.Objects("conditions")
	if len(conditions) > 6 {
		return sim.Invalid("Field alert_policy.conditions had an invalid value: a policy has at most 6 conditions.")
	}
	for _, condition := range conditions {
		switch i := slices.Index(unclaimed, condition.Str("name")); {
		case !condition.Has("name"):
			condition["name"] = next.Name + "/conditions/" + c.NewNumber(19)
		case i < 0:
			return sim.Invalid("The condition name %q is repeated, or is not one of this policy's.", condition.Str("name"))
		default:
			unclaimed = slices.Delete(unclaimed, i, i+1)
		}
		if condition.Has("conditionMatchedLog") && !next.Data.Has("alertStrategy.notificationRateLimit") {
			return sim.Invalid("Log-based alert policies must specify a notification rate limit.")
		}
		dropZeroAggregations(condition)
	}
	return nil
}

// dropZeroAggregations omits, at any depth, the two enum zeros that are not called UNSPECIFIED.
func dropZeroAggregations(block sim.Object) {
	for name := range block {
		if value := block.Str(name); value == "ALIGN_NONE" || value == "REDUCE_NONE" {
			delete(block, name)
		} else if inner := block.Obj(name); inner != nil {
			dropZeroAggregations(inner)
		} else {
			for _, item := range block.Objects(name) {
				dropZeroAggregations(item)
			}
		}
	}
}

var (
	// channelLabels are those that each type of channel requires.
	channelLabels = map[string][]string{
		"email": {"email_address"}, "sms": {"number"}, "pubsub": {"topic"}, "google_chat": {"space"},
		"slack": {"channel_name"}, "pagerduty": {"service_key"},
		"webhook_tokenauth": {"url"}, "webhook_basicauth": {"url", "username", "password"},
	}
	channelCredentials = []string{"auth_token", "password", "service_key"}
)

func prepareNotificationChannel(_ *sim.Call, _, next *sim.Resource) error {
	kind, labels := next.Data.Str("type"), next.Data.Obj("labels")
	if channelLabels[kind] == nil {
		return sim.Invalid("Field notification_channel.type had an invalid value of %q.", kind)
	}
	for _, label := range channelLabels[kind] {
		if !labels.Has(label) {
			return sim.Invalid("Field notification_channel.labels[%s] is required for the type %s.", label, kind)
		}
	}
	for _, label := range channelCredentials {
		if strings.HasPrefix(labels.Str(label), monitoringMask) {
			return sim.Invalid("Field notification_channel.labels[%s] holds an obscured value.", label)
		}
	}
	if kind == "sms" {
		next.Data.Default("verificationStatus", "UNVERIFIED")
	}
	next.Data.Default("creationRecord.mutateTime", sim.Now())
	next.Data["mutationRecords"] = []any{sim.Object{"mutateTime": sim.Now()}}
	return nil
}

const monitoringMask = "******"

func obscureChannelCredentials(_ *sim.Call, _ *sim.Resource, view sim.Object) {
	for _, label := range channelCredentials {
		if view.Has("labels." + label) {
			view.Set("labels."+label, monitoringMask)
		}
	}
}

func checkChannelUnused(c *sim.Call, r *sim.Resource) error {
	if policies := c.Referrers(r); len(policies) > 0 && c.Query.Get("force") != "true" {
		return sim.Precondition("Request contains a notification channel that is still referenced by %s.", policies[0].Name)
	}
	return nil
}

func dropChannelFromPolicies(c *sim.Call, channel *sim.Resource) {
	for _, policy := range c.Referrers(channel) {
		policy = policy.Clone()
		policy.Data["notificationChannels"] = slices.DeleteFunc(policy.Data.List("notificationChannels"), func(name any) bool {
			text, _ := name.(string)
			return c.Canonical("monitoring", text) == channel.Name
		})
		c.Save(policy)
	}
}

var notInUptimeID = regexp.MustCompile(`[^a-z0-9]+`)

func uptimeCheckID(c *sim.Call, data sim.Object) string {
	return notInUptimeID.ReplaceAllString(strings.ToLower(data.Str("displayName")), "-") + "-" + c.NewNumber(11)
}

func prepareUptimeCheck(_ *sim.Call, old, next *sim.Resource) error {
	data := next.Data
	if !slices.Contains([]string{"60s", "300s", "600s", "900s"}, data.Str("period")) {
		return sim.Invalid("The period must be 60s, 300s, 600s or 900s.")
	}
	if err := keepOneOf(old, next, "monitoredResource", "resourceGroup", "syntheticMonitor"); err != nil {
		return err
	}
	if err := keepOneOf(old, next, "httpCheck", "tcpCheck"); err != nil {
		return err
	}
	if data.Has("monitoredResource") {
		data.Default("monitoredResource.labels.project_id", next.Project)
	}
	check := data.Obj("httpCheck")
	if check == nil {
		return nil
	}
	if (check.Str("requestMethod") == "POST") != check.Has("contentType") {
		return sim.Invalid("A content type must be given with the POST method, and only then.")
	}
	check["path"] = "/" + strings.TrimPrefix(check.Str("path"), "/")
	check.Default("port", map[bool]int{true: 443, false: 80}[check.Bool("useSsl")])
	if body, _ := base64.StdEncoding.DecodeString(check.Str("body")); len(body) > 0 {
		check.Set("headers.Content-Length", strconv.Itoa(len(body)))
	}
	return nil
}

func obscureUptimeCheck(_ *sim.Call, _ *sim.Resource, view sim.Object) {
	if view.Has("httpCheck.authInfo.password") {
		view.Set("httpCheck.authInfo.password", monitoringMask)
	}
	if headers := view.Obj("httpCheck.headers"); view.Bool("httpCheck.maskHeaders") {
		for name := range headers {
			headers[name] = monitoringMask
		}
	}
}
