package logging

import "github.com/holdfast-gcp/holdfast/adapters/driver"

var exclusion = driver.Kind{
	Name:    "LoggingLogExclusion",
	Forms:   underAnyParent("exclusions", "exclusions/{id}", ""),
	Plain:   "description disabled",
	Fields:  withParentRefs(driver.Fields{"filter": {Required: true, Same: sameFilter}}),
	Outputs: "createTime updateTime",
}
