package driver

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/holdfast-gcp/holdfast/engine"
	"github.com/holdfast-gcp/holdfast/internal/gcp"
)

// Catalog is a set of kinds that may refer to each other.
type Catalog struct {
	kinds map[string]*kind
	// sorted is by name.
	sorted []*kind
}

// kind is a declaration with what has been worked out from it.
type kind struct {
	Kind
	catalog *Catalog
	forms   []*form
	// model is compiled on first use, so a kind without objects costs nothing.
	model func() (*model, error)
}

// NewCatalog collects declarations. No name may come twice, except that a full
// declaration replaces a ReferenceOnly one that came before it.
func NewCatalog(declarations ...Kind) (*Catalog, error) {
	c := &Catalog{kinds: map[string]*kind{}}
	for _, declared := range declarations {
		if earlier := c.kinds[declared.Name]; earlier != nil && (!earlier.ReferenceOnly || declared.ReferenceOnly) {
			return nil, fmt.Errorf("kind %s is declared twice", declared.Name)
		}
		k := &kind{Kind: declared, catalog: c}
		k.forms = formsOf(k)
		k.model = sync.OnceValues(k.compile)
		c.kinds[k.Name] = k
	}
	c.sorted = slices.SortedFunc(maps.Values(c.kinds), func(a, b *kind) int { return cmp.Compare(a.Name, b.Name) })
	return c, nil
}

// Check compiles every declaration against the API tables, and returns all faults.
func (c *Catalog) Check() error {
	var faults []error
	for _, k := range c.reconciled() {
		_, err := k.model()
		faults = append(faults, err)
	}
	return errors.Join(faults...)
}

func (c *Catalog) reconciled() []*kind {
	return slices.DeleteFunc(slices.Clone(c.sorted), func(k *kind) bool { return k.ReferenceOnly })
}

// Kinds lists the kinds that are reconciled, once for each version served.
func (c *Catalog) Kinds() []engine.Kind { return kubernetesKinds(c.reconciled()) }

// Referable lists the kinds whose objects can be referred to, reconciled or not.
func (c *Catalog) Referable() []engine.Kind { return kubernetesKinds(c.sorted) }

func kubernetesKinds(kinds []*kind) (list []engine.Kind) {
	for _, k := range kinds {
		if k.Group != "" {
			list = append(list, k.kubernetes())
		}
		if k.Alpha {
			alpha := k.kubernetes()
			alpha.Version = "v1alpha1"
			list = append(list, alpha)
		}
	}
	return list
}

func (k *kind) kubernetes() engine.Kind {
	plural := strings.ToLower(k.Name)
	switch {
	case strings.HasSuffix(plural, "y") && !strings.HasSuffix(plural, "ay") && !strings.HasSuffix(plural, "ey"):
		plural = plural[:len(plural)-1] + "ies"
	case strings.HasSuffix(plural, "s") || strings.HasSuffix(plural, "x"):
		plural += "es"
	default:
		plural += "s"
	}
	return engine.Kind{Group: k.Group + ".cnrm.cloud.google.com", Version: "v1beta1", Name: k.Name, Plural: plural}
}

// AssetTypes lists the Cloud Asset types that feeds must carry: those of the
// named kinds, or with no names, of all kinds and all policy targets.
func (c *Catalog) AssetTypes(names ...string) []string {
	return c.collect(names, func(f *form) string { return f.Asset })
}

// Services lists the hosts of the kinds' APIs and aliases, as audit logs name them.
func (c *Catalog) Services() []string {
	services := c.collect(nil, func(f *form) string { return f.host })
	for _, k := range c.sorted {
		for _, alias := range k.Aliases {
			host, _, _ := strings.Cut(strings.TrimPrefix(alias, "//"), "/")
			services = append(services, host)
		}
	}
	slices.Sort(services)
	return slices.Compact(services)
}

func (c *Catalog) collect(names []string, fact func(*form) string) (facts []string) {
	for _, k := range c.sorted {
		for _, f := range k.forms {
			if fact(f) != "" && (names == nil || slices.Contains(names, k.Name)) {
				facts = append(facts, fact(f))
			}
		}
	}
	slices.Sort(facts)
	return slices.Compact(facts)
}

// Cloud is a connection to Google Cloud's APIs.
type Cloud = *gcp.Clients

// Connect returns a Cloud on Application Default Credentials, or with an
// endpoint, one that sends every call there without them.
func Connect(endpoint string) (Cloud, error) { return gcp.NewClients(gcp.Config{Endpoint: endpoint}) }

// Adapters returns an adapter for each kind that is reconciled.
func (c *Catalog) Adapters(cloud Cloud) (adapters []engine.Adapter) {
	for _, k := range c.reconciled() {
		adapters = append(adapters, &adapter{k, cloud})
	}
	return adapters
}

// InGroup returns the kinds with their Group set, for a service's list of them.
func InGroup(group string, kinds ...Kind) []Kind {
	for i := range kinds {
		kinds[i].Group = group
	}
	return kinds
}
