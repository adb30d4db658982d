package services

import (
	"net/netip"
	"slices"

	"github.com/holdfast-gcp/holdfast/sandbox/internal/sim"
)

func init() {
	refs := []sim.Ref{
		{Field: "network"},
		{Field: "nats.subnetworks.name"},
		{Field: "nats.rules.action.sourceNatActiveRanges"},
		{Field: "nats.rules.action.sourceNatDrainRanges"},
		{Field: "interfaces.subnetwork"},
		{Field: "interfaces.linkedInterconnectAttachment"},
		{Field: "interfaces.linkedVpnTunnel", Weak: true},
		{Field: "bgpPeers.routerApplianceInstance", Weak: true},
	}
	for _, field := range natAddressFields {
		refs = append(refs, sim.Ref{Field: field})
	}
	sim.Register(sim.Collection{
		API: "compute/v1", Name: "routers", Asset: "compute.googleapis.com/Router",
		Required:  []string{"network"},
		Immutable: []string{"network", "encryptedInterconnectRouter"},
		Defaults: sim.Object{
			"encryptedInterconnectRouter": false, "bgp?.advertiseMode": "DEFAULT", "bgp?.keepaliveInterval": 20,
			"nats?.type": "PUBLIC", "nats?.endpointTypes": []string{"ENDPOINT_TYPE_VM"},
			"interfaces?.ipVersion": "IPV4",
			"bgpPeers?.enable":      "TRUE", "bgpPeers?.enableIpv4": true, "bgpPeers?.enableIpv6": false, "bgpPeers?.managementType": "MANAGED_BY_USER",
			"bgpPeers?.bfd.sessionInitializationMode": "DISABLED", "bgpPeers?.bfd.multiplier": 5,
			"bgpPeers?.bfd.minReceiveInterval": 1000, "bgpPeers?.bfd.minTransmitInterval": 1000,
		},
		Refs:    refs,
		Prepare: prepareRouter,
		Saved:   markNATAddresses,
		Deleted: func(c *sim.Call, router *sim.Resource) { markNATAddresses(c, router, nil) },
		Verbs:   map[string]sim.Handler{"patch": unlessBusy(sim.Patch), "update": unlessBusy(sim.Patch), "delete": unlessBusy(sim.Delete)},
	})
}

var natAddressFields = []string{"nats.natIps", "nats.drainNatIps", "nats.rules.action.sourceNatActiveIps", "nats.rules.action.sourceNatDrainIps"}

// unlessBusy refuses a call while an operation runs on its target.
func unlessBusy(handler sim.Handler) sim.Handler {
	return func(c *sim.Call) (sim.Object, error) {
		if c.Busy(c.Name) {
			return nil, sim.Invalid("The resource '%s' is not ready", c.Name).Because("resourceNotReady")
		}
		return handler(c)
	}
}

func prepareRouter(_ *sim.Call, _, next *sim.Resource) error {
	router := next.Data
	for _, list := range []string{"nats", "interfaces", "bgpPeers"} {
		items := router.Objects(list)
		for i, item := range items {
			if !item.Has("name") || computeItemWhere(items[:i], "name", item.Str("name")) != nil {
				return sim.Invalid("Invalid value for field 'resource.%s[%d].name': each needs a name of its own.", list, i)
			}
		}
	}
	if err := prepareAdvertisements(router.Obj("bgp")); err != nil {
		return err
	}
	for _, nat := range router.Objects("nats") {
		if err := prepareNAT(nat); err != nil {
			return err
		}
	}
	for _, peer := range router.Objects("bgpPeers") {
		if err := prepareBGPPeer(router, peer); err != nil {
			return err
		}
	}
	return nil
}

func prepareAdvertisements(speaker sim.Object) error {
	if speaker.Str("advertiseMode") != "CUSTOM" && (speaker.Has("advertisedGroups") || speaker.Has("advertisedIpRanges")) {
		return sim.Invalid("Invalid value for field 'advertiseMode': groups and ranges can be advertised only in CUSTOM mode.")
	}
	return nil
}

func prepareNAT(nat sim.Object) error {
	public, manual := nat.Str("type") == "PUBLIC", nat.Str("natIpAllocateOption") == "MANUAL_ONLY"
	switch {
	case public != nat.Has("natIpAllocateOption"):
		return sim.Invalid("NAT '%s': natIpAllocateOption is for public NATs, which need it.", nat.Str("name"))
	case manual != nat.Has("natIps"):
		return sim.Invalid("NAT '%s': natIps must be given with MANUAL_ONLY, and only then.", nat.Str("name"))
	case (nat.Str("sourceSubnetworkIpRangesToNat") == "LIST_OF_SUBNETWORKS") != nat.Has("subnetworks"):
		return sim.Invalid("NAT '%s': subnetworks must be given with LIST_OF_SUBNETWORKS, and only then.", nat.Str("name"))
	case nat.Bool("enableDynamicPortAllocation") && nat.Bool("enableEndpointIndependentMapping"):
		return sim.Invalid("NAT '%s': dynamic port allocation excludes endpoint-independent mapping.", nat.Str("name"))
	case public:
		nat.Default("autoNetworkTier", "PREMIUM")
	default:
		nat.Default("enableDynamicPortAllocation", true)
	}
	nat.Set("effectiveTcpTimeWaitTimeoutSec", nat["tcpTimeWaitTimeoutSec"])
	nat.Default("effectiveTcpTimeWaitTimeoutSec", 120)
	return nil
}

func prepareBGPPeer(router, peer sim.Object) error {
	link := computeItemWhere(router.Objects("interfaces"), "name", peer.Str("interfaceName"))
	switch {
	case !router.Has("bgp.asn") || !peer.Has("peerAsn"):
		return sim.Invalid("BGP peer '%s': both the router and the peer need an ASN.", peer.Str("name"))
	case link == nil:
		return sim.Invalid("BGP peer '%s': the router has no interface '%s'.", peer.Str("name"), peer.Str("interfaceName"))
	}
	if own, err := netip.ParsePrefix(link.Str("ipRange")); err == nil {
		peer.Default("ipAddress", own.Addr().String())
		peer.Default("peerIpAddress", own.Addr().Next().String())
	}
	return prepareAdvertisements(peer)
}

// markNATAddresses tells the addresses that a router takes or gives up. Either version may be nil.
func markNATAddresses(c *sim.Call, old, next *sim.Resource) {
	before, after := natAddresses(old), natAddresses(next)
	for _, link := range slices.Concat(before, after) {
		address := c.Find("compute", sim.NameIn(link))
		if address == nil || slices.Contains(before, link) == slices.Contains(after, link) {
			continue
		}
		address = address.Clone()
		address.Data.Merge(sim.Object{"status": "RESERVED", "users": nil})
		if slices.Contains(after, link) {
			address.Data.Merge(sim.Object{"status": "IN_USE", "users": []string{sim.SelfLink(next.Name)}})
		}
		c.Save(address)
	}
}

func natAddresses(router *sim.Resource) (links []string) {
	if router == nil {
		return nil
	}
	data := router.Data.Clone()
	for _, field := range natAddressFields {
		data.Rewrite(field, func(link any) any {
			links = append(links, link.(string))
			return link
		})
	}
	return links
}
