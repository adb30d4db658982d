package services

import (
	"fmt"
	"hash/crc32"
	"net/netip"
	"slices"
	"strings"

	"github.com/holdfast-gcp/holdfast/sandbox/internal/sim"
)

var instanceInterfaceVerbs = map[string]sim.Handler{
	"updateNetworkInterface": editInstanceInterface(func(c *sim.Call, nic sim.Object) error {
		if c.Body.Str("fingerprint") != nic.Str("fingerprint") {
			return c.Stale("fingerprint")
		}
		if c.Body.Has("accessConfigs") || c.Body.Has("networkIP") {
			return sim.Invalid("The addresses of a running instance's interface cannot be patched.")
		}
		nic.Merge(c.Body)
		return nil
	}),
	"addAccessConfig": editInstanceInterface(func(c *sim.Call, nic sim.Object) error {
		if nic.Has("accessConfigs") {
			return sim.Invalid("At most one access config is supported.")
		}
		nic.Set("accessConfigs", []any{c.Body})
		return nil
	}),
	"updateAccessConfig": editInstanceInterface(func(c *sim.Call, nic sim.Object) error {
		configs := nic.Objects("accessConfigs")
		if len(configs) == 0 || configs[0].Str("name") != c.Body.Str("name") || configs[0].Str("natIP") != c.Body.Str("natIP") {
			return sim.Invalid("Only the PTR record of an existing access config can be updated.")
		}
		configs[0].Merge(c.Body)
		return nil
	}),
	"deleteAccessConfig": editInstanceInterface(func(c *sim.Call, nic sim.Object) error {
		if configs := nic.Objects("accessConfigs"); len(configs) == 0 || configs[0].Str("name") != c.Query.Get("accessConfig") {
			return sim.Invalid("Invalid value for field 'accessConfig': '%s'.", c.Query.Get("accessConfig"))
		}
		nic.Delete("accessConfigs")
		return nil
	}),
}

func editInstanceInterface(change func(c *sim.Call, nic sim.Object) error) sim.Handler {
	return sim.Edit(func(c *sim.Call, data sim.Object) error {
		nics, name := data.Objects("networkInterfaces"), c.Query.Get("networkInterface")
		i := slices.IndexFunc(nics, func(nic sim.Object) bool { return nic.Str("name") == name })
		if i < 0 {
			return sim.Invalid("Invalid value for field 'networkInterface': '%s'.", name)
		}
		return change(c, nics[i])
	})
}

// prepareInstanceInterfaces names the interfaces, and picks the subnetworks and addresses that they leave open.
func prepareInstanceInterfaces(c *sim.Call, instance *sim.Resource) error {
	host := byte(2 + crc32.ChecksumIEEE([]byte(instance.Name))%250)
	for i, nic := range instance.Data.Objects("networkInterfaces") {
		subnetwork, err := interfaceSubnetwork(c, instance, nic)
		if err != nil {
			return err
		}
		nic["name"], nic["network"], nic["subnetwork"] = fmt.Sprint("nic", i), subnetwork.Data["network"], sim.SelfLink(subnetwork.Name)
		nic.Default("stackType", "IPV4_ONLY")
		if primary, err := netip.ParsePrefix(subnetwork.Data.Str("ipCidrRange")); err == nil {
			address := primary.Addr().As4()
			address[3] = host
			nic.Default("networkIP", netip.AddrFrom4(address).String())
		}
		for _, access := range nic.Objects("accessConfigs") {
			for field, value := range (sim.Object{"name": "external-nat", "type": "ONE_TO_ONE_NAT", "networkTier": "PREMIUM", "natIP": fmt.Sprint("203.0.113.", host)}) {
				access.Default(field, value)
			}
		}
		for j, alias := range nic.Objects("aliasIpRanges") {
			if mask := alias.Str("ipCidrRange"); strings.HasPrefix(mask, "/") {
				alias["ipCidrRange"] = fmt.Sprintf("10.%d.%d.0%s", host, j, mask)
			}
		}
		nic.Delete("fingerprint")
		nic["fingerprint"] = sim.Fingerprint(nic)
	}
	return nil
}

func interfaceSubnetwork(c *sim.Call, instance *sim.Resource, nic sim.Object) (*sim.Resource, error) {
	zone := computePlace(instance)
	region := "/regions/" + zone[strings.LastIndex(zone, "/")+1:max(strings.LastIndex(zone, "-"), strings.LastIndex(zone, "/")+1)] + "/"
	if subnetwork := c.Find("compute", sim.NameIn(nic.Str("subnetwork"))); subnetwork != nil {
		if !strings.Contains(subnetwork.Name, region) {
			return nil, sim.Invalid("The subnetwork '%s' is not in the instance's region.", subnetwork.Name)
		}
		return subnetwork, nil
	}
	nic.Default("network", "projects/"+instance.Project+"/global/networks/default")
	network := c.Find("compute", sim.NameIn(nic.Str("network")))
	if network == nil {
		return nil, sim.NotFound("The resource '%s' was not found", nic.Str("network"))
	}
	for _, subnetwork := range subnetworksOf(c, network) {
		if network.Data.Bool("autoCreateSubnetworks") && strings.Contains(subnetwork.Name, region) {
			return subnetwork, nil
		}
	}
	return nil, sim.Invalid("Invalid value for field 'resource.networkInterfaces': a subnetwork should be specified for the network '%s'.", network.ID())
}
