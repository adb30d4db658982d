package sim

import (
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"strings"
)

// SelfLink returns the URL of a compute resource.
func SelfLink(name string) string { return "https://www.googleapis.com/compute/v1/" + name }

// Fingerprint returns a fingerprint of a JSON value.
func Fingerprint(v any) string {
	data, _ := json.Marshal(v) // it came from JSON
	sum := sha256.Sum256(data)
	return base64.StdEncoding.EncodeToString(sum[:8])
}

// stampCompute sets the fields that every compute resource has.
func (c *Call) stampCompute(old, next *Resource) {
	stampOnce(old, next, "id", func() string { return c.NewNumber(19) })
	stampOnce(old, next, "creationTimestamp", Now)
	stamp(next, "kind", "compute#"+lowerFirst(next.Collection.schema))
	stamp(next, "selfLink", SelfLink(next.Name))
	stamp(next, "selfLinkWithId", SelfLink(strings.TrimSuffix(next.Name, next.ID())+next.Data.Str("id")))
	if field, link := computeScope(next.Name); field != "" {
		stamp(next, field, link)
	}
}

// computeScope returns "region" or "zone" and its URL, or nothing for a global name.
func computeScope(name string) (field, link string) {
	segments := strings.Split(name, "/")
	if len(segments) < 4 || segments[2] != "regions" && segments[2] != "zones" {
		return "", ""
	}
	return strings.TrimSuffix(segments[2], "s"), SelfLink(strings.Join(segments[:4], "/"))
}

// computeSetter returns the handler of a set* verb whose request is one field
// of the resource, as in setTags, or holds some, as in setLabels. Else nil.
func computeSetter(r *route) Handler {
	subject, isSetter := strings.CutPrefix(r.verb, "set")
	if !isSetter || r.Request == "" {
		return nil
	}
	fields, request := r.collection.fields(), r.api.Schemas[r.Request]
	if field := lowerFirst(subject); fields[field] != nil && fields[field].Ref == r.Request {
		return Edit(func(c *Call, data Object) error {
			if current := data.Str(field + ".fingerprint"); current != "" && c.Body.Str("fingerprint") != current {
				return c.Stale("fingerprint")
			}
			data.Set(field, c.Body)
			if request["fingerprint"] != nil {
				data.Set(field+".fingerprint", c.NewEtag())
			}
			return nil
		})
	}
	for field := range request {
		if fields[field] == nil {
			return nil
		}
	}
	return Edit(func(c *Call, data Object) error {
		if request["labelFingerprint"] != nil && c.Body.Str("labelFingerprint") != data.Str("labelFingerprint") {
			return c.Stale("label fingerprint")
		}
		if given := c.Body.Str("fingerprint"); given != "" && given != data.Str("fingerprint") {
			return c.Stale("fingerprint")
		}
		for field := range request {
			data.Set(field, c.Body[field])
		}
		return nil
	})
}
