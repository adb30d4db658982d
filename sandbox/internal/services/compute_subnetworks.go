package services

import (
	"net/netip"
	"slices"

	"github.com/holdfast-gcp/holdfast/sandbox/internal/sim"
)

func init() {
	sim.Register(sim.Collection{
		API: "compute/v1", Name: "subnetworks",
		Asset: "compute.googleapis.com/Subnetwork", AssetLacks: []string{"ipv6AccessType"},
		NeedsFingerprint: true,
		Required:         []string{"network"},
		// The range and Private Google Access change only through their own verbs.
		Immutable: []string{"network", "description", "ipCidrRange", "privateIpGoogleAccess", "reservedInternalRange"},
		Defaults: sim.Object{
			"privateIpGoogleAccess": false, "privateIpv6GoogleAccess": "DISABLE_GOOGLE_ACCESS",
			"purpose": "PRIVATE", "stackType": "IPV4_ONLY", "state": "READY", "logConfig?.enable": false,
		},
		Refs:    []sim.Ref{{Field: "network"}},
		Prepare: prepareSubnetwork,
		Saved: func(c *sim.Call, _, r *sim.Resource) {
			route := c.New("compute", localRouteOf(r), sim.Object{
				"network": r.Data["network"], "nextHopNetwork": r.Data["network"], "destRange": r.Data["ipCidrRange"], "priority": 0,
			})
			route.Attached = true
			c.Save(route)
		},
		Deleted: func(c *sim.Call, r *sim.Resource) {
			if route := c.Find("compute", localRouteOf(r)); route != nil {
				c.Drop(route)
			}
		},
		Verbs: map[string]sim.Handler{"expandIpCidrRange": sim.Edit(expandSubnetwork)},
	})
}

func localRouteOf(subnetwork *sim.Resource) string {
	return "projects/" + subnetwork.Project + "/global/routes/default-route-r-" + subnetwork.Data.Str("id")
}

func parseSubnetRange(cidr string) (netip.Prefix, error) {
	prefix, err := netip.ParsePrefix(cidr)
	if err != nil || prefix != prefix.Masked() || !prefix.Addr().Is4() || prefix.Bits() > 29 {
		return prefix, sim.Invalid("Invalid value for field 'resource.ipCidrRange': '%s'. Invalid IPCidrRange.", cidr)
	}
	return prefix, nil
}

// subnetRanges returns a subnetwork's primary range, then its secondary ones.
func subnetRanges(data sim.Object) ([]netip.Prefix, error) {
	var ranges []netip.Prefix
	for _, holder := range append([]sim.Object{data}, data.Objects("secondaryIpRanges")...) {
		if !holder.Has("ipCidrRange") && (holder.Has("reservedInternalRange") || holder.Str("stackType") == "IPV6_ONLY") {
			continue
		}
		prefix, err := parseSubnetRange(holder.Str("ipCidrRange"))
		if err != nil {
			return nil, err
		}
		if slices.ContainsFunc(ranges, prefix.Overlaps) {
			return nil, sim.Invalid("Invalid IPCidrRange: %s overlaps another range of the subnetwork.", prefix)
		}
		ranges = append(ranges, prefix)
	}
	return ranges, nil
}

func prepareSubnetwork(c *sim.Call, old, next *sim.Resource) error {
	data := next.Data
	ranges, err := subnetRanges(data)
	if err != nil {
		return err
	}
	network := c.Find("compute", sim.NameIn(data.Str("network")))
	if network == nil || network.Collection.Name != "networks" {
		return sim.Invalid("Invalid value for field 'resource.network': '%s' is not a network.", data.Str("network"))
	}
	for _, sibling := range subnetworksOf(c, network) {
		taken, _ := subnetRanges(sibling.Data) // checked when it was stored
		for _, prefix := range ranges {
			if sibling.Name != next.Name && slices.ContainsFunc(taken, prefix.Overlaps) {
				return sim.Invalid("Invalid IPCidrRange: %s conflicts with existing subnetwork '%s'.", prefix, sibling.ID())
			}
		}
	}
	if primary, err := netip.ParsePrefix(data.Str("ipCidrRange")); err == nil {
		data["gatewayAddress"] = primary.Addr().Next().String()
	}
	if old != nil && data.Bool("enableFlowLogs") != old.Data.Bool("enableFlowLogs") || !data.Has("logConfig") && data.Bool("enableFlowLogs") {
		data.Set("logConfig.enable", data.Bool("enableFlowLogs"))
	}
	if data.Bool("logConfig.enable") {
		data["enableFlowLogs"] = true
		data.Default("logConfig.aggregationInterval", "INTERVAL_5_SEC")
		data.Default("logConfig.flowSampling", 0.5)
		data.Default("logConfig.metadata", "EXCLUDE_ALL_METADATA")
	} else {
		data.Delete("enableFlowLogs")
	}
	return nil
}

func expandSubnetwork(c *sim.Call, data sim.Object) error {
	wider, err := parseSubnetRange(c.Body.Str("ipCidrRange"))
	if err != nil {
		return err
	}
	current, err := netip.ParsePrefix(data.Str("ipCidrRange"))
	if err != nil || wider.Bits() >= current.Bits() || !wider.Contains(current.Addr()) {
		return sim.Invalid("Invalid value for field 'ipCidrRange': '%s'. The new range must be a superset of %s.", wider, current)
	}
	data["ipCidrRange"] = wider.String()
	return nil
}
