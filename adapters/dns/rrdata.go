package dns

import (
	"context"
	"net/netip"
	"regexp"
	"strings"

	"github.com/holdfast-gcp/holdfast/adapters/driver"
)

// spellAsLive gives each wanted datum the zone's spelling of it, if the zone has
// it. The live record stays as it was read, for a change's deletions.
func spellAsLive(_ context.Context, r *driver.Resource) error {
	recordType := driver.Text(r.Live, "type")
	eachDatum := func(record driver.JSON, visit func(meaning string, datum *any)) {
		eachBlock(record, func(block driver.JSON) {
			data, _ := block["rrdatas"].([]any)
			for i := range data {
				text, _ := data[i].(string)
				visit(meaningOf(recordType, text), &data[i])
			}
		})
	}
	spellings := map[string]any{}
	eachDatum(r.Live, func(meaning string, datum *any) { spellings[meaning] = *datum })
	eachDatum(r.Want, func(meaning string, datum *any) {
		if spelling, has := spellings[meaning]; has {
			*datum = spelling
		}
	})
	return nil
}

// zoneFileWord is a quoted string, or a run of anything but white space.
var zoneFileWord = regexp.MustCompile(`"((?:[^"\\]|\\.)*)"|((?:[^\s\\]|\\.)+)`)

// meaningOf is equal for two spellings of one datum.
func meaningOf(recordType, datum string) string {
	switch recordType {
	case "AAAA":
		if address, err := netip.ParseAddr(datum); err == nil {
			return address.String()
		}
	case "ALIAS", "CNAME", "DS", "MX", "NS", "PTR", "SOA", "SRV", "SSHFP", "TLSA":
		datum = strings.ToLower(datum) // names, numbers and hexadecimal only
	}
	var words []string
	for _, match := range zoneFileWord.FindAllStringSubmatch(datum, -1) {
		words = append(words, match[1]+match[2])
	}
	return strings.Join(words, "\x00")
}
