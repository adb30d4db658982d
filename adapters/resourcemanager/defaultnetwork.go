package resourcemanager

import (
	"context"
	"time"

	"github.com/holdfast-gcp/holdfast/adapters/driver"
	"github.com/holdfast-gcp/holdfast/engine"
)

// clockSkew is how far Google's clock may be behind the controller's.
const clockSkew = time.Minute

// removeDefaultNetwork makes the next of the calls that rid a new project of its
// default network. They need the Compute Engine API, which needs billing.
func removeDefaultNetwork(ctx context.Context, r *driver.Resource) (driver.Result, error) {
	if !madeForObject(r) {
		return driver.Result{}, nil
	}
	if driver.Text(r.Want, billingAccount) != "" && driver.Text(r.Live, billingAccount) == "" {
		return driver.AndMore(linkBilling(ctx, r))
	}
	compute := r.Name() + "/services/compute.googleapis.com"
	service, err := r.Call(ctx, driver.Call{Method: "serviceusage/v1 services.get", Name: compute})
	if err != nil {
		return driver.Result{}, err
	}
	if service.Answer["state"] != "ENABLED" {
		return driver.AndMore(r.Call(ctx, driver.Call{Method: "serviceusage/v1 services.enable", Name: compute, Body: driver.JSON{}}))
	}

	network := r.Name() + "/global/networks/default"
	rules, err := r.List(ctx, driver.Call{Method: "compute/v1 firewalls.list"})
	if err != nil {
		return driver.Result{}, err
	}
	for _, rule := range rules {
		if driver.SameLink(driver.Text(rule, "network"), network) {
			name := r.Name() + "/global/firewalls/" + driver.Text(rule, "name")
			return driver.AndMore(r.Call(ctx, driver.Call{Method: "compute/v1 firewalls.delete", Name: name}))
		}
	}
	result, err := r.Call(ctx, driver.Call{Method: "compute/v1 networks.delete", Name: network})
	if engine.ClassOf(err) == engine.NotFound {
		return driver.Result{}, nil // an organization policy can keep it from being made
	}
	return result, err
}

// madeForObject tells a project that the create has made from an older one,
// which was unreadable or shut down at the time, and whose network may be in use.
func madeForObject(r *driver.Resource) bool {
	created, err := time.Parse(time.RFC3339, driver.Text(r.Live, "createTime"))
	return err == nil && !r.Terms.Since.IsZero() && created.After(r.Terms.Since.Add(-clockSkew))
}
