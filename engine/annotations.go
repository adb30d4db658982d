package engine

import (
	"cmp"
	"encoding/json"
	"slices"
	"strconv"
	"strings"
	"time"
)

const (
	finalizer         = "cnrm.cloud.google.com/finalizer"
	defenderFinalizer = "cnrm.cloud.google.com/deletion-defender"
)

func isOurFinalizer(name string) bool { return name == finalizer || name == defenderFinalizer }

// Annotations that users write.
const (
	deletionPolicyAnnotation = "cnrm.cloud.google.com/deletion-policy"
	intervalAnnotation       = "cnrm.cloud.google.com/reconcile-interval-in-seconds"
	stateIntoSpecAnnotation  = "cnrm.cloud.google.com/state-into-spec"
	cookieAnnotation         = "test.cnrm.cloud.google.com/reconcile-cookie"
	modeAnnotation           = "holdfast.dev/mode"
	ignoreAnnotation         = "holdfast.dev/ignore-fields"
	outputToAnnotation       = "holdfast.dev/output-to"
	outputFieldsAnnotation   = "holdfast.dev/output-fields"
)

// Annotations in which the engine keeps what must outlive the ledger.
const (
	identityAnnotation  = "holdfast.dev/identity"
	creatingAnnotation  = "holdfast.dev/creating"
	partsAnnotation     = "holdfast.dev/grants"
	writeOnlyAnnotation = "holdfast.dev/write-only"
	underwayAnnotation  = "holdfast.dev/underway"
)

type mode string

const (
	modeEnforce mode = "enforce"
	modeReport  mode = "report"
	modeObserve mode = "observe"
)

func modeOf(obj *Object, tenant Tenant) mode {
	for _, annotations := range []map[string]string{obj.Annotations, tenant.Annotations} {
		if value, set := annotations[modeAnnotation]; set {
			return mode(value)
		}
	}
	return modeEnforce
}

func (m mode) validate() error {
	if m != modeEnforce && m != modeReport && m != modeObserve {
		return Errorf(Invalid, "annotation %s: %q is not enforce, report or observe", modeAnnotation, m)
	}
	return nil
}

func abandoned(obj *Object) bool { return obj.Annotations[deletionPolicyAnnotation] == "abandon" }

// settings are the annotations that steer a pass.
type settings struct {
	mode   mode
	ignore []Path
	// interval is nil where the kind's default holds.
	interval *time.Duration
}

// CheckAnnotations returns what is wrong with the annotations that the engine reads.
func CheckAnnotations(obj *Object, tenant Tenant) error {
	_, err := readSettings(obj, tenant)
	return err
}

func readSettings(obj *Object, tenant Tenant) (settings, error) {
	s := settings{mode: modeOf(obj, tenant), ignore: slices.Clone(obj.Copied)}
	if err := s.mode.validate(); err != nil {
		return s, err
	}
	for _, path := range commaList(cmp.Or(obj.Annotations[ignoreAnnotation], tenant.Annotations[ignoreAnnotation])) {
		if !strings.HasPrefix(path, "spec.") && path != "metadata.labels" {
			return s, Errorf(Invalid, "annotation %s: %q is neither a spec.* path nor metadata.labels", ignoreAnnotation, path)
		}
		s.ignore = append(s.ignore, Path(path))
	}
	if text, set := obj.Annotations[intervalAnnotation]; set {
		seconds, err := strconv.ParseUint(text, 10, 31)
		if err != nil {
			return s, Errorf(Invalid, "annotation %s: %q is not a whole number of seconds, 0 or more", intervalAnnotation, text)
		}
		s.interval = new(time.Duration(seconds) * time.Second)
	}
	return s, nil
}

func commaList(text string) []string {
	return strings.FieldsFunc(text, func(r rune) bool { return r == ',' || r == ' ' || r == '\n' })
}

// readNote decodes one of the engine's own annotations; the zero value if absent.
func readNote[T any](obj *Object, annotation string) (note T, err error) {
	if text, set := obj.Annotations[annotation]; set {
		if err := json.Unmarshal([]byte(text), &note); err != nil {
			return note, Errorf(Invalid, "annotation %s is damaged; restore or remove it: %w", annotation, err)
		}
	}
	return note, nil
}

func writeNote[T any](note T) string {
	text, _ := json.Marshal(note) // notes are strings and times
	return string(text)
}
