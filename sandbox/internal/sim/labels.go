package sim

import "regexp"

var (
	labelKey   = regexp.MustCompile(`^[\p{Ll}\p{Lo}][\p{Ll}\p{Lo}\p{N}_-]{0,62}$`)
	labelValue = regexp.MustCompile(`^[\p{Ll}\p{Lo}\p{N}_-]{0,63}$`)
)

// checkLabels applies the rules for labels that all of Google Cloud shares.
func checkLabels(r *Resource) error {
	if r.Collection.service == "monitoring" {
		return nil // its labels are settings, such as a channel's address
	}
	labels := r.Data.Obj("labels")
	if len(labels) > 64 {
		return Invalid("Invalid value for field 'labels': a resource has at most 64.")
	}
	for name, value := range labels {
		if !labelKey.MatchString(name) || !labelValue.MatchString(text(value)) {
			return Invalid("Invalid value for field 'labels': %q: %q. Labels hold at most 63 lower-case letters, digits, "+
				"underscores and dashes, and a key starts with a letter.", name, value)
		}
	}
	return nil
}
