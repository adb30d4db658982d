package monitoring

import (
	"context"

	"github.com/holdfast-gcp/holdfast/adapters/driver"
)

var dashboard = driver.Kind{
	Name:     "MonitoringDashboard",
	API:      "monitoring/v1 projects.dashboards",
	Path:     "projects/{project}/dashboards/{id}",
	Asset:    "monitoring.googleapis.com/Dashboard",
	Identity: map[string]string{"name": "{name}"},
	Fields: driver.Join(driver.Fields{
		"projectRef":   driver.ProjectRef,
		"displayName":  {Required: true},
		"columnLayout": {Presence: true, Excludes: "gridLayout mosaicLayout rowLayout"},
		"gridLayout":   {Presence: true, Excludes: "columnLayout mosaicLayout rowLayout"},
		"mosaicLayout": {Presence: true, Excludes: "columnLayout gridLayout rowLayout"},
		"rowLayout":    {Presence: true, Excludes: "columnLayout gridLayout mosaicLayout"},

		"dashboardFilters.valueType": {Default: "STRING"},
	}, widget.Under("columnLayout.columns.widgets", "gridLayout.widgets", "mosaicLayout.tiles.widget", "rowLayout.rows.widgets")),
	Outputs: "etag",
	Hooks:   driver.Hooks{Create: createDashboard, Verbs: map[string]driver.Write{"": replaceDashboard}},
}

// A widget is of the type whose block it has, even if that is empty.
var widget = driver.Join(driver.Fields{
	"blank":               {Presence: true},
	"collapsibleGroup":    {Presence: true},
	"errorReportingPanel": {Presence: true},
	"incidentList":        {Presence: true},
	"logsPanel":           {Presence: true},
	"sectionHeader":       {Presence: true},
	"singleViewGroup":     {Presence: true},
	"text":                {Presence: true},
	"scorecard.blankView": {Presence: true},
	"scorecard.gaugeView": {Presence: true},

	"alertChart.alertPolicyRef":       {To: "name", Ref: "MonitoringAlertPolicy", Required: true},
	"incidentList.policyRefs":         {To: "policyNames", Ref: "MonitoringAlertPolicy", As: "alertPolicies/{id}"},
	"errorReportingPanel.projectRefs": {To: "projectNames", Ref: "Project"},
	"logsPanel.resourceNames":         {Ref: "Project"},

	"text.format":                   {Default: "MARKDOWN"},
	"xyChart.dataSets.plotType":     {Default: "LINE"},
	"xyChart.dataSets.targetAxis":   {Default: "Y1"},
	"xyChart.thresholds.targetAxis": {Default: "Y1"},
	"xyChart.timeshiftDuration":     zeroIs("0s"),
},
	driver.Fields{"scale": {Default: "LINEAR"}}.Under("xyChart.xAxis", "xyChart.yAxis", "xyChart.y2Axis"),
	driver.Fields{"minAlignmentPeriod": zeroIs("0s")}.Under("pieChart.dataSets", "scorecard.sparkChartView", "timeSeriesTable.dataSets", "xyChart.dataSets"),
	query.Under("pieChart.dataSets.timeSeriesQuery", "scorecard.timeSeriesQuery", "timeSeriesTable.dataSets.timeSeriesQuery", "xyChart.dataSets.timeSeriesQuery"),
)

var query = aggregation.Under(
	"timeSeriesFilter.aggregation", "timeSeriesFilter.secondaryAggregation", "timeSeriesFilterRatio.secondaryAggregation",
	"timeSeriesFilterRatio.numerator.aggregation", "timeSeriesFilterRatio.denominator.aggregation")

func createDashboard(ctx context.Context, r *driver.Resource) (driver.Result, error) {
	call := r.CreateCall()
	dropZeros(call.Body)
	return r.Call(ctx, call)
}

// replaceDashboard sends the whole dashboard, etag included: this API's patch is no merge.
func replaceDashboard(ctx context.Context, r *driver.Resource) (driver.Result, error) {
	whole := r.Merged()
	whole["name"] = r.Name()
	dropZeros(whole)
	return r.Call(ctx, driver.Call{Method: "patch", Body: whole})
}

// dropZeros spells a dashboard as the API does. It is always written whole, and
// there a false or a 0 is the same as none.
func dropZeros(value any) {
	switch value := value.(type) {
	case []any:
		for _, item := range value {
			dropZeros(item)
		}
	case driver.JSON:
		for name, member := range value {
			if member == false || member == int64(0) {
				delete(value, name)
			}
			dropZeros(member)
		}
	}
}
