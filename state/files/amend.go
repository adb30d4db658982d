package files

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"slices"

	"github.com/holdfast-gcp/holdfast/engine"
)

const amendmentTable engine.Table = "amendments"

// amendments are what a cluster would have stored on an object. The ledger
// holds them under the object's UID.
type amendments struct {
	Annotations map[string]string `json:"annotations,omitempty"`
	Finalizers  []string          `json:"finalizers,omitempty"`
	ResourceID  string            `json:"resourceID,omitempty"`
}

// Amend changes the object in memory, once the ledger has the change on disk.
func (s *Source) Amend(ctx context.Context, obj *engine.Object, change engine.Amendment) (*engine.Object, error) {
	return s.write(obj, func(slot *slot, next *engine.Object) error {
		if next.Version != obj.Version {
			return engine.ErrChanged
		}
		next.Annotations = overlay(next.Annotations, change.Annotations)
		if change.Finalizers != nil {
			next.Finalizers = slices.Clone(change.Finalizers)
		}
		setResourceID(next, change.ResourceID)
		kept := amendments{
			Annotations: overlay(slot.kept.Annotations, change.Annotations),
			Finalizers:  next.Finalizers,
			ResourceID:  cmp.Or(change.ResourceID, slot.kept.ResourceID),
		}
		if ledger := s.options.Ledger; ledger != nil {
			value, _ := json.Marshal(kept) // strings only
			ledger.Put(amendmentTable, next.UID, value)
			if err := ledger.Sync(ctx); err != nil {
				return err
			}
		}
		slot.kept = kept
		return nil
	})
}

// restore applies the amendments of earlier runs, where the manifest is silent.
// Those of objects that are not loaded stay, for a run that includes them.
func (s *Source) restore() error {
	if s.options.Ledger == nil {
		return nil
	}
	slots := map[string]*slot{}
	for _, slot := range s.order {
		slots[slot.current.Load().UID] = slot
	}
	return s.options.Ledger.Each(amendmentTable, func(uid string, value []byte) error {
		slot := slots[uid]
		if slot == nil {
			return nil
		}
		obj := slot.current.Load() // not shared yet
		if err := json.Unmarshal(value, &slot.kept); err != nil {
			return fmt.Errorf("the ledger's record of %s is damaged: %w", obj.Key, err)
		}
		obj.Finalizers = slot.kept.Finalizers
		for name, value := range slot.kept.Annotations {
			if _, declared := obj.Annotations[name]; !declared {
				obj.Annotations[name] = value
			}
		}
		if id, declared := obj.Spec["resourceID"]; !declared || id == "" {
			setResourceID(obj, slot.kept.ResourceID)
		}
		return nil
	})
}

func setResourceID(obj *engine.Object, id string) {
	if id != "" {
		obj.Spec = maps.Clone(obj.Spec)
		obj.Spec["resourceID"] = id
	}
}

// overlay returns a copy of base with changes set; an empty value removes its key.
func overlay(base, changes map[string]string) map[string]string {
	result := make(map[string]string, len(base)+len(changes))
	maps.Copy(result, base)
	for name, value := range changes {
		if value == "" {
			delete(result, name)
		} else {
			result[name] = value
		}
	}
	return result
}
