package services

import (
	"net/http"
	"net/netip"
	"path"
	"slices"
	"strings"

	"github.com/holdfast-gcp/holdfast/sandbox/internal/sim"
)

const mostRecordsInChange = 1000

func init() {
	// Record sets are written by changes only, and have no asset, as the form of its name is not documented.
	notServed := func(*sim.Call) (sim.Object, error) {
		return nil, sim.Errorf(http.StatusNotImplemented, "The sandbox writes record sets through changes only.")
	}
	sim.Register(sim.Collection{
		API: "dns/v1", Name: "resourceRecordSets", NameField: "{data.name}", PageSize: 1000,
		Defaults: sim.Object{"kind": "dns#resourceRecordSet"},
		Verbs:    map[string]sim.Handler{"list": listRecordSets, "create": notServed, "patch": notServed, "delete": notServed},
	})
	sim.Register(sim.Collection{
		API: "dns/v1", Name: "changes", GoesWithParent: true,
		Verbs: map[string]sim.Handler{"create": createChange},
	})
}

func recordSetName(zone string, record sim.Object) string {
	return zone + "/rrsets/" + sim.EscapeID(strings.ToLower(record.Str("name"))) + "/" + record.Str("type")
}

func newRecordSet(c *sim.Call, zone *sim.Resource, data sim.Object) *sim.Resource {
	record := c.New("dns", recordSetName(zone.Name, data), data)
	// The zone's own two records do not keep it from being deleted.
	record.Attached = data["name"] == zone.Data["dnsName"] && (data["type"] == "NS" || data["type"] == "SOA")
	return record
}

func listRecordSets(c *sim.Call) (sim.Object, error) {
	zone, name := path.Dir(c.Name), c.Query.Get("name")
	if name == "" || c.Find("dns", zone) == nil {
		return sim.List(c)
	}
	if !strings.HasSuffix(name, ".") {
		return nil, sim.Invalid("Invalid value for 'parameters.name': '%s'", name)
	}
	found := []sim.Object{}
	for _, record := range c.Under("dns", recordSetName(zone, sim.Object{"name": name})) {
		if !c.Query.Has("type") || record.Data.Str("type") == c.Query.Get("type") {
			found = append(found, c.View(record))
		}
	}
	return sim.Object{"rrsets": found}, nil
}

// createChange applies all of a change or none of it. It is pending in the answer, and done when read.
func createChange(c *sim.Call) (sim.Object, error) {
	zone := c.Find("dns", path.Dir(c.Name))
	additions, deletions := c.Body.Objects("additions"), c.Body.Objects("deletions")
	switch {
	case zone == nil:
		return nil, sim.NotFound("The 'parameters.managedZone' resource named '%s' does not exist.", path.Base(path.Dir(c.Name)))
	case len(additions)+len(deletions) == 0:
		return nil, sim.Invalid("The 'entity.change' parameter is required but was missing.").Because("required")
	case max(len(additions), len(deletions)) > mostRecordsInChange:
		return nil, sim.Denied("The change would exceed the quota of record sets per change.").Because("quotaExceeded")
	}
	removed, err := recordsToDelete(c, zone, deletions)
	if err != nil {
		return nil, err
	}
	added := map[string]*sim.Resource{}
	for _, data := range additions {
		if err := normaliseRecordSet(zone, data); err != nil {
			return nil, err
		}
		record := newRecordSet(c, zone, data)
		if added[record.Name] != nil || c.Find("dns", record.Name) != nil && removed[record.Name] == nil {
			return nil, sim.Exists("The resource 'entity.change.additions' named '%s (%s)' already exists", data["name"], data["type"])
		}
		added[record.Name] = record
	}
	if err := checkZoneAfterChange(c, added, removed); err != nil {
		return nil, err
	}

	return c.Commit(zone, func() (sim.Object, error) {
		for _, record := range removed {
			c.Drop(record)
		}
		for _, record := range added {
			c.Save(record)
		}
		id := c.NewNumber(9)
		change := c.Body.Clone()
		change.Merge(sim.Object{"kind": "dns#change", "id": id, "startTime": sim.Now(), "status": "done"})
		c.Put("dns", c.Name+"/"+id, change)
		change["status"] = "pending"
		return change, nil
	})
}

func recordsToDelete(c *sim.Call, zone *sim.Resource, deletions []sim.Object) (map[string]*sim.Resource, error) {
	removed := map[string]*sim.Resource{}
	for _, data := range deletions {
		record := c.Find("dns", recordSetName(zone.Name, data))
		if record == nil || removed[record.Name] != nil {
			return nil, sim.NotFound("The 'entity.change.deletions' resource named '%s (%s)' does not exist.", data["name"], data["type"])
		}
		for _, field := range []string{"ttl", "rrdatas", "routingPolicy"} {
			if !sim.Equal(data[field], record.Data[field]) {
				return nil, sim.Errorf(http.StatusPreconditionFailed, "Precondition not met for 'entity.change.deletions[%s][%s]'", data["name"], data["type"]).Because("conditionNotMet")
			}
		}
		removed[record.Name] = record
	}
	return removed, nil
}

func checkZoneAfterChange(c *sim.Call, added, removed map[string]*sim.Resource) error {
	for name, record := range removed {
		if record.Attached && added[name] == nil {
			return sim.Invalid("The zone must have exactly one %s record set at its apex.", record.Data["type"]).Because("invalidZoneApex")
		}
	}
	atName := map[string][]string{}
	for name := range added {
		atName[path.Dir(name)] = append(atName[path.Dir(name)], path.Base(name))
	}
	for name, types := range atName {
		for _, record := range c.Under("dns", name+"/") {
			if removed[record.Name] == nil {
				types = append(types, record.Data.Str("type"))
			}
		}
		if len(types) > 1 && slices.Contains(types, "CNAME") {
			return sim.Invalid("The name '%s' may have either one CNAME record set or record sets of other types, but not both.", path.Base(name)).Because("cnameResourceRecordSetConflict")
		}
	}
	return nil
}

func normaliseRecordSet(zone *sim.Resource, data sim.Object) error {
	name, routing := strings.ToLower(data.Str("name")), data.Obj("routingPolicy")
	data["name"] = name
	styles := slices.DeleteFunc([]string{"geo", "wrr", "primaryBackup"}, func(style string) bool { return !routing.Has(style) })
	switch {
	case !strings.HasSuffix("."+name, "."+zone.Data.Str("dnsName")):
		return sim.Invalid("Invalid value for 'entity.change.additions.name': '%s'", name)
	case len(data.List("rrdatas")) > 0 == (routing != nil), routing != nil && len(styles) != 1:
		return sim.Invalid("The record set '%s' must have either rrdatas or one routing policy.", name)
	}
	for _, holder := range slices.Concat([]sim.Object{data}, routing.Objects("geo.items"), routing.Objects("wrr.items"), routing.Objects("primaryBackup.backupGeoTargets.items")) {
		for i, datum := range holder.Strings("rrdatas") {
			normal, ok := normalRecordDatum(data.Str("type"), datum)
			if !ok {
				return sim.Invalid("Invalid value for 'entity.change.additions[%s][%s].rrdata[%d]': '%s'", name, data["type"], i, datum)
			}
			holder.List("rrdatas")[i] = normal
		}
	}
	return nil
}

func normalRecordDatum(recordType, datum string) (string, bool) {
	switch recordType {
	case "A", "AAAA":
		address, err := netip.ParseAddr(datum)
		return address.String(), err == nil && address.Is4() == (recordType == "A")
	case "CNAME", "MX", "NS", "PTR", "SRV":
		return strings.ToLower(datum), strings.HasSuffix(datum, ".")
	case "TXT", "SPF":
		if !strings.Contains(datum, `"`) {
			return `"` + strings.Join(strings.Fields(datum), `" "`) + `"`, true
		}
	}
	return datum, true
}
