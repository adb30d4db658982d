package services

import (
	"cmp"
	"encoding/binary"
	"fmt"
	"net/netip"
	"slices"
	"strconv"
	"strings"

	"github.com/holdfast-gcp/holdfast/sandbox/internal/sim"
)

func init() {
	addresses := sim.Collection{
		API: "compute/v1", Name: "addresses", Asset: "compute.googleapis.com/Address",
		Defaults: sim.Object{"addressType": "EXTERNAL", "networkTier": "PREMIUM", "status": "RESERVED"},
		Output:   []string{"users"},
		Refs:     []sim.Ref{{Field: "network"}, {Field: "subnetwork"}},
		Prepare:  prepareAddress,
	}
	sim.Register(addresses)

	addresses.Name, addresses.Asset, addresses.AssetLacks = "globalAddresses", "compute.googleapis.com/GlobalAddress", []string{"ipVersion"}
	addresses.Defaults = sim.Object{"addressType": "EXTERNAL", "status": "RESERVED"}
	sim.Register(addresses)
}

// The pools that the simulator reserves from.
var (
	externalAddressPool = netip.MustParsePrefix("34.0.0.0/8")
	internalAddressPool = netip.MustParsePrefix("10.0.0.0/8")
)

func prepareAddress(c *sim.Call, old, next *sim.Resource) error {
	if old != nil {
		return nil // only the labels can change
	}
	data, pool := next.Data, externalAddressPool
	switch internal := data.Str("addressType") == "INTERNAL"; {
	case !internal && data.Has("network"), !internal && data.Has("subnetwork") && data.Str("ipVersion") != "IPV6":
		return sim.Invalid("Invalid value for field 'resource.addressType': an external address belongs to no network or subnetwork.")
	case data.Str("purpose") == "VPC_PEERING" && (!internal || !data.Has("network") || !data.Has("prefixLength") || data.Has("region")):
		return sim.Invalid("Invalid value for field 'resource.purpose': a VPC_PEERING range is global and internal, with a network and a prefix length.")
	case data.Str("ipVersion") == "IPV6":
		data.Default("address", "2600:1901:0:"+c.NewNumber(4)+"::")
		return nil
	case internal && data.Has("network"):
		pool = internalAddressPool
	case internal:
		data.Default("purpose", "GCE_ENDPOINT")
		data.Default("subnetwork", sim.SelfLink(next.Parent()+"/subnetworks/default"))
		subnetwork := c.Find("compute", sim.NameIn(data.Str("subnetwork")))
		if subnetwork == nil || subnetwork.Parent() != next.Parent() && subnetwork.Project == next.Project {
			return sim.Invalid("Invalid value for field 'resource.subnetwork': '%s' is not a subnetwork of the address's region.", data.Str("subnetwork"))
		}
		pool, _ = netip.ParsePrefix(subnetwork.Data.Str("ipCidrRange")) // checked when it was stored
	}
	return reserveAddress(c, next, pool)
}

// reservedBlock is the range that an address holds.
func reservedBlock(data sim.Object) (netip.Prefix, error) {
	return netip.ParsePrefix(fmt.Sprintf("%s/%d", data.Str("address"), cmp.Or(data.Int("prefixLength"), 32)))
}

// reserveAddress checks the address that r asks for, or draws one from the pool.
func reserveAddress(c *sim.Call, r *sim.Resource, pool netip.Prefix) error {
	data, taken := r.Data, rangesTakenBeside(c, r)
	if data.Has("address") {
		block, err := reservedBlock(data)
		switch {
		case err != nil || block != block.Masked() || data.Has("subnetwork") && !pool.Contains(block.Addr()):
			return sim.Invalid("Invalid value for field 'resource.address': '%s' is malformed, or outside its range.", data.Str("address"))
		case slices.ContainsFunc(taken, block.Overlaps):
			return sim.Invalid("Invalid value for field 'resource.address': '%s' is already in use.", data.Str("address"))
		}
		return nil
	}
	bits := int(cmp.Or(data.Int("prefixLength"), 32))
	if !pool.IsValid() || bits < pool.Bits() || bits > 32 {
		return sim.Invalid("Invalid value for field 'resource.prefixLength': '%d'.", bits)
	}
	start, _ := strconv.Atoi(c.NewNumber(8))
	blocks, base := 1<<(bits-pool.Bits()), binary.BigEndian.Uint32(pool.Addr().AsSlice())
	for i := range blocks {
		nth := (start + i) % blocks
		first, _ := netip.AddrFromSlice(binary.BigEndian.AppendUint32(nil, base+uint32(nth<<(32-bits)))) //nolint:gosec // within the pool
		keptByGoogle := bits == 32 && (nth < 2 || nth >= blocks-2)
		if !keptByGoogle && !slices.ContainsFunc(taken, netip.PrefixFrom(first, bits).Overlaps) {
			data["address"] = first.String()
			return nil
		}
	}
	return sim.Invalid("IP space of '%s' is exhausted.", pool)
}

// rangesTakenBeside returns what is reserved in the network or subnetwork of an address.
func rangesTakenBeside(c *sim.Call, address *sim.Resource) (taken []netip.Prefix) {
	holder := c.Find("compute", sim.NameIn(cmp.Or(address.Data.Str("subnetwork"), address.Data.Str("network"))))
	if holder == nil {
		return nil
	}
	for _, r := range c.Referrers(holder) {
		if r.Collection.Name == "subnetworks" {
			ranges, _ := subnetRanges(r.Data) // checked when it was stored
			taken = append(taken, ranges...)
		} else if block, err := reservedBlock(r.Data); err == nil && strings.Contains(r.Name, "/addresses/") {
			taken = append(taken, block)
		}
	}
	return taken
}
