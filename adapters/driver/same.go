package driver

import (
	"encoding/json"
	"net/netip"
	"reflect"
	"slices"
	"strings"
)

// SameLink compares a self link with the same resource's relative name, or the end of it.
func SameLink(a, b string) bool {
	a, b = hostPrefix.ReplaceAllString(a, ""), hostPrefix.ReplaceAllString(b, "")
	return a == b || a != "" && b != "" && (strings.HasSuffix(a, "/"+b) || strings.HasSuffix(b, "/"+a))
}

// SameRange compares IP ranges, of which a lone address is one.
func SameRange(a, b string) bool {
	parse := func(text string) (netip.Prefix, error) {
		if address, err := netip.ParseAddr(text); err == nil {
			return address.Prefix(address.BitLen())
		}
		return netip.ParsePrefix(text)
	}
	return sameParsed(a, b, parse, func(x, y netip.Prefix) bool { return x == y })
}

// SameJSON compares embedded JSON documents.
func SameJSON(a, b string) bool {
	parse := func(text string) (value any, err error) {
		err = json.Unmarshal([]byte(text), &value)
		return value, err
	}
	return sameParsed(a, b, parse, reflect.DeepEqual)
}

// Synonyms returns a comparison that ignores case, and under which the words of
// each group, separated by spaces, are the same.
func Synonyms(groups ...string) func(a, b string) bool {
	return func(a, b string) bool {
		a, b = strings.ToLower(a), strings.ToLower(b)
		return a == b || slices.ContainsFunc(groups, func(group string) bool {
			words := strings.Fields(strings.ToLower(group))
			return slices.Contains(words, a) && slices.Contains(words, b)
		})
	}
}
