package container

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/holdfast-gcp/holdfast/adapters/driver"
)

// defaultExclusionScope is the enum's zero, which answers leave out.
const defaultExclusionScope = "NO_UPGRADES"

var maintenancePolicy = driver.Fields{
	"dailyMaintenanceWindow":           {Excludes: "recurringWindow recurringMaintenanceWindow"},
	"dailyMaintenanceWindow.startTime": {Same: func(a, b string) bool { return strings.TrimPrefix(a, "0") == strings.TrimPrefix(b, "0") }},
	"dailyMaintenanceWindow.duration":  {Inert: driver.ReportedOnly},

	"recurringWindow":           {Excludes: "dailyMaintenanceWindow recurringMaintenanceWindow"},
	"recurringWindow.startTime": {To: "window.startTime"},
	"recurringWindow.endTime":   {To: "window.endTime"},
	// GKE may spell out a daily rule.
	"recurringWindow.recurrence": {Same: driver.Synonyms("FREQ=DAILY FREQ=WEEKLY;BYDAY=MO,TU,WE,TH,FR,SA,SU")},

	"maintenanceExclusion":                        {To: "maintenanceExclusions", Type: driver.List, Convert: &exclusionsByName},
	"maintenanceExclusion.exclusionName":          {Required: true},
	"maintenanceExclusion.startTime":              {Required: true},
	"maintenanceExclusion.endTime":                {Required: true},
	"maintenanceExclusion.exclusionOptions.scope": {},
}

var exclusionsByName = driver.Conversion{
	Encode: func(list any) (any, error) {
		byName := driver.JSON{}
		for _, item := range list.([]any) {
			exclusion := item.(driver.JSON)
			name := driver.Text(exclusion, "exclusionName")
			if byName[name] != nil {
				return nil, fmt.Errorf("two exclusions are named %q", name)
			}
			byName[name] = driver.JSON{
				"startTime": exclusion["startTime"], "endTime": exclusion["endTime"],
				"maintenanceExclusionOptions": driver.JSON{"scope": cmp.Or(driver.Text(exclusion, "exclusionOptions.scope"), defaultExclusionScope)},
			}
		}
		return byName, nil
	},
	Decode: func(live any) any {
		byName, list := live.(driver.JSON), []any{}
		for _, name := range slices.Sorted(maps.Keys(byName)) {
			window := byName[name].(driver.JSON)
			list = append(list, driver.JSON{
				"exclusionName": name, "startTime": window["startTime"], "endTime": window["endTime"],
				"exclusionOptions": window["maintenanceExclusionOptions"],
			})
		}
		return list
	},
}

func spellOutExclusionScopes(live driver.JSON) {
	const scope = "maintenanceExclusionOptions.scope"
	for _, exclusion := range driver.Block(live, "maintenancePolicy.window.maintenanceExclusions") {
		window := exclusion.(driver.JSON)
		driver.Put(window, scope, cmp.Or(driver.Text(window, scope), defaultExclusionScope))
	}
}
