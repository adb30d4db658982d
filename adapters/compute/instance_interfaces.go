package compute

import (
	"context"
	"net/url"
	"slices"

	"github.com/holdfast-gcp/holdfast/adapters/driver"
	"github.com/holdfast-gcp/holdfast/engine"
)

// The fields of an interface that change in place. The rest say where the machine is.
var movableInterfaceFields = []string{"accessConfigs", "aliasIpRanges", "stackType"}

var fixedInterfaceFields = []string{
	"network", "subnetwork", "networkIP", "nicType", "queueCount", "ipv6Address", "internalIpv6PrefixLength", "ipv6AccessConfigs",
}

// interfaceDifference is a field in which one of an instance's interfaces differs.
type interfaceDifference struct {
	field      string
	want, live driver.JSON
}

// firstInterfaceDifference looks at the given fields, in lists that are as long as each other.
func firstInterfaceDifference(ctx context.Context, r *driver.Resource, fields []string) (*interfaceDifference, error) {
	live := driver.Items(r.Live, "networkInterfaces")
	for i, want := range driver.Items(r.Want, "networkInterfaces") {
		for _, field := range fields {
			if same, err := r.Matches(ctx, "networkInterfaces[]."+field, want[field], live[i][field]); err != nil || !same {
				return &interfaceDifference{field, want, live[i]}, err
			}
		}
	}
	return nil, nil
}

// markFixedInterfaces refuses a change that would add or remove an interface, or move it.
func markFixedInterfaces(ctx context.Context, r *driver.Resource, plan *engine.Plan) error {
	i := slices.IndexFunc(plan.Changes, func(c engine.Change) bool { return c.Path == "spec.networkInterface" })
	if i < 0 {
		return nil
	}
	if len(driver.Items(r.Want, "networkInterfaces")) != len(driver.Items(r.Live, "networkInterfaces")) {
		plan.Changes[i].Immutable = true
		return nil
	}
	d, err := firstInterfaceDifference(ctx, r, fixedInterfaceFields)
	if d != nil {
		change := &plan.Changes[i]
		change.Immutable, change.Live, change.Wanted = true, driver.JSON{d.field: d.live[d.field]}, driver.JSON{d.field: d.want[d.field]}
	}
	return err
}

// updateInstanceInterface makes the next call that an interface needs.
func updateInstanceInterface(ctx context.Context, r *driver.Resource) (driver.Result, error) {
	d, err := firstInterfaceDifference(ctx, r, movableInterfaceFields)
	if d == nil || err != nil {
		return driver.Result{}, err
	}
	call := driver.Call{Method: "updateNetworkInterface", Query: url.Values{"networkInterface": {driver.Text(d.live, "name")}}}
	switch d.field {
	case "accessConfigs":
		changeAccessConfig(&call, driver.Items(d.want, d.field), driver.Items(d.live, d.field))
	case "aliasIpRanges":
		call.Body = driver.JSON{"fingerprint": d.live["fingerprint"], d.field: keptAliasRanges(driver.Items(d.want, d.field), driver.Items(d.live, d.field))}
	default:
		call.Body = driver.JSON{"fingerprint": d.live["fingerprint"], d.field: d.want[d.field]}
	}
	return r.Call(ctx, call)
}

// changeAccessConfig gives up an external address only if another one, or none, is wanted.
func changeAccessConfig(call *driver.Call, want, live []driver.JSON) {
	keeps := func(field string) bool {
		return driver.Text(want[0], field) == "" || want[0][field] == live[0][field]
	}
	switch {
	case len(live) < len(want): // the API refuses a second one
		call.Method, call.Body = "addAccessConfig", want[len(live)]
	case len(want) > 0 && keeps("natIP") && keeps("networkTier"):
		call.Method, call.Body = "updateAccessConfig", driver.JSON{
			"name": live[0]["name"], "natIP": live[0]["natIP"],
			"setPublicPtr": want[0]["setPublicPtr"] == true, "publicPtrDomainName": driver.Text(want[0], "publicPtrDomainName"),
		}
	default:
		call.Method = "deleteAccessConfig"
		call.Query.Set("accessConfig", driver.Text(live[0], "name"))
	}
}

// keptAliasRanges is the wanted ranges, with those that the server has picked already as they are.
func keptAliasRanges(want, live []driver.JSON) []any {
	ranges := make([]any, len(want))
	for i, wanted := range want {
		ranges[i] = wanted
		j := slices.IndexFunc(live, func(has driver.JSON) bool {
			return sameAliasRange(driver.Text(wanted, "ipCidrRange"), driver.Text(has, "ipCidrRange")) &&
				driver.Text(wanted, "subnetworkRangeName") == driver.Text(has, "subnetworkRangeName")
		})
		if j >= 0 {
			ranges[i] = live[j]
			live = slices.Delete(live, j, j+1)
		}
	}
	return ranges
}
