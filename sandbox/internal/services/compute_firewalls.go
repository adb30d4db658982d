package services

import (
	"net/netip"
	"regexp"
	"slices"
	"strings"

	"github.com/holdfast-gcp/holdfast/sandbox/internal/sim"
)

func init() {
	sim.Register(sim.Collection{
		API: "compute/v1", Name: "firewalls", Asset: "compute.googleapis.com/Firewall",
		Immutable: []string{"network", "direction"},
		Defaults: sim.Object{
			"network": "global/networks/default", "direction": "INGRESS", "priority": 1000, "disabled": false, "logConfig.enable": false,
		},
		Refs:    []sim.Ref{{Field: "network"}},
		Prepare: prepareFirewall,
	})
}

var (
	firewallProtocol = regexp.MustCompile(`^(tcp|udp|icmp|esp|ah|sctp|ipip|all|\d{1,3})$`)
	firewallPorts    = regexp.MustCompile(`^\d{1,5}(-\d{1,5})?$`)
)

func prepareFirewall(_ *sim.Call, _, next *sim.Resource) error {
	data := next.Data
	switch {
	case data.Has("allowed") == data.Has("denied"):
		return sim.Invalid("Exactly one of the fields 'allowed' and 'denied' must be specified.")
	case data.Int("priority") < 0 || data.Int("priority") > 65535:
		return sim.Invalid("Invalid value for field 'resource.priority': it must be between 0 and 65535.")
	case (data.Has("sourceTags") || data.Has("targetTags")) && (data.Has("sourceServiceAccounts") || data.Has("targetServiceAccounts")):
		return sim.Invalid("A firewall cannot use both tags and service accounts.")
	}
	for _, rule := range append(data.Objects("allowed"), data.Objects("denied")...) {
		protocol := strings.ToLower(rule.Str("IPProtocol"))
		if rule["IPProtocol"] = protocol; !firewallProtocol.MatchString(protocol) {
			return sim.Invalid("Invalid value for field 'IPProtocol': '%s'.", protocol)
		}
		for _, ports := range rule.Strings("ports") {
			if !firewallPorts.MatchString(ports) || !slices.Contains([]string{"tcp", "udp", "sctp", "6", "17", "132"}, protocol) {
				return sim.Invalid("Invalid value for field 'ports': '%s' for protocol %s.", ports, protocol)
			}
		}
	}
	for _, cidr := range append(data.Strings("sourceRanges"), data.Strings("destinationRanges")...) {
		_, notRange := netip.ParsePrefix(cidr)
		if _, notAddress := netip.ParseAddr(cidr); notRange != nil && notAddress != nil {
			return sim.Invalid("Invalid IP range '%s': it must be a CIDR address range.", cidr)
		}
	}
	if data.Bool("logConfig.enable") {
		data.Default("logConfig.metadata", "INCLUDE_ALL_METADATA")
	}
	return nil
}
