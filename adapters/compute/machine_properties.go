package compute

import (
	"errors"
	"slices"
	"strings"

	"github.com/holdfast-gcp/holdfast/adapters/driver"
)

// machineProperties are the fields that an instance and a template share, as an instance has them.
var machineProperties = driver.Fields{
	driver.Labels:    {To: "labels", UpdatedBy: "setLabels"},
	"tags":           {To: "tags.items", Set: true, UpdatedBy: "setTags"},
	"canIpForward":   {UpdatedBy: "update"},
	"machineType":    {Same: driver.SameID, UpdatedBy: "setMachineType"},
	"minCpuPlatform": {Absent: "Automatic", Same: driver.Synonyms("automatic"), UpdatedBy: "setMinCpuPlatform"},

	"metadata":              {To: "metadata.items", KeyedBy: "key", UpdatedBy: "setMetadata"},
	"metadata.key":          {Required: true},
	"metadata.value":        {Required: true},
	"metadataStartupScript": {Local: true, Immutable: true},

	"advancedMachineFeatures":    {Only: "enableNestedVirtualization threadsPerCore visibleCoreCount", UpdatedBy: "updateStopped"},
	"shieldedInstanceConfig":     {UpdatedBy: "updateShieldedInstanceConfig"},
	"confidentialInstanceConfig": {Immutable: true},
	"networkPerformanceConfig":   {Immutable: true},

	"guestAccelerator":       {To: "guestAccelerators", Set: true, Immutable: true},
	"guestAccelerator.count": {To: "acceleratorCount", Required: true},
	"guestAccelerator.type":  {To: "acceleratorType", Required: true, Same: driver.SameID},

	"reservationAffinity":                     {Immutable: true},
	"reservationAffinity.type":                {To: "consumeReservationType", Required: true},
	"reservationAffinity.specificReservation": {To: ".", Only: "key values"},

	"scheduling": {
		Only:      "automaticRestart instanceTerminationAction localSsdRecoveryTimeout maintenanceInterval maxRunDuration minNodeCpus onHostMaintenance",
		UpdatedBy: "setScheduling",
	},
	"scheduling.preemptible":          {Immutable: true},
	"scheduling.provisioningModel":    {Immutable: true, Absent: "STANDARD"},
	"scheduling.maxRunDuration":       {Immutable: true},
	"scheduling.nodeAffinities":       {Type: driver.List, Set: true, Convert: &nodeAffinityValues},
	"scheduling.nodeAffinities.value": {Type: driver.Anything},

	"serviceAccount":                   {To: "serviceAccounts", Type: driver.Object, UpdatedBy: "setServiceAccount"},
	"serviceAccount.scopes":            {Required: true, Set: true, Convert: driver.Scopes},
	"serviceAccount.serviceAccountRef": {To: "email", Ref: "IAMServiceAccount", As: "{email}", Keywords: "default", Computed: true, Same: isDefaultAccount},

	"networkInterface":                          {To: "networkInterfaces", Only: "stackType", UpdatedBy: "interfaces"},
	"networkInterface.name":                     {Inert: driver.ReportedOnly},
	"networkInterface.ipv6AccessType":           {Inert: driver.ReportedOnly},
	"networkInterface.networkRef":               {To: "network", Ref: "ComputeNetwork", Computed: true},
	"networkInterface.subnetworkRef":            {To: "subnetwork", Ref: "ComputeSubnetwork", Computed: true},
	"networkInterface.subnetworkProject":        {Local: true},
	"networkInterface.networkIp":                {To: "networkIP", Computed: true},
	"networkInterface.nicType":                  {Computed: true},
	"networkInterface.queueCount":               {Computed: true},
	"networkInterface.stackType":                {Computed: true},
	"networkInterface.ipv6Address":              {Computed: true, Same: driver.SameRange},
	"networkInterface.internalIpv6PrefixLength": {Computed: true},

	"networkInterface.aliasIpRange":             {To: "aliasIpRanges", Set: true, Only: "subnetworkRangeName"},
	"networkInterface.aliasIpRange.ipCidrRange": {Required: true, Same: sameAliasRange},

	"networkInterface.accessConfig":             {To: "accessConfigs", Only: "publicPtrDomainName", Implies: driver.JSON{"type": "ONE_TO_ONE_NAT"}},
	"networkInterface.accessConfig.natIpRef":    {To: "natIP", Ref: "ComputeAddress", As: "{status.observedState.address}", Computed: true},
	"networkInterface.accessConfig.networkTier": {Computed: true},

	"networkInterface.ipv6AccessConfig":                          {To: "ipv6AccessConfigs", Only: "publicPtrDomainName", Implies: driver.JSON{"type": "DIRECT_IPV6"}, Computed: true},
	"networkInterface.ipv6AccessConfig.name":                     {Computed: true},
	"networkInterface.ipv6AccessConfig.networkTier":              {Required: true},
	"networkInterface.ipv6AccessConfig.externalIpv6":             {Computed: true, Same: driver.SameRange},
	"networkInterface.ipv6AccessConfig.externalIpv6PrefixLength": {Type: driver.String, Computed: true},
}

// nodeAffinityValues takes each affinity out of the "value" that a manifest wraps it in.
var nodeAffinityValues = driver.Conversion{
	Encode: func(value any) (any, error) {
		affinities := []any{}
		for _, item := range driver.Items(driver.JSON{"list": value}, "list") {
			affinity, isObject := item["value"].(driver.JSON)
			if !isObject {
				return nil, errors.New("each item needs a value with key, operator and values")
			}
			affinities = append(affinities, affinity)
		}
		return affinities, nil
	},
	Decode: func(value any) any {
		affinities, _ := value.([]any)
		items := make([]any, len(affinities))
		for i, affinity := range affinities {
			items[i] = driver.JSON{"value": affinity}
		}
		return items
	},
}

func isDefaultAccount(want, live string) bool {
	return want == "default" && strings.HasSuffix(live, "-compute@developer.gserviceaccount.com")
}

// sameAliasRange lets a bare netmask, such as "/24", stand for the range that the server picked.
func sameAliasRange(want, live string) bool {
	return driver.SameRange(want, live) || strings.HasPrefix(want, "/") && strings.HasSuffix(live, want)
}

const startupKey = "startup-script"

// prepareMachine completes the shared fields, which are in properties.
func prepareMachine(r *driver.Resource, properties driver.JSON) error {
	if script := driver.Text(r.Local, "metadataStartupScript"); script != "" {
		if slices.ContainsFunc(driver.Items(properties, "metadata.items"), isStartupScript) {
			return driver.Invalid("spec.metadataStartupScript: cannot be set together with the metadata key %s", startupKey)
		}
		items := driver.Elements(properties, "metadata.items")
		driver.Put(properties, "metadata.items", append(items, driver.JSON{"key": startupKey, "value": script}))
	}
	if accounts := driver.Items(properties, "serviceAccounts"); len(accounts) == 1 && len(accounts[0]) == 0 {
		properties["serviceAccounts"] = []any{}
	}
	if accelerators, given := properties["guestAccelerators"].([]any); given {
		properties["guestAccelerators"] = slices.DeleteFunc(accelerators, func(item any) bool {
			return driver.Text(item.(driver.JSON), "acceleratorCount") == "0"
		})
	}

	written := driver.Items(r.Object.Spec, "networkInterface")
	for i, nic := range driver.Items(properties, "networkInterfaces") {
		// A subnetwork that is not given with its project is in subnetworkProject.
		project, external := driver.Text(written[i], "subnetworkProject"), driver.Text(written[i], "subnetworkRef.external")
		if _, inProject, linked := strings.Cut(driver.Text(nic, "subnetwork"), "/regions/"); linked && project != "" && external != "" && !strings.Contains(external, "projects/") {
			nic["subnetwork"] = "projects/" + project + "/regions/" + inProject
		}
		for _, access := range driver.Items(nic, "accessConfigs") {
			if driver.Text(access, "publicPtrDomainName") != "" {
				access["setPublicPtr"] = true
			}
		}
	}
	return nil
}

func isStartupScript(item driver.JSON) bool { return item["key"] == startupKey }

// keepMachineMetadata makes a startup script, given without metadata, leave the other entries alone.
func keepMachineMetadata(r *driver.Resource, path string) {
	items, scripted := driver.Get(r.Want, path).([]any)
	if !scripted || r.Object.Spec["metadata"] != nil {
		return
	}
	for _, item := range slices.DeleteFunc(driver.Items(r.Live, path), isStartupScript) {
		items = append(items, item)
	}
	driver.Put(r.Want, path, items)
}

// nameDefaultAccount says in a request what scopes without an account mean.
func nameDefaultAccount(properties driver.JSON) {
	for _, account := range driver.Items(properties, "serviceAccounts") {
		driver.PutDefault(account, "email", "default")
	}
}
