// Package monitoring declares the kinds of monitoring.cnrm.cloud.google.com.
package monitoring

import "github.com/holdfast-gcp/holdfast/adapters/driver"

// Kinds returns the declarations.
func Kinds() []driver.Kind {
	return driver.InGroup("monitoring", alertPolicy, dashboard, monitoredProject, notificationChannel, service, serviceLevelObjective, uptimeCheck)
}

// alerting is what writes to policies, channels and uptime checks are serialised
// on: the API aborts concurrent ones within a project. It is not the project's
// own name, which audit entries carry, or each of those would wake every object.
const alerting = "//monitoring.googleapis.com/projects/{project}/alerting"

// aggregation is how policies and charts reduce time series. Responses leave out its zeros.
var aggregation = driver.Fields{
	"perSeriesAligner":   zeroIs("ALIGN_NONE"),
	"crossSeriesReducer": zeroIs("REDUCE_NONE"),
}

// zeroIs declares a field for which the value means the same as none, in a spec or a response.
func zeroIs(value string) driver.Field { return driver.Field{Default: value, Absent: value} }

// isManaged reports whether a resource carries the label that every create sends.
func isManaged(listed driver.JSON) bool {
	return driver.Text(listed, "userLabels."+driver.ManagedLabel) == "true"
}
