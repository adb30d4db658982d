package services

import (
	"slices"

	"github.com/holdfast-gcp/holdfast/sandbox/internal/sim"
)

func init() {
	sim.Handle("compute/v1", "networks.addPeering", changePeerings(addPeering))
	sim.Handle("compute/v1", "networks.updatePeering", changePeerings(updatePeering))
	sim.Handle("compute/v1", "networks.removePeering", changePeerings(removePeering))
}

// changePeerings is a verb that cannot overlap with another on the network or the peer.
func changePeerings(change func(c *sim.Call, network *sim.Resource) error) sim.Handler {
	return func(c *sim.Call) (sim.Object, error) {
		if c.Busy(c.Name) || c.Busy(sim.NameIn(c.Body.Str("networkPeering.network"))) {
			return nil, sim.Invalid("There is a peering operation in progress on the local or peer network. Try again later.")
		}
		return c.Update(func(network *sim.Resource) error { return change(c, network) })
	}
}

// peeringWhere returns the network's peering that has the value in a field, or nil.
func peeringWhere(network *sim.Resource, field, value string) sim.Object {
	return computeItemWhere(network.Data.Objects("peerings"), field, value)
}

// computeItemWhere returns the first item that has the value in a field, or nil.
func computeItemWhere(items []sim.Object, field string, value any) sim.Object {
	if i := slices.IndexFunc(items, func(item sim.Object) bool { return sim.Equal(item[field], value) }); i >= 0 {
		return items[i]
	}
	return nil
}

// removeComputeItem takes the item that has the value in a field out of a list, and reports whether there was one.
func removeComputeItem(data sim.Object, list, field string, value any) bool {
	before := data.Objects(list)
	after := slices.DeleteFunc(slices.Clone(before), func(item sim.Object) bool { return sim.Equal(item[field], value) })
	data.Set(list, after)
	return len(after) < len(before)
}

func addPeering(c *sim.Call, network *sim.Resource) error {
	peering := c.Body.Obj("networkPeering").Clone()
	peer := c.Find("compute", sim.NameIn(peering.Str("network")))
	switch {
	case !peering.Has("name") || !peering.Bool("exchangeSubnetRoutes"):
		return sim.Invalid("Invalid value for field 'networkPeering': it needs a name, and exchangeSubnetRoutes must be true.")
	case peer == nil || peer.Collection != network.Collection || peer.Name == network.Name:
		return sim.Invalid("Invalid value for field 'networkPeering.network': '%s' is not another network.", peering.Str("network"))
	case peeringWhere(network, "name", peering.Str("name")) != nil || peeringWhere(network, "network", sim.SelfLink(peer.Name)) != nil:
		return sim.Invalid("There is already a peering of that name, or to that network, on '%s'.", network.Name)
	}
	peering["network"] = sim.SelfLink(peer.Name)
	setPeeringState(peering, peeringWhere(peer, "network", sim.SelfLink(network.Name)) != nil)
	attachPeering(network, peering)
	return nil
}

func attachPeering(network *sim.Resource, given sim.Object) {
	peering := sim.Object{
		"autoCreateRoutes": true, "exchangeSubnetRoutes": true, "exportCustomRoutes": false, "importCustomRoutes": false,
		"exportSubnetRoutesWithPublicIp": true, "importSubnetRoutesWithPublicIp": false, "stackType": "IPV4_ONLY",
	}
	peering.Merge(given)
	network.Data.Set("peerings", append(network.Data.Objects("peerings"), peering))
}

func setPeeringState(peering sim.Object, active bool) {
	peering["state"], peering["stateDetails"] = "INACTIVE", "Waiting for peer network to connect."
	if active {
		peering["state"], peering["stateDetails"] = "ACTIVE", "Connected."
	}
}

func updatePeering(c *sim.Call, network *sim.Resource) error {
	given := c.Body.Obj("networkPeering")
	peering := peeringWhere(network, "name", given.Str("name"))
	if peering == nil {
		return sim.Invalid("There is no peering '%s' on the network.", given.Str("name"))
	}
	for _, field := range []string{"exportCustomRoutes", "importCustomRoutes", "exportSubnetRoutesWithPublicIp", "importSubnetRoutesWithPublicIp", "stackType"} {
		if given.Has(field) {
			peering[field] = given[field]
		}
	}
	return nil
}

func removePeering(c *sim.Call, network *sim.Resource) error {
	if !removeComputeItem(network.Data, "peerings", "name", c.Body.Str("name")) {
		return sim.Invalid("There is no peering '%s' on the network.", c.Body.Str("name"))
	}
	return nil
}

// tellPeers updates the other side of each peering that a network had or has. next is nil once it is deleted.
func tellPeers(c *sim.Call, old, next *sim.Resource) {
	link, peerings := sim.SelfLink(old.Name), old.Data.Objects("peerings")
	if next != nil {
		peerings = append(peerings, next.Data.Objects("peerings")...)
	}
	for _, ours := range peerings {
		peer := c.Find("compute", sim.NameIn(ours.Str("network")))
		if peer == nil {
			continue
		}
		peer = peer.Clone()
		active := next != nil && peeringWhere(next, "network", ours.Str("network")) != nil
		if theirs := peeringWhere(peer, "network", link); theirs != nil && (theirs.Str("state") == "ACTIVE") != active {
			setPeeringState(theirs, active)
			c.Save(peer)
		}
	}
}
