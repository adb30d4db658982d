package driver

import (
	"net/netip"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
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

// SameID compares names by their last segment, for ids that mean the same wherever they are.
func SameID(a, b string) bool { return path.Base(a) == path.Base(b) }

// SameTrimmed overlooks the white space around a text, such as ends a YAML block.
func SameTrimmed(a, b string) bool { return strings.TrimSpace(a) == strings.TrimSpace(b) }

// SameDuration compares durations such as "60s" and "60.000s".
func SameDuration(a, b string) bool {
	return sameParsed(a, b, time.ParseDuration, func(x, y time.Duration) bool { return x == y })
}

// SameTime compares RFC 3339 times.
func SameTime(a, b string) bool {
	return sameParsed(a, b, func(text string) (time.Time, error) { return time.Parse(time.RFC3339Nano, text) }, time.Time.Equal)
}

var numberRun = regexp.MustCompile(`\d+`)

func numbersIn(version string) (numbers []int) {
	for _, digits := range numberRun.FindAllString(version, -1) {
		n, _ := strconv.Atoi(digits) // at worst it saturates
		numbers = append(numbers, n)
	}
	return numbers
}

// Reached is a Field.Same for a version that Google moves forward by itself. The
// wanted one is a floor: "1.30" is reached by "1.30.5-gke.1" and by "1.31.0", and
// an alias such as "latest" by any.
func Reached(want, live string) bool {
	return slices.Compare(numbersIn(live), numbersIn(want)) >= 0
}
