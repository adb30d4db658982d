// Package sandboxctl drives the simulated cloud from tests, the demo and the
// benchmarks. Everything goes over HTTP, so the cloud may be in any process.
package sandboxctl

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"
)

// Client calls one simulated cloud. It is safe for concurrent use.
type Client struct {
	endpoint string
	outsider string
	token    string
	http     *http.Client
}

// New returns a client that acts as an outsider: someone other than the
// controller, who may do anything and whom no injected error reaches.
func New(endpoint string) *Client {
	return &Client{endpoint: strings.TrimSuffix(endpoint, "/"), outsider: DefaultOutsider, http: httpClient}
}

// Through returns a client that sends its requests by another transport.
func (c *Client) Through(transport http.RoundTripper) *Client {
	other := *c
	other.http = &http.Client{Transport: transport}
	return &other
}

// As returns an outsider whose changes are audited under the given address.
func (c *Client) As(email string) *Client {
	return &Client{endpoint: c.endpoint, outsider: email, http: c.http}
}

// WithToken returns an ordinary caller, subject to faults and permissions.
// The empty token is the default caller.
func (c *Client) WithToken(token string) *Client {
	return &Client{endpoint: c.endpoint, token: token, http: c.http}
}

// Error is a refused call or a failed operation.
type Error struct {
	Code int
	// Status is the gRPC code's name, and Reason the API's own word. Either may be missing.
	Status, Reason string
	Message        string
}

func (e *Error) Error() string { return fmt.Sprintf("HTTP %d: %s", e.Code, e.Message) }

// StatusCode returns the HTTP status behind err: 200 for nil, 0 if there was no answer.
func StatusCode(err error) int {
	if refusal, ok := errors.AsType[*Error](err); ok {
		return refusal.Code
	}
	if err != nil {
		return 0
	}
	return http.StatusOK
}

var httpClient = &http.Client{Transport: &http.Transport{MaxIdleConnsPerHost: 32}}

// send makes one request. The host only ever goes into the Host header.
func (c *Client) send(ctx context.Context, method, host, path string, body, result any) error {
	var payload []byte
	switch body := body.(type) {
	case nil:
	case string:
		payload = []byte(body)
	default:
		var err error
		if payload, err = json.Marshal(body); err != nil {
			return err
		}
	}
	req, err := http.NewRequestWithContext(ctx, method, c.endpoint+path, bytes.NewReader(payload))
	if err != nil {
		return err
	}
	req.Host = host
	req.Header.Set("Content-Type", "application/json")
	if c.outsider != "" {
		req.Header.Set(OutsiderHeader, c.outsider)
	}
	if c.token != "" {
		req.Header.Set("Authorization", "Bearer "+c.token)
	}
	resp, err := c.http.Do(req)
	if err != nil {
		return err
	}
	defer resp.Body.Close()
	data, err := io.ReadAll(resp.Body)
	switch {
	case err != nil:
		return err
	case resp.StatusCode >= http.StatusMultipleChoices:
		return fmt.Errorf("%s %s%s: %w", method, host, path, refusal(resp.StatusCode, data))
	case result == nil || len(data) == 0:
		return nil
	}
	return json.Unmarshal(data, result)
}

func refusal(code int, data []byte) *Error {
	var body struct {
		Error struct {
			Status, Message string
			Errors, Details []struct{ Reason string }
		}
	}
	if json.Unmarshal(data, &body) != nil {
		return &Error{Code: code, Message: strings.TrimSpace(string(data))}
	}
	e := &Error{Code: code, Status: body.Error.Status, Message: body.Error.Message}
	if reasons := append(body.Error.Errors, body.Error.Details...); len(reasons) > 0 {
		e.Reason = reasons[0].Reason
	}
	return e
}

// parse accepts a Google URL with or without its scheme.
func parse(address string) (*url.URL, error) {
	return url.Parse("https://" + strings.TrimPrefix(address, "https://"))
}
