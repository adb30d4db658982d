package gcp

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"sync"
	"time"

	"golang.org/x/sync/singleflight"

	"github.com/holdfast-gcp/holdfast/engine"
)

const projectFailureLifetime = time.Minute

// projectCache remembers ids and numbers, which never change or pass to another project.
type projectCache struct {
	flights singleflight.Group
	known   sync.Map // id or number to project
	failed  sync.Map // id or number to failure
}

type project struct{ id, number string }

// failure is an error that is repeated for a while in place of asking again.
type failure struct {
	err   error
	until time.Time
}

func (f failure) stands() bool { return time.Now().Before(f.until) }

// ProjectID returns the id of a project. Given an id, it makes no call.
func (c *Client) ProjectID(ctx context.Context, idOrNumber string) (string, error) {
	if !isNumber(idOrNumber) {
		return idOrNumber, nil
	}
	found, err := c.project(ctx, idOrNumber)
	return found.id, err
}

// ProjectNumber returns the number of a project. Given a number, it makes no call.
func (c *Client) ProjectNumber(ctx context.Context, idOrNumber string) (string, error) {
	if isNumber(idOrNumber) {
		return idOrNumber, nil
	}
	found, err := c.project(ctx, idOrNumber)
	return found.number, err
}

// ProjectShutDown asks afresh whether a project awaits deletion. One that is gone
// for good cannot be told from one that is forbidden, and gives a Denied error.
func (c *Client) ProjectShutDown(ctx context.Context, id string) (bool, error) {
	request := getProject(id)
	request.Project = "" // a project that is shut down cannot be billed
	answer, err := c.Do(ctx, request)
	return text(answer, "state") == "DELETE_REQUESTED", err
}

func (c *Client) project(ctx context.Context, key string) (project, error) {
	if found, ok := c.projects.known.Load(key); ok {
		return found.(project), nil
	}
	led := false
	found, err, _ := c.projects.flights.Do(key, func() (any, error) {
		led = true
		return c.lookUpProject(ctx, key)
	})
	// Another caller's spent budget or cancellation is not ours to report.
	if _, fromCloud := errors.AsType[*engine.Error](err); err != nil && !led && (!fromCloud || errors.Is(err, context.Canceled)) {
		return c.lookUpProject(ctx, key)
	}
	return found.(project), err
}

func (c *Client) lookUpProject(ctx context.Context, key string) (project, error) {
	cache := &c.projects
	if found, ok := cache.known.Load(key); ok {
		return found.(project), nil
	}
	if last, ok := cache.failed.Load(key); ok && last.(failure).stands() {
		return project{}, last.(failure).err
	}
	answer, err := c.Do(ctx, getProject(key))
	if refusal, ok := errors.AsType[*engine.Error](err); ok && isFinal(refusal.Class) {
		err = &engine.Error{Class: refusal.Class, Quota: refusal.Quota, Err: fmt.Errorf("looking up project %s: %w", key, refusal.Err)}
		cache.failed.Store(key, failure{err, time.Now().Add(projectFailureLifetime)})
	}
	if err != nil {
		return project{}, err
	}
	found := project{id: text(answer, "projectId"), number: strings.TrimPrefix(text(answer, "name"), "projects/")}
	if found.id == "" || !isNumber(found.number) {
		return project{}, engine.Errorf(engine.Transient, "looking up project %s: the answer lacks its id or number", key)
	}
	for _, spelling := range []string{key, found.id, found.number} {
		cache.known.Store(spelling, found)
		cache.failed.Delete(spelling)
	}
	return found, nil
}

func isFinal(class engine.Class) bool {
	return class == engine.Denied || class == engine.NotFound || class == engine.Invalid
}

func getProject(idOrNumber string) Request {
	return Request{
		Method:  http.MethodGet,
		Host:    "cloudresourcemanager.googleapis.com",
		Path:    "v3/projects/" + url.PathEscape(idOrNumber),
		Project: idOrNumber,
	}
}

func isNumber(s string) bool { return s != "" && strings.Trim(s, "0123456789") == "" }
