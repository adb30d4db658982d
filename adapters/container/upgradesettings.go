package container

import "github.com/holdfast-gcp/holdfast/adapters/driver"

// upgradeSettings are the fields of a pool's upgradeSettings, and of the cluster's default for it.
var upgradeSettings = driver.Fields{
	"blueGreenSettings": {Only: "nodePoolSoakDuration"},
	"blueGreenSettings.standardRolloutPolicy.batchNodeCount":  {Excludes: "batchPercentage"},
	"blueGreenSettings.standardRolloutPolicy.batchPercentage": {Excludes: "batchNodeCount"},
}

// keepOneBatchSize drops the zero with which manifests fill the batch size that they do not use.
func keepOneBatchSize(r *driver.Resource, settings string) {
	for _, size := range []string{"batchNodeCount", "batchPercentage"} {
		if path := settings + ".blueGreenSettings.standardRolloutPolicy." + size; driver.Text(r.Want, path) == "0" {
			r.Unset(path)
		}
	}
}

// forStrategy removes what is left over from the other strategy, which GKE would refuse.
func forStrategy(settings driver.JSON) driver.JSON {
	switch settings["strategy"] {
	case "BLUE_GREEN":
		delete(settings, "maxSurge")
		delete(settings, "maxUnavailable")
	case "SURGE":
		delete(settings, "blueGreenSettings")
	}
	return settings
}
