package feeds

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// Wiring describes the feeds of one scope.
type Wiring struct {
	// Scope is what is watched: "projects/P", "folders/N" or "organizations/N".
	Scope string
	// Project hosts the topic and the subscription. It defaults to a project scope.
	Project string
	// Name is that of the topic, the subscription and the sink, and starts those
	// of the two asset feeds. It defaults to "holdfast".
	Name string

	// AssetTypes are those that the asset feeds tell of.
	AssetTypes []string
	// Services are those whose audit entries the sink exports, as in "pubsub" or
	// "pubsub.googleapis.com". They default to the services of AssetTypes.
	Services []string
	// Subscriber, if set, is a member to grant roles/pubsub.subscriber, as in
	// "serviceAccount:holdfast@p.iam.gserviceaccount.com".
	Subscriber string

	// Endpoint, if set, receives every call, and no credentials are looked up.
	Endpoint string
	// DryRun makes Setup report what it would do, and write nothing.
	DryRun bool
}

const (
	defaultName  = "holdfast"
	googleDomain = ".googleapis.com"
)

var (
	projectID   = regexp.MustCompile(`^[a-z0-9][a-z0-9.:-]*$`)
	scopeName   = regexp.MustCompile(`^(?:projects/([a-z0-9][a-z0-9.:-]*)|folders/\d+|organizations/\d+)$`)
	wiringName  = regexp.MustCompile(`^[a-z][a-z0-9-]{2,49}$`)
	serviceName = regexp.MustCompile(`^[a-z][a-z0-9.-]*$`)
	memberName  = regexp.MustCompile(`^(?:(?:serviceAccount|user|group):\S+|principal(?:Set)?://\S+)$`)
)

// complete checks the wiring and fills in its defaults.
func (w Wiring) complete() (Wiring, error) {
	scope := scopeName.FindStringSubmatch(w.Scope)
	if scope == nil {
		return w, fmt.Errorf("the scope %q is not projects/ID, folders/NUMBER or organizations/NUMBER", w.Scope)
	}
	w.Project, w.Name = cmp.Or(w.Project, scope[1]), cmp.Or(w.Name, defaultName)
	switch {
	case w.Project == "":
		return w, fmt.Errorf("the scope %s needs a project to host the topic", w.Scope)
	case !projectID.MatchString(w.Project):
		return w, fmt.Errorf("%q is not the id of a project", w.Project)
	case !wiringName.MatchString(w.Name) || strings.HasPrefix(w.Name, "goog"):
		return w, fmt.Errorf(`the name %q is not 3 to 50 lower-case letters, digits and hyphens that start with a letter and not with "goog"`, w.Name)
	case w.Subscriber != "" && !memberName.MatchString(w.Subscriber):
		return w, fmt.Errorf("the subscriber %q is not a member such as serviceAccount:EMAIL", w.Subscriber)
	case len(w.AssetTypes) == 0:
		return w, errors.New("the feeds need at least one asset type")
	}
	w.AssetTypes = sortedSet(w.AssetTypes)

	services := slices.Clone(w.Services)
	if len(services) == 0 {
		for _, assetType := range w.AssetTypes {
			service, _, _ := strings.Cut(assetType, "/")
			services = append(services, service)
		}
	}
	for i, service := range services {
		if !serviceName.MatchString(service) {
			return w, fmt.Errorf("%q is not the name of a service", service)
		}
		services[i] = auditedAs(service)
	}
	w.Services = sortedSet(services)
	return w, nil
}

// auditedAs returns the name that a service has in audit entries.
func auditedAs(service string) string {
	service = strings.TrimSuffix(service, googleDomain)
	if service == "sqladmin" {
		service = "cloudsql"
	}
	return service + googleDomain
}

func sortedSet(items []string) []string { return slices.Compact(slices.Sorted(slices.Values(items))) }

func (w Wiring) topic() string        { return "projects/" + w.Project + "/topics/" + w.Name }
func (w Wiring) subscription() string { return "projects/" + w.Project + "/subscriptions/" + w.Name }
func (w Wiring) sink() string         { return w.Scope + "/sinks/" + w.Name }

// setupCommand is the command line that sets this wiring up.
func (w Wiring) setupCommand() string {
	command := "holdfast feeds setup --scope " + w.Scope
	if w.Scope != "projects/"+w.Project {
		command += " --project " + w.Project
	}
	if w.Name != defaultName {
		command += " --name " + w.Name
	}
	if w.Subscriber != "" {
		command += " --subscriber '" + w.Subscriber + "'"
	}
	return command
}
