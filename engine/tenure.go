package engine

import "time"

// tenureTable holds, by namespace, the Tenant.Tenure that its records were made in.
const tenureTable Table = "tenures"

func (e *Engine) loadTenures() error {
	return e.ledger.Each(tenureTable, func(namespace string, tenure []byte) error {
		e.tenures[namespace] = string(tenure)
		return nil
	})
}

// readTenant sets the pass's tenant, if that is known, and sees to it that its
// record is of the same tenure.
func (p *pass) readTenant() (known bool) {
	e, namespace := p.e, p.object.Namespace
	e.mu.Lock()
	defer e.mu.Unlock()
	if p.tenant, known = e.source.Tenant(namespace); known && e.tenures[namespace] != p.tenant.Tenure {
		e.renewTenures(map[string]string{namespace: p.tenant.Tenure})
	}
	if t := e.objects[p.object.Key]; t != p.tracked && t != nil && t.object.UID == p.object.UID {
		p.tracked, p.record, p.edits, p.cohort = t, t.record, t.edits, t.cohort
	}
	return known
}

// renewTenures forgets all that is known of the namespaces that another
// controller may have worked in. A stale record is worse than none: it can call
// an object settled whose hint went to the other, take drift for an edit, or
// hold a claim that has since changed. current has the tenures that have been
// read already. The caller holds e.mu.
func (e *Engine) renewTenures(current map[string]string) {
	var stale []*tracked
	for key, t := range e.objects {
		if _, asked := current[key.Namespace]; !asked {
			current[key.Namespace] = e.tenures[key.Namespace]
			if tenant, known := e.source.Tenant(key.Namespace); known {
				current[key.Namespace] = tenant.Tenure
			}
		}
		if current[key.Namespace] != e.tenures[key.Namespace] {
			stale = append(stale, t)
		}
	}
	for _, t := range stale {
		e.retrack(t)
	}
	// As after a start, nothing is destroyed until all of them have said what they claim.
	e.loaded = e.changes

	// After the records, so that no crash leaves an old one under a new tenure.
	for namespace := range e.tenures {
		if current[namespace] == "" {
			e.ledger.Delete(tenureTable, namespace)
		}
	}
	for namespace, tenure := range current {
		if tenure != "" && tenure != e.tenures[namespace] {
			e.ledger.Put(tenureTable, namespace, []byte(tenure))
		}
	}
	e.tenures = current
}

// retrack starts over with an object, as if the ledger had been lost.
func (e *Engine) retrack(old *tracked) {
	obj := old.object
	e.forget(old)
	t := e.track(obj)
	t.suspicion = old.suspicion
	fresh := record{UID: obj.UID, Suspect: t.suspicion != nil}
	if !obj.Ready() && (obj.Identity() != "" || obj.Annotations[creatingAnnotation] != "") {
		// The other may have sent a create that has yet to show.
		fresh.Write = &write{Action: Create, At: time.Now()}
	}
	if drift := old.record.Drift; drift != nil && obj.Ready() {
		closed := *drift
		closed.Repaired = time.Now() // at the latest
		e.ledger.AddDrift(closed)
	} else {
		fresh.Drift = drift
	}
	e.store(t, fresh)
	e.noteEdit(t, nil, e.adapters[obj.Kind])
}

// noteOthersWrite follows up what another controller has written to the object.
func (e *Engine) noteOthersWrite(t *tracked, before *Object) {
	switch obj := t.object; {
	case t.record.Settled != "" && before.Ready() && !obj.Ready():
		e.wake(priorityEdit, obj.Key) // a predecessor's last status has come late
	case t.stake.wants == unresolved && t.record.Wants == "" && before.Annotations[partsAnnotation] != obj.Annotations[partsAnnotation]:
		e.wake(priorityEdit, obj.Key) // it stands aside, and claims other parts now
	}
}

// Working reports whether a pass is under way in the namespace. Once its Tenant
// excludes every kind and Working has returned false, nothing more is written
// for its objects.
func (e *Engine) Working(namespace string) bool {
	return e.Started() && e.queue.runsIn(namespace)
}
