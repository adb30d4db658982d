package services

import (
	"slices"
	"strings"

	"github.com/holdfast-gcp/holdfast/sandbox/internal/sim"
)

const dnsIDPattern = `[a-z]([-a-z0-9]{0,61}[a-z0-9])?`

func init() {
	sim.Register(sim.Collection{
		API: "dns/v1", Name: "managedZones", IDPattern: dnsIDPattern,
		Asset: "dns.googleapis.com/ManagedZone", AssetName: "{parent}/managedZones/{data.id}",
		AuditName: "managedZones/{id}", Aliases: []string{"{parent}/managedZones/{data.id}"},
		Required:  []string{"dnsName"},
		Output:    []string{"id", "creationTime", "nameServers"},
		Immutable: []string{"dnsName", "visibility"},
		Defaults: sim.Object{
			"kind": "dns#managedZone", "visibility": "public",
			"cloudLoggingConfig.kind":                             "dns#managedZoneCloudLoggingConfig",
			"privateVisibilityConfig?.networks?.kind":             "dns#managedZonePrivateVisibilityConfigNetwork",
			"forwardingConfig?.targetNameServers?.forwardingPath": "default",
			"reverseLookupConfig?.kind":                           "dns#managedZoneReverseLookupConfig",
			"dnssecConfig?.nonExistence":                          "nsec3",
			"dnssecConfig?.defaultKeySpecs": []sim.Object{
				{"keyType": "keySigning", "algorithm": "rsasha256", "keyLength": 2048.0},
				{"keyType": "zoneSigning", "algorithm": "rsasha256", "keyLength": 1024.0},
			},
		},
		Refs: []sim.Ref{
			{Field: "privateVisibilityConfig.networks.networkUrl", Service: "compute", Weak: true},
			{Field: "peeringConfig.targetNetwork.networkUrl", Service: "compute", Weak: true},
		},
		Prepare: prepareManagedZone,
		Saved:   addApexRecords,
	})
	sim.Register(sim.Collection{
		API: "dns/v1", Name: "policies", IDPattern: dnsIDPattern,
		Asset: "dns.googleapis.com/Policy", AssetName: "{parent}/policies/{data.id}", AuditName: "policies/{id}",
		Output:   []string{"id"},
		Defaults: sim.Object{"kind": "dns#policy", "networks?.kind": "dns#policyNetwork"},
		Refs:     []sim.Ref{{Field: "networks.networkUrl", Service: "compute", Weak: true}},
		Prepare:  prepareDNSPolicy,
		Verbs:    map[string]sim.Handler{"patch": updateDNSPolicy, "update": updateDNSPolicy},
		CanDelete: func(_ *sim.Call, r *sim.Resource) error {
			if r.Data.Has("networks") {
				return sim.Invalid("The policy '%s' cannot be deleted while networks are attached to it.", r.ID()).Because("resourceInUseByAnotherResource")
			}
			return nil
		},
	})
}

func checkNetworkURLs(networks []sim.Object) error {
	for _, network := range networks {
		if url := network.Str("networkUrl"); !strings.HasPrefix(url, "https://") {
			return sim.Invalid("Invalid value for 'networkUrl': '%s'", url)
		}
	}
	return nil
}

func prepareManagedZone(c *sim.Call, old, next *sim.Resource) error {
	data := next.Data
	isPrivate := data.Str("visibility") == "private"
	switch {
	case !strings.HasSuffix(data.Str("dnsName"), "."):
		return sim.Invalid("Invalid value for 'entity.managedZone.dnsName': '%s'", data.Str("dnsName"))
	case !isPrivate && (data.Has("privateVisibilityConfig.networks") || data.Has("forwardingConfig") || data.Has("peeringConfig") || data.Has("reverseLookupConfig")):
		return sim.Invalid("Only a private zone can have networks, forwarding, peering or reverse lookup.")
	case isPrivate && data.Str("dnssecConfig.state") == "on":
		return sim.Invalid("DNSSEC is not supported for private zones.")
	case old == nil:
		data["id"], data["creationTime"] = c.NewNumber(18), sim.Now()
		data.Set("nameServers", []any{"ns-cloud-a1.googledomains.com.", "ns-cloud-a2.googledomains.com."})
	}
	return checkNetworkURLs(data.Objects("privateVisibilityConfig.networks"))
}

func addApexRecords(c *sim.Call, old, zone *sim.Resource) {
	if old != nil {
		return
	}
	start := zone.Data.Strings("nameServers")[0] + " cloud-dns-hostmaster.google.com. 1 21600 3600 259200 300"
	for recordType, data := range map[string][]any{"NS": zone.Data.List("nameServers"), "SOA": {start}} {
		record := newRecordSet(c, zone, sim.Object{"name": zone.Data["dnsName"], "type": recordType, "ttl": 21600.0, "rrdatas": data})
		c.Save(record)
	}
}

func prepareDNSPolicy(c *sim.Call, old, next *sim.Resource) error {
	if old == nil {
		next.Data["id"] = c.NewNumber(18)
	}
	networks := next.Data.Objects("networks")
	for _, other := range c.Under("dns", next.Parent()+"/policies/") {
		for _, taken := range other.Data.Objects("networks") {
			if other.Name != next.Name && slices.ContainsFunc(networks, func(n sim.Object) bool { return n["networkUrl"] == taken["networkUrl"] }) {
				return sim.Invalid("The network '%s' already has the policy '%s'.", taken["networkUrl"], other.ID())
			}
		}
	}
	return checkNetworkURLs(networks)
}

func updateDNSPolicy(c *sim.Call) (sim.Object, error) {
	if _, err := sim.Patch(c); err != nil {
		return nil, err
	}
	return sim.Object{"policy": c.View(c.Find("dns", c.Name))}, nil
}
