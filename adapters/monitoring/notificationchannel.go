package monitoring

import (
	"context"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/holdfast-gcp/holdfast/adapters/driver"
)

var notificationChannel = driver.Kind{
	Name:   "MonitoringNotificationChannel",
	API:    "monitoring/v3 projects.notificationChannels",
	Path:   "projects/{project}/notificationChannels/{id}",
	Asset:  "monitoring.googleapis.com/NotificationChannel",
	Parent: alerting,
	Plain:  "description labels",
	Fields: driver.Fields{
		driver.Labels: {To: "userLabels"},
		"type":        {Required: true},
		"enabled":     {Initial: true},
		"forceDelete": {Local: true, Type: driver.Boolean},

		"sensitiveLabels":            {Virtual: true},
		"sensitiveLabels.authToken":  {Secret: true, WriteOnly: true},
		"sensitiveLabels.password":   {Secret: true, WriteOnly: true},
		"sensitiveLabels.serviceKey": {Secret: true, WriteOnly: true},
	},
	Outputs: "name verificationStatus",
	Lookalike: func(r *driver.Resource, listed driver.JSON) bool {
		return isManaged(listed) && listed["displayName"] == r.Object.Name
	},
	Hooks: driver.Hooks{
		Prepare: notePlainCredentials,
		Adjust:  setCredentialsAside,
		Plan:    planCredentialsWithCreate,
		Create:  createChannel,
		Verbs:   map[string]driver.Write{"": patchChannel},
		Delete:  deleteChannel,
		Export:  omitCredentials,
	},
}

func createChannel(ctx context.Context, r *driver.Resource) (driver.Result, error) {
	call := r.CreateCall()
	call.Body["displayName"] = r.Object.Name
	call.Body["labels"] = withCredentials(r, call.Body["labels"])
	return r.Call(ctx, call)
}

func patchChannel(ctx context.Context, r *driver.Resource) (driver.Result, error) {
	call, mask := r.UpdateCall(""), r.Mask()
	delete(call.Body, "sensitiveLabels")
	if i := slices.Index(mask, "sensitiveLabels"); i >= 0 {
		mask[i] = "labels"
	}
	if slices.Contains(mask, "labels") {
		if err := checkCredentialsKept(r); err != nil {
			return driver.Result{}, err
		}
		call.Body["labels"] = withCredentials(r, r.Merged()["labels"])
	}
	slices.Sort(mask)
	call.Query.Set("updateMask", strings.Join(slices.Compact(mask), ","))
	return r.Call(ctx, call)
}

func deleteChannel(ctx context.Context, r *driver.Resource) (driver.Result, error) {
	force := strconv.FormatBool(r.Object.Spec["forceDelete"] == true)
	return r.Call(ctx, driver.Call{Method: "delete", Query: url.Values{"force": {force}}})
}
