package services

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/holdfast-gcp/holdfast/sandbox/internal/sim"
)

const runLatest = "TRAFFIC_TARGET_ALLOCATION_TYPE_LATEST"

func init() {
	sim.Register(sim.Collection{
		API: "run/v2", Name: "projects.locations.services",
		Asset: "run.googleapis.com/Service", AssetLacks: []string{"template", "traffic"},
		IDPattern:    `[a-z]([-a-z0-9]{0,47}[a-z0-9])?`,
		MaskOptional: true,
		Required:     []string{"template.containers"},
		Defaults: sim.Object{
			"ingress": "INGRESS_TRAFFIC_ALL", "template.timeout": "300s", "template.maxInstanceRequestConcurrency": 80,
			"template.scaling.maxInstanceCount": 100,
			"traffic":                           []any{sim.Object{"type": runLatest, "percent": 100}},
		},
		Prepare: prepareRunService,
	})
	sim.Register(sim.Collection{
		API: "run/v2", Name: "projects.locations.jobs",
		Asset: "run.googleapis.com/Job", AssetLacks: []string{"template"},
		IDPattern: `[a-z]([-a-z0-9]{0,61}[a-z0-9])?`,
		Required:  []string{"template.template.containers"},
		KeepZero:  []string{"template.template.maxRetries"},
		Defaults: sim.Object{
			"template.taskCount": 1, "template.template.maxRetries": 3, "template.template.timeout": "600s",
			"template.template.executionEnvironment": "EXECUTION_ENVIRONMENT_GEN2",
		},
		Prepare: func(c *sim.Call, old, next *sim.Resource) error {
			return prepareRunTemplate(c, old, next, next.Data.Obj("template.template"))
		},
		Verbs: map[string]sim.Handler{"patch": replaceRunJob},
	})
}

// replaceRunJob is a patch that takes no mask, and replaces the job.
func replaceRunJob(c *sim.Call) (sim.Object, error) {
	c.Query.Set("updateMask", "labels,annotations,client,clientVersion,launchStage,binaryAuthorization,template")
	return sim.Patch(c)
}

// prepareRunTemplate completes a revision or a task, and gives the verdict on it.
// Every image can be pulled but those tagged "missing", and every container
// starts but those tagged "hanging", whose rollout never ends.
func prepareRunTemplate(c *sim.Call, old, next *sim.Resource, template sim.Object) error {
	data, generation := next.Data, int64(1)
	if old != nil {
		generation += old.Data.Int("generation")
	}
	data["generation"], data["observedGeneration"] = fmt.Sprint(generation), fmt.Sprint(generation)
	data["launchStage"] = "GA" // the stage of the features in use, whatever was allowed
	data.Default("creator", c.Account)
	data["lastModifier"] = c.Account
	template.Default("serviceAccount", c.ProjectNumber(next.Project)+"-compute@developer.gserviceaccount.com")
	if template.Has("vpcAccess.connector") && template.Has("vpcAccess.networkInterfaces") {
		return sim.Invalid("vpcAccess: a connector and network interfaces cannot both be given.")
	}

	verdict := sim.Object{"type": "Ready", "state": "CONDITION_SUCCEEDED", "lastTransitionTime": sim.Now()}
	for _, container := range template.Objects("containers") {
		if err := completeRunContainer(template, container); err != nil {
			return err
		}
		if image := container.Str("image"); strings.HasSuffix(image, ":missing") {
			verdict.Merge(sim.Object{"state": "CONDITION_FAILED", "reason": "CONTAINER_MISSING", "message": "Image '" + image + "' not found."})
		} else if strings.HasSuffix(image, ":hanging") {
			verdict["state"] = "CONDITION_RECONCILING"
		}
	}
	data.Set("terminalCondition", verdict)
	data["reconciling"] = verdict["state"] == "CONDITION_RECONCILING"
	return nil
}

func completeRunContainer(template, container sim.Object) error {
	if !container.Has("image") {
		return sim.Invalid("template.containers.image: is required.")
	}
	for _, mount := range container.Objects("volumeMounts") {
		if !slices.ContainsFunc(template.Objects("volumes"), func(volume sim.Object) bool { return volume.Str("name") == mount.Str("name") }) {
			return sim.Invalid("template.containers.volumeMounts: there is no volume '%s'.", mount.Str("name"))
		}
	}
	container.Default("resources.limits.cpu", "1000m")
	container.Default("resources.limits.memory", "512Mi")
	container.Default("ports?.name", "http1")
	for _, probe := range []string{"startupProbe?.", "livenessProbe?."} {
		for field, value := range (sim.Object{
			"failureThreshold": 3, "periodSeconds": 10, "timeoutSeconds": 1, "httpGet?.path": "/", "httpGet?.port": 8080, "tcpSocket?.port": 8080,
		}) {
			container.Default(probe+field, value)
		}
	}
	return nil
}

func prepareRunService(c *sim.Call, old, next *sim.Resource) error {
	data, template := next.Data, next.Data.Obj("template")
	containers := template.Objects("containers")
	for _, container := range containers {
		container.Default("resources", sim.Object{"cpuIdle": true})
	}
	if len(containers) == 1 {
		containers[0].Default("ports", []any{sim.Object{"containerPort": 8080}})
		containers[0].Default("startupProbe", sim.Object{"timeoutSeconds": 240, "periodSeconds": 240, "failureThreshold": 1, "tcpSocket": sim.Object{}})
	}
	if err := prepareRunTemplate(c, old, next, template); err != nil {
		return err
	}

	if old == nil || !sim.Equal(old.Data["template"], template) {
		revision := fmt.Sprintf("%s-%05d-sim", next.ID(), data.Int("generation"))
		if template.Has("revision") {
			revision = template.Str("revision")
		}
		if revision == path.Base(data.Str("latestCreatedRevision")) {
			return sim.Exists("Revision named '%s' with different configuration already exists.", revision)
		}
		data["latestCreatedRevision"] = next.Name + "/revisions/" + revision
	}
	if data.Str("terminalCondition.state") == "CONDITION_SUCCEEDED" {
		data["latestReadyRevision"] = data["latestCreatedRevision"]
		data["uri"] = fmt.Sprintf("https://%s-%s.%s.run.app", next.ID(), c.ProjectNumber(next.Project), path.Base(next.Parent()))
	}
	var percent int64
	for _, target := range data.Objects("traffic") {
		percent += target.Int("percent")
	}
	if percent != 100 {
		return sim.Invalid("service.traffic: the percentages add up to %d, and not to 100.", percent)
	}
	data.Set("trafficStatuses", data["traffic"])
	return nil
}
