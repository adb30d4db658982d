package services

import (
	"strings"

	"github.com/holdfast-gcp/holdfast/sandbox/internal/sim"
)

func init() {
	registerBothScopes("regionHealthChecks", sim.Collection{
		API: "compute/v1", Name: "healthChecks", Asset: "compute.googleapis.com/HealthCheck",
		Required: []string{"type"},
		Defaults: sim.Object{"checkIntervalSec": 5, "timeoutSec": 5, "healthyThreshold": 2, "unhealthyThreshold": 2},
		Prepare:  prepareHealthCheck,
	})
}

// registerBothScopes registers a global compute collection and its regional twin.
func registerBothScopes(regional string, collection sim.Collection) {
	sim.Register(collection)
	collection.Name = regional
	sim.Register(collection)
}

func isRegionalName(name string) bool { return strings.Contains(name, "/regions/") }

func prepareHealthCheck(_ *sim.Call, _, next *sim.Resource) error {
	data := next.Data
	if data.Int("timeoutSec") > data.Int("checkIntervalSec") {
		return sim.Invalid("Invalid value for field 'resource.timeoutSec': it must not be greater than checkIntervalSec.")
	}
	if regions := len(data.List("sourceRegions")); regions != 0 && (regions != 3 || isRegionalName(next.Name)) {
		return sim.Invalid("Invalid value for field 'resource.sourceRegions': a global health check takes exactly three.")
	}
	ports := map[string]int{"grpc": 0, "http": 80, "http2": 443, "https": 443, "ssl": 443, "tcp": 80}
	protocol := strings.ToLower(data.Str("type"))
	for other := range ports {
		if data.Has(other+"HealthCheck") != (other == protocol) {
			return sim.Invalid("Exactly one health check configuration must be specified, and it must match the type %s.", data.Str("type"))
		}
	}
	probe := data.Obj(protocol + "HealthCheck")
	switch {
	case probe == nil:
		return sim.Invalid("Invalid value for field 'resource.type': '%s'.", data.Str("type"))
	case probe.Str("portSpecification") == "USE_SERVING_PORT":
		if probe.Has("port") || probe.Has("portName") {
			return sim.Invalid("Neither port nor portName can be specified with USE_SERVING_PORT.")
		}
	case !probe.Has("portName") && ports[protocol] != 0:
		probe.Default("port", ports[protocol])
	}
	if protocol != "grpc" {
		probe.Default("proxyHeader", "NONE")
	}
	if strings.HasPrefix(protocol, "http") {
		probe.Default("requestPath", "/")
	}
	return nil
}
