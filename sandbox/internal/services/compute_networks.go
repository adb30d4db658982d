package services

import (
	"fmt"

	"github.com/holdfast-gcp/holdfast/sandbox/internal/sim"
)

// autoModeRegions are where an auto mode network gets subnetworks: a few of the real ones.
var autoModeRegions = []string{"us-central1", "europe-west1", "us-west1", "asia-east1", "us-east1"}

func init() {
	sim.Register(sim.Collection{
		API: "compute/v1", Name: "networks",
		Asset: "compute.googleapis.com/Network", AssetLacks: []string{"routingConfig.bgpBestPathSelectionMode"},
		Immutable: []string{"autoCreateSubnetworks", "description", "IPv4Range", "networkProfile"},
		Output:    []string{"peerings"},
		Defaults: sim.Object{
			"networkFirewallPolicyEnforcementOrder":  "AFTER_CLASSIC_FIREWALL",
			"routingConfig.routingMode":              "REGIONAL",
			"routingConfig.bgpBestPathSelectionMode": "LEGACY",
		},
		Refs:    []sim.Ref{{Field: "networkProfile"}},
		Prepare: prepareNetwork,
		Saved: func(c *sim.Call, old, network *sim.Resource) {
			if old == nil {
				furnishNetwork(c, network)
			} else {
				tellPeers(c, old, network)
			}
		},
		Deleted: func(c *sim.Call, network *sim.Resource) { tellPeers(c, network, nil) },
		Render: func(c *sim.Call, network *sim.Resource, view sim.Object) {
			var links []string
			for _, subnetwork := range subnetworksOf(c, network) {
				links = append(links, sim.SelfLink(subnetwork.Name))
			}
			if links != nil {
				view.Set("subnetworks", links)
			}
		},
		Verbs: map[string]sim.Handler{"switchToCustomMode": sim.SetField("autoCreateSubnetworks", false)},
	})
}

func prepareNetwork(_ *sim.Call, _, next *sim.Resource) error {
	data := next.Data
	if !data.Has("autoCreateSubnetworks") {
		// Leaving it out asks for a legacy network.
		return sim.Invalid("Creation of legacy mode networks is deprecated: set the field 'autoCreateSubnetworks'.")
	}
	if mtu := data.Int("mtu"); mtu != 0 && (mtu < 1300 || mtu > 8896) {
		return sim.Invalid("Invalid value for field 'resource.mtu': '%d'. Must be between 1300 and 8896.", mtu)
	}
	if data.Bool("enableUlaInternalIpv6") {
		data.Default("internalIpv6Range", "fd20:1:2:0:0:0:0:0/48")
	} else {
		data.Delete("enableUlaInternalIpv6")
	}
	return nil
}

// furnishNetwork makes what a new network comes with.
func furnishNetwork(c *sim.Call, network *sim.Resource) {
	project, link := "projects/"+network.Project, sim.SelfLink(network.Name)
	attach := func(name string, data sim.Object) {
		r := c.New("compute", project+name, data)
		r.Attached = true
		c.Save(r)
	}
	attach("/global/routes/default-route-"+c.NewNumber(16), sim.Object{
		"network": link, "destRange": "0.0.0.0/0", "description": "Default route to the Internet.",
		"nextHopGateway": sim.SelfLink(project + "/global/gateways/default-internet-gateway"),
	})
	if network.Data.Bool("autoCreateSubnetworks") {
		for i, region := range autoModeRegions {
			attach("/regions/"+region+"/subnetworks/"+network.ID(), sim.Object{
				"network": link, "ipCidrRange": fmt.Sprintf("10.%d.0.0/20", 128+2*i), "gatewayAddress": fmt.Sprintf("10.%d.0.1", 128+2*i),
			})
		}
	}
}

func subnetworksOf(c *sim.Call, network *sim.Resource) []*sim.Resource {
	var subnetworks []*sim.Resource
	for _, r := range c.Referrers(network) {
		if r.Collection.Name == "subnetworks" {
			subnetworks = append(subnetworks, r)
		}
	}
	return subnetworks
}
