package sandboxctl

import (
	"context"
	"fmt"
	"net/http"
	"strconv"
	"strings"
)

// Calls is a part of the cloud's record of calls, oldest first.
type Calls []Call

// Where returns the calls that keep accepts.
func (calls Calls) Where(keep func(Call) bool) Calls {
	var kept Calls
	for _, call := range calls {
		if keep(call) {
			kept = append(kept, call)
		}
	}
	return kept
}

// Insiders leaves out the calls of outsiders.
func (calls Calls) Insiders() Calls { return calls.Where(func(c Call) bool { return !c.Outsider }) }

// Writes returns the calls that asked for a change, granted or not.
func (calls Calls) Writes() Calls { return calls.Where(func(c Call) bool { return c.Write }) }

// Reads returns the calls that asked for no change.
func (calls Calls) Reads() Calls { return calls.Where(func(c Call) bool { return !c.Write }) }

// Matching returns the calls whose String contains text.
func (calls Calls) Matching(text string) Calls {
	return calls.Where(func(c Call) bool { return strings.Contains(c.String(), text) })
}

// String gives a call as "PUT pubsub.googleapis.com/v1/projects/p/topics/t 200".
func (c Call) String() string { return fmt.Sprintf("%s %s%s %d", c.Method, c.Host, c.Path, c.Status) }

// Calls returns the calls after the first since.
func (c *Client) Calls(ctx context.Context, since int) (Calls, error) {
	var calls Calls
	err := c.control(ctx, http.MethodGet, "calls?since="+strconv.Itoa(since), nil, &calls)
	return calls, err
}

// Mark returns the number of calls so far, to pass to Calls later.
func (c *Client) Mark(ctx context.Context) (int, error) {
	var count int
	err := c.control(ctx, http.MethodGet, "calls/count", nil, &count)
	return count, err
}

// SetFaults replaces all faults, and restarts their counts.
func (c *Client) SetFaults(ctx context.Context, faults Faults) error {
	return c.control(ctx, http.MethodPut, "faults", faults, nil)
}

// Grant gives an account a permission.
func (c *Client) Grant(ctx context.Context, grant Grant) error {
	return c.control(ctx, http.MethodPost, "grants", grant, nil)
}

// Revoke takes back exactly what Grant gave.
func (c *Client) Revoke(ctx context.Context, grant Grant) error {
	return c.control(ctx, http.MethodDelete, "grants", grant, nil)
}

// Token returns a bearer token of an account, or of the default caller for "".
func (c *Client) Token(ctx context.Context, account string) (string, error) {
	var token Token
	err := c.control(ctx, http.MethodPost, "tokens", Token{Account: account}, &token)
	return token.Token, err
}

// ShutDownProject makes a project DELETE_REQUESTED, and its resources unreachable.
func (c *Client) ShutDownProject(ctx context.Context, project string) error {
	return c.control(ctx, http.MethodPost, "projects/"+project+"/shutdown", nil, nil)
}

func (c *Client) control(ctx context.Context, method, route string, body, result any) error {
	return c.send(ctx, method, "", "/sandbox/"+route, body, result)
}
