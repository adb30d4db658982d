package driver

import (
	"context"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/holdfast-gcp/holdfast/engine"
)

// secret resolves a sensitive field. Its version changes whenever its value may
// have, and says nothing else about it.
func (r *Resource) secret(ctx context.Context, n *node, at string, block JSON) (any, error) {
	literal, isLiteral := block["value"].(string)
	name, key := Text(block, "valueFrom.secretKeyRef.name"), Text(block, "valueFrom.secretKeyRef.key")
	s := &secret{value: literal, version: "generation " + strconv.FormatInt(r.Object.Generation, 10)}
	switch {
	case len(block) == 0:
		return nil, nil
	case len(block) > 1 || !isLiteral && (name == "" || key == ""):
		return nil, invalid(at, "must have either value, or valueFrom.secretKeyRef with name and key")
	case !isLiteral && !r.offline():
		value, version, err := r.request.Referents.Secret(ctx, name, key)
		if err != nil {
			return nil, err
		}
		s.value, s.version = string(value), name+"/"+key+" at "+version
		if r.secretVersions == nil {
			r.secretVersions = map[string]string{}
		}
		r.secretVersions[name] = version
		if n.Immutable && n.WriteOnly && r.secretHasChanged(name, version) {
			r.skipped = append(r.skipped, fmt.Sprintf("The Secret %s has changed, but %s is immutable: a new value is not applied", name, n.path))
		}
	}
	if n.Immutable {
		s.version = "immutable" // a new version need not be a new value, so it cannot be refused as one
	}
	r.secrets = append(r.secrets, s)
	return s, nil
}

const secretVersionsAnnotation = annotationPrefix + "observed-secret-versions"

// secretHasChanged compares a Secret's version with the one at which the object was last Ready.
func (r *Resource) secretHasChanged(name, version string) bool {
	var observed map[string]string
	_ = json.Unmarshal([]byte(r.Object.Annotations[secretVersionsAnnotation]), &observed) // none tells nothing
	return observed[name] != "" && observed[name] != version
}

// MapSecret applies change to a value from Want or Local, keeping it hidden if
// it is a Secret field's.
func MapSecret(value any, change func(string) string) any {
	if s, hidden := value.(*secret); hidden {
		return &secret{change(s.value), s.version}
	}
	return change(text(value))
}

// scrub hides the resource's secrets in text that the cloud has sent.
func (r *Resource) scrub(text string) string {
	for _, s := range r.secrets {
		if s.value != "" {
			quoted := strconv.Quote(s.value)
			encoded := base64.StdEncoding.EncodeToString([]byte(s.value))
			text = strings.NewReplacer(s.value, "(secret)", quoted[1:len(quoted)-1], "(secret)", encoded, "(secret)").Replace(text)
		}
	}
	return text
}

// scrubbed does the same for an error, since APIs quote what they refuse.
func (r *Resource) scrubbed(err error) error {
	classified, ok := errors.AsType[*engine.Error](err)
	if !ok || r.scrub(err.Error()) == err.Error() {
		return err
	}
	return &engine.Error{Class: classified.Class, Quota: classified.Quota, Err: errors.New(r.scrub(err.Error()))}
}

func (r *Resource) noteWriteOnly(n *node, value any) {
	if r.writeOnly == nil {
		r.writeOnly = map[engine.Path]string{}
	}
	r.writeOnly[n.path] = string(engine.DigestOf(r.writeOnly[n.path], value))
}

// upstreamRecords are the annotations from which Config Connector, should it
// take over again, tells that the write-only values have been applied.
func (r *Resource) upstreamRecords() map[string]string {
	if len(r.writeOnly) == 0 {
		return nil
	}
	unreadable := JSON{}
	for path := range r.writeOnly {
		n, value := r.model.byPath[path], Get(JSON{"spec": r.Object.Spec}, string(path))
		if literal := n.Secret && getAt(value, []string{"value"}) != nil; value != nil && !literal && (n.Secret || !r.model.hasSecrets() || n.kind != Object && n.kind != List) {
			Put(unreadable, string(path), value)
		}
	}
	records := map[string]string{}
	for annotation, record := range map[string]any{annotationPrefix + "mutable-but-unreadable-fields": unreadable, secretVersionsAnnotation: r.secretVersions} {
		if encoded, _ := json.Marshal(record); len(encoded) > len("null") {
			records[annotation] = string(encoded)
		}
	}
	return records
}

// Conceal treats a value in Want as a secret, where the manifest has it as a plain string.
func (r *Resource) Conceal(path string) {
	if value, given := Get(r.Want, path).(string); given && value != "" {
		hidden := &secret{value: value, version: "immutable"}
		r.secrets = append(r.secrets, hidden)
		Put(r.Want, path, hidden)
	}
}

// Obscured tells, from a Prepare hook, that reads will hide this value within a
// field that can otherwise be compared. The field is then also sent whenever the
// value is edited, as a WriteOnly one is.
func (r *Resource) Obscured(path engine.Path, value any) {
	r.noteWriteOnly(r.model.byPath[path], value)
}
