package sim

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/holdfast-gcp/holdfast/internal/sandboxctl"
)

// faults is the faults in force, and what they have counted.
type faults struct {
	sandboxctl.Faults
	random *rand.Rand
	paths  []*regexp.Regexp // of the rules
	fired  []int
	usage  map[quotaKey]quotaUsage
}

type quotaKey struct {
	quota   int
	project string
}

type quotaUsage struct {
	since time.Time
	calls int
}

func newFaults(config sandboxctl.Faults) (*faults, error) {
	f := &faults{
		Faults: config, random: rand.New(rand.NewPCG(config.Seed, 1)),
		fired: make([]int, len(config.Rules)), usage: map[quotaKey]quotaUsage{},
	}
	for i, rule := range config.Rules {
		path, err := regexp.Compile(rule.Path)
		switch {
		case err != nil:
			return nil, fmt.Errorf("rule %d: path: %w", i, err)
		case !slices.Contains([]sandboxctl.Stage{sandboxctl.Before, sandboxctl.After, sandboxctl.InOperation}, rule.Stage):
			return nil, fmt.Errorf("rule %d: unknown stage %q", i, rule.Stage)
		case rule.Status == 0 && (rule.Stage == sandboxctl.InOperation || !rule.Drop && rule.Delay == 0):
			return nil, fmt.Errorf("rule %d does nothing: give it a status, a drop or a delay", i)
		case rule.Status != 0 && (rule.Status < 400 || rule.Status > 599):
			return nil, fmt.Errorf("rule %d: status %d is not an error", i, rule.Status)
		}
		f.paths = append(f.paths, path)
	}
	return f, nil
}

func (f *faults) chance(probability float64) bool {
	return probability > 0 && f.random.Float64() < probability
}

// isHost reports whether a fault's host, which may be empty or lack the domain, is service's.
func isHost(host, service string) bool {
	return host == "" || strings.TrimSuffix(host, domain) == service
}

func isAccess(access sandboxctl.Access, write bool) bool {
	return access == "" || (access == sandboxctl.Write) == write
}

// strike returns the rule that fires on a call, or the zero rule.
func (f *faults) strike(method string, to address) sandboxctl.Rule {
	write := to.route != nil && to.route.isWrite()
	for i, rule := range f.Rules {
		switch {
		case rule.Method != "" && rule.Method != method, !isHost(rule.Host, to.service), !isAccess(rule.Access, write):
		case !f.paths[i].MatchString(to.path), rule.Times > 0 && f.fired[i] >= rule.Times:
		case rule.Stage == sandboxctl.InOperation && (!write || !to.route.isAsync()):
		case rule.Probability == 0 || f.chance(rule.Probability):
			f.fired[i]++
			return rule
		}
	}
	return sandboxctl.Rule{}
}

// errorOf returns the error that a rule answers with, or nil.
func errorOf(rule sandboxctl.Rule) *Error {
	if rule.Status == 0 {
		return nil
	}
	e := Errorf(rule.Status, "%s", cmp.Or(rule.Message, "Injected fault: "+http.StatusText(rule.Status)))
	if _, isStatus := grpcCodes[rule.Reason]; isStatus {
		e.Status = rule.Reason
		return e
	}
	return e.Because(cmp.Or(rule.Reason, e.Reason))
}

// spendQuota counts the call against the quotas of its API.
func (c *Call) spendQuota() error {
	f := c.cloud.faults
	for i, quota := range f.Quotas {
		if c.outsider || !isHost(quota.Host, c.Service) || !isAccess(quota.Access, c.route.isWrite()) {
			continue
		}
		// With no header, the quota is that of the caller's own project.
		_, home, _ := strings.Cut(strings.TrimSuffix(c.Account, ".iam.gserviceaccount.com"), "@")
		k := quotaKey{i, cmp.Or(c.QuotaProject(), home)}
		usage := f.usage[k]
		if time.Since(usage.since) >= cmp.Or(quota.Window, time.Minute) {
			usage = quotaUsage{since: time.Now()}
		}
		if usage.calls >= quota.Limit {
			message := fmt.Sprintf("Quota exceeded for service '%s' and consumer '%s'.", c.Service+domain, k.project)
			if c.Service == "compute" || c.Service == "bigquery" {
				return Denied("%s", message).Because("rateLimitExceeded")
			}
			return Errorf(http.StatusTooManyRequests, "%s", message).Because("RATE_LIMIT_EXCEEDED")
		}
		usage.calls++
		f.usage[k] = usage
	}
	return nil
}

func (c *Call) operationTime() time.Duration {
	if c.outsider {
		return 0
	}
	for host, duration := range c.cloud.faults.OperationTimeByHost {
		if isHost(host, c.Service) {
			return duration
		}
	}
	return c.cloud.faults.OperationTime
}

// visible returns the version of r that the caller's reads show, or nil.
func (c *Call) visible(r *Resource) *Resource {
	switch f := c.cloud.faults; {
	case c.outsider:
		return r
	case time.Since(r.created) < f.HiddenAfterCreate:
		return nil
	default:
		return f.versionShown(r)
	}
}

func (f *faults) versionShown(r *Resource) *Resource {
	if r.previous != nil && time.Since(r.written) < f.StaleReads {
		return r.previous
	}
	return r
}

// forgetUnstored takes back what a write did to the fields that never stick.
func (f *faults) forgetUnstored(old, next *Resource) {
	for _, field := range f.Unstored {
		if !isHost(field.Host, next.Collection.service) {
			continue
		}
		if next.Data.Delete(field.Path); old != nil {
			next.Data.Set(field.Path, old.Data.Get(field.Path))
		}
	}
}
