package services

import (
	"cmp"
	"fmt"
	"hash/crc32"
	"net/netip"
	"path"
	"regexp"
	"strings"

	"github.com/holdfast-gcp/holdfast/sandbox/internal/sim"
)

// googleTarget matches the targets that are Google's own, and in no user's project.
var googleTarget = regexp.MustCompile(`^(all-apis|vpc-sc)$|/serviceAttachments/gcp-memorystore-auto-`)

func init() {
	rules := sim.Collection{
		API: "compute/v1", Name: "forwardingRules", Asset: "compute.googleapis.com/ForwardingRule",
		Immutable: []string{
			"IPAddress", "IPProtocol", "allPorts", "backendService", "description", "ipVersion", "labels", "loadBalancingScheme",
			"network", "portRange", "ports", "serviceLabel", "subnetwork", "target",
		},
		Output:   []string{"pscConnectionId", "serviceName"},
		Defaults: sim.Object{"IPProtocol": "TCP", "networkTier": "PREMIUM"},
		Refs:     []sim.Ref{{Field: "target", Except: googleTarget}, {Field: "backendService"}, {Field: "network"}, {Field: "subnetwork"}},
		Holds:    func(r *sim.Resource) []string { return r.Private.Strings("addresses") },
		Prepare:  prepareForwardingRule,
	}
	sim.Register(rules)
	rules.Name, rules.Asset = "globalForwardingRules", "compute.googleapis.com/GlobalForwardingRule"
	sim.Register(rules)

	sim.Register(sim.Collection{
		API: "compute/v1", Name: "serviceAttachments", Asset: "compute.googleapis.com/ServiceAttachment",
		NeedsFingerprint: true,
		Required:         []string{"connectionPreference", "natSubnets", "targetService"},
		Immutable:        []string{"enableProxyProtocol"},
		Defaults:         sim.Object{"enableProxyProtocol": false},
		Refs:             []sim.Ref{{Field: "natSubnets"}, {Field: "targetService"}},
		Prepare:          prepareServiceAttachment,
	})
}

func prepareForwardingRule(c *sim.Call, old, next *sim.Resource) error {
	data := next.Data
	if data.Has("target") == data.Has("backendService") {
		return sim.Invalid("Exactly one of the fields 'target' and 'backendService' must be specified.")
	}
	if err := cmp.Or(checkSameScope(next, "target"), checkSameScope(next, "backendService")); err != nil || old != nil {
		return err
	}
	if target := data.Str("target"); googleTarget.MatchString(target) || strings.Contains(target, "/serviceAttachments/") {
		if data.Has("labels") || data.Has("loadBalancingScheme") || !data.Has("IPAddress") {
			return sim.Invalid("A new Private Service Connect forwarding rule needs an IPAddress, and takes no labels or loadBalancingScheme.")
		}
		data["pscConnectionId"], data["pscConnectionStatus"] = data["id"], "ACCEPTED"
		data.Default("serviceDirectoryRegistrations", []sim.Object{{"namespace": "goog-psc-default"}})
	} else {
		data.Default("loadBalancingScheme", "EXTERNAL")
	}
	data.Delete("labels") // only setLabels sets them
	if port := data.Str("portRange"); port != "" && !strings.Contains(port, "-") {
		data["portRange"] = port + "-" + port
	}
	if label := data.Str("serviceLabel"); label != "" {
		data["serviceName"] = fmt.Sprintf("%s.%s.il4.%s.lb.%s.internal", label, next.ID(), path.Base(data.Str("region")), next.Project)
	}
	return assignFrontendAddress(c, next)
}

// assignFrontendAddress gives a new rule the number of its address, and notes which
// reservation that uses.
func assignFrontendAddress(c *sim.Call, r *sim.Resource) error {
	given, reservations := r.Data.Str("IPAddress"), path.Join(r.Name, "../../addresses")+"/"
	if given == "" {
		r.Data["IPAddress"] = fmt.Sprintf("198.18.%d.%d", byte(crc32.ChecksumIEEE([]byte(r.Name))>>8), byte(crc32.ChecksumIEEE([]byte(r.Name))))
		return nil
	}
	for _, reserved := range c.Under("compute", reservations) {
		if given == reserved.Data.Str("address") || strings.HasSuffix("/"+reserved.Name, "/"+sim.NameIn(given)) {
			r.Data["IPAddress"] = reserved.Data["address"]
			r.Private.Set("addresses", []string{reserved.Name})
			return nil
		}
	}
	if _, err := netip.ParseAddr(given); err != nil {
		return sim.Invalid("Invalid value for field 'resource.IPAddress': '%s'. It is no IP address, and none is reserved under that name.", given)
	}
	return nil
}

func prepareServiceAttachment(c *sim.Call, _, next *sim.Resource) error {
	for _, link := range next.Data.Strings("natSubnets") {
		if subnet := c.Find("compute", sim.NameIn(link)); subnet != nil && subnet.Data.Str("purpose") != "PRIVATE_SERVICE_CONNECT" {
			return sim.Invalid("Invalid value for field 'resource.natSubnets': the purpose of '%s' is not PRIVATE_SERVICE_CONNECT.", link)
		}
	}
	next.Data.Default("pscServiceAttachmentId", sim.Object{"high": c.NewNumber(17), "low": c.NewNumber(17)})
	return checkSameScope(next, "targetService")
}
