package compute

import (
	"context"
	"encoding/json"
	"slices"
	"time"

	"github.com/holdfast-gcp/holdfast/adapters/driver"
	"github.com/holdfast-gcp/holdfast/engine"
)

const (
	allowStopping   = "allow-stopping-for-update"
	instanceRunning = "RUNNING"
	instanceStopped = "TERMINATED"

	// instancePatience is how long a machine is kept down for one call that keeps failing.
	instancePatience = 2 * time.Minute
)

// The calls that only a stopped instance takes, and the fields that lead to them.
var (
	stoppedInstanceVerbs = []string{
		"setMachineType", "setMinCpuPlatform", "setServiceAccount", "setScheduling",
		"updateDisplayDevice", "updateShieldedInstanceConfig", "updateStopped",
	}
	stoppedInstanceFields = []engine.Path{
		"spec.machineType", "spec.minCpuPlatform", "spec.serviceAccount", "spec.scheduling",
		"spec.enableDisplay", "spec.shieldedInstanceConfig", "spec.advancedMachineFeatures",
	}
)

func needsStoppedInstance(path engine.Path) bool {
	return slices.ContainsFunc(stoppedInstanceFields, func(field engine.Path) bool { return field.Covers(path) })
}

// instanceOutage is the note that goes on the object before holdfast stops a
// machine. Nothing else tells that one apart from a machine that its owner stopped.
type instanceOutage struct {
	// Restart is set while the machine has to be started again.
	Restart bool `json:"restart,omitempty"`
	// Trying identifies the call in hand, which was first made at Since.
	Trying engine.Digest `json:"trying,omitempty"`
	Since  time.Time     `json:"since,omitzero"`
	// Failed identifies changes for which the machine was stopped in vain.
	Failed engine.Digest `json:"failed,omitempty"`
}

func readInstanceOutage(r *driver.Resource) (outage instanceOutage, err error) {
	if r.Terms.Note != "" && json.Unmarshal([]byte(r.Terms.Note), &outage) != nil {
		err = driver.Invalid("annotation holdfast.dev/underway is damaged; remove it, and start the instance if it should run")
	}
	return outage, err
}

func (o instanceOutage) note() string {
	if !o.Restart && o.Failed == "" {
		return ""
	}
	text, _ := json.Marshal(o) // strings and a time
	return string(text)
}

func isInstanceWantedDown(r *driver.Resource) bool {
	return r.Want["status"] == instanceStopped && !r.Ignores("spec.desiredStatus")
}

// planInstancePower puts a stop before the calls that need one, and a start after
// them. Either is an update that carries no change.
func planInstancePower(r *driver.Resource, plan *engine.Plan) error {
	outage, err := readInstanceOutage(r)
	if err != nil {
		return err
	}
	needStop := slices.DeleteFunc(slices.Clone(plan.Changes), func(c engine.Change) bool { return !needsStoppedInstance(c.Path) })
	if outage.Failed != engine.DigestOf(needStop) {
		outage.Failed = ""
	}
	staysDown := isInstanceWantedDown(r)
	refused := slices.ContainsFunc(plan.Changes, func(c engine.Change) bool { return c.Immutable })
	outage.Restart = outage.Restart && !staysDown

	switch r.Live["status"] {
	case instanceRunning:
		due := !refused && slices.ContainsFunc(plan.Next, needsStoppedInstance)
		stops := due && (staysDown || r.Directive(allowStopping) && outage.Failed == "")
		if stops {
			plan.Next = nil
		}
		outage = instanceOutage{Restart: stops && !staysDown, Failed: outage.Failed}
	case instanceStopped:
		if !outage.Restart {
			break
		}
		if call := engine.DigestOf(plan.Next, needStop); call != outage.Trying {
			outage.Trying, outage.Since = call, time.Now().UTC()
		} else if len(needStop) > 0 && time.Since(outage.Since) > instancePatience {
			outage.Failed = engine.DigestOf(needStop)
		}
		if len(needStop) == 0 || outage.Failed != "" || refused {
			// Nothing that is refused may keep the machine down.
			plan.Changes = slices.DeleteFunc(plan.Changes, func(c engine.Change) bool { return c.Immutable })
			plan.Action, plan.Next = engine.Update, nil
		}
	}
	plan.Note = outage.note()
	return nil
}

// switchInstancePower carries out desiredStatus, or else the stop or start that planInstancePower asked for.
func switchInstancePower(ctx context.Context, r *driver.Resource) (driver.Result, error) {
	status, keys := r.Live["status"], instanceDiskKeys(r)
	switch {
	case status == instanceRunning || isInstanceWantedDown(r):
		return r.Call(ctx, driver.Call{Method: "stop"})
	case status == "SUSPENDED":
		return r.Call(ctx, driver.Call{Method: "resume"})
	case len(keys) > 0:
		return r.Call(ctx, driver.Call{Method: "startWithEncryptionKey", Body: driver.JSON{"disks": keys}})
	}
	return r.Call(ctx, driver.Call{Method: "start"})
}

// withStoppedInstance makes the verbs that need a stopped instance say why it has not been stopped.
func withStoppedInstance(verbs map[string]driver.Write) map[string]driver.Write {
	for _, verb := range stoppedInstanceVerbs {
		write := verbs[verb]
		verbs[verb] = func(ctx context.Context, r *driver.Resource) (driver.Result, error) {
			switch {
			case r.Live["status"] != instanceStopped:
				return driver.Result{}, whyInstanceIsUp(r)
			case write != nil:
				return write(ctx, r)
			}
			return r.Update(ctx)
		}
	}
	return verbs
}

func whyInstanceIsUp(r *driver.Resource) error {
	field := r.Changes[0].Path
	switch {
	case r.Live["status"] != instanceRunning:
		return driver.Invalid("%s: changes only while the instance is stopped, and it is %s", field, r.Live["status"])
	case r.Directive(allowStopping):
		return driver.Invalid("%s: the instance was stopped for this change, which failed as an earlier Event tells, and has been started again; "+
			"edit the spec, or remove the annotation holdfast.dev/underway to try once more", field)
	}
	return driver.Invalid("%s: changes only while the instance is stopped; the annotation cnrm.cloud.google.com/%s: \"true\" allows that", field, allowStopping)
}
