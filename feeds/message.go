package feeds

import (
	"bytes"
	"encoding/json"
	"strings"
	"time"

	"github.com/holdfast-gcp/holdfast/engine"
)

// outcome is what became of a message. It is a metric's label.
type outcome string

const (
	actionable outcome = "" // until the engine has answered

	matched     outcome = "matched"
	unmanaged   outcome = "unmanaged"
	unknownType outcome = "unknown_type"
	ignored     outcome = "ignored"
	plainText   outcome = "text"
	malformed   outcome = "malformed"
	retried     outcome = "retried"
)

var outcomes = []outcome{matched, unmanaged, unknownType, ignored, plainText, malformed, retried}

// Longer values than these are not Google's, and would end up in the ledger.
const (
	maxNameBytes  = 2048
	maxActorBytes = 512
)

// notice is what a message says.
type notice struct {
	hint engine.Hint
	// assetType is empty for an audit entry.
	assetType string
}

// Parse returns the hint in an asset message or an audit entry, if it has one.
// It is for messages that arrive by other means than a Receiver.
func Parse(data []byte) (engine.Hint, bool) {
	said, result := parse(data)
	return said.hint, result == actionable
}

// parse reads a message of either format. Their fields do not overlap, so one
// pass decodes it and tells which it is.
func parse(data []byte) (notice, outcome) {
	if !bytes.HasPrefix(bytes.TrimSpace(data), []byte("{")) {
		return notice{}, plainText
	}
	var message struct {
		temporalAsset
		logEntry
	}
	switch err := json.Unmarshal(data, &message); {
	case err != nil:
		return notice{}, malformed
	case message.LogName != "":
		return message.logEntry.notice()
	default:
		return message.temporalAsset.notice()
	}
}

// aspect is the side of a resource that changed.
type aspect int

const (
	ofResource aspect = 1 << iota
	ofPolicy
	ofBoth = ofResource | ofPolicy
)

// spellings returns the names under which the engine may know the aspect of a
// resource, or nil if the name is not a full resource name.
func spellings(name engine.Name, changed aspect) []engine.Name {
	if len(name) > maxNameBytes || !strings.HasPrefix(string(name), "//") {
		return nil
	}
	forms := append(make([]engine.Name, 0, 2), name)
	if hasProjectNumber(name) {
		forms = append(forms, name.AnyProject())
	}
	names := make([]engine.Name, 0, 2*len(forms))
	if changed&ofResource != 0 {
		names = append(names, forms...)
	}
	if changed&ofPolicy != 0 {
		for _, form := range forms {
			names = append(names, form.Policy())
		}
	}
	return names
}

func hasProjectNumber(name engine.Name) bool {
	_, rest, _ := strings.Cut(string(name), "/projects/")
	project, _, _ := strings.Cut(rest, "/")
	return project != "" && strings.Trim(project, "0123456789") == ""
}

// timestamp is zero where a time cannot be read, which is no reason to lose the hint.
type timestamp struct{ time.Time }

func (t *timestamp) UnmarshalJSON(data []byte) error {
	if t.Time.UnmarshalJSON(data) != nil {
		t.Time = time.Time{}
	}
	return nil
}

// present notes that a field is there, without decoding it.
type present bool

func (p *present) UnmarshalJSON(data []byte) error {
	*p = string(data) != "null"
	return nil
}
