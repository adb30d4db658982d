package sim

import (
	"bytes"
	"encoding/json"
	"io"
	"net/http"
	"strings"
	"time"

	"github.com/holdfast-gcp/holdfast/internal/sandboxctl"
)

const largestRequest = 16 << 20

// ServeHTTP answers a call to one of Google's APIs, or to a control route.
func (cloud *Cloud) ServeHTTP(w http.ResponseWriter, req *http.Request) {
	body, err := io.ReadAll(http.MaxBytesReader(w, req.Body, largestRequest))
	if err != nil {
		writeJSON(w, http.StatusBadRequest, Invalid("Reading the request: %v", err).body(""))
		return
	}
	if strings.HasPrefix(req.URL.Path, "/sandbox/") || strings.HasPrefix(req.URL.Path, "/computeMetadata/") {
		req.Body = io.NopCloser(bytes.NewReader(body))
		cloud.control.ServeHTTP(w, req)
		return
	}
	to := locate(req)
	c := &Call{
		Service: to.service, Query: req.URL.Query(), Header: req.Header,
		cloud: cloud, route: to.route, beta: to.beta, outsider: req.Header.Get(sandboxctl.OutsiderHeader) != "",
	}
	answer, failure, dropped := c.serveWithFaults(req, to, body)

	status := http.StatusOK
	switch {
	case dropped:
		status = 0
	case failure != nil:
		status, answer = failure.Code, failure.body(c.Service)
	case to.route != nil && to.route.Response == "":
		status = http.StatusNoContent
	case answer == nil:
		answer = Object{}
	}
	c.record(req, to, body, status, failure)
	switch status {
	case 0:
		panic(http.ErrAbortHandler) // how net/http is told to close a connection
	case http.StatusNoContent:
		w.WriteHeader(status)
	default:
		writeJSON(w, status, answer)
	}
}

func (c *Call) serveWithFaults(req *http.Request, to address, body []byte) (answer Object, failure *Error, dropped bool) {
	var rule sandboxctl.Rule
	var latency time.Duration
	if !c.outsider {
		c.cloud.locked(func() { rule, latency = c.cloud.faults.strike(req.Method, to), c.cloud.faults.Latency })
	}
	injected := errorOf(rule)
	switch rule.Stage {
	case sandboxctl.Before:
		latency, rule.Delay = latency+rule.Delay, 0
	case sandboxctl.InOperation:
		c.operationFault, injected = injected, nil
	}
	if !c.sleep(req, latency) {
		return nil, nil, true
	}
	if rule.Stage == sandboxctl.Before && (injected != nil || rule.Drop) {
		c.cloud.locked(func() { _ = c.authenticate() }) // only so that the record says who called
		return nil, injected, rule.Drop
	}
	answer, err := c.serve(req, to, body)
	if failure = injected; failure == nil && err != nil {
		failure = asError(err)
	}
	return answer, failure, !c.sleep(req, rule.Delay) || rule.Drop
}

// sleep reports whether the caller is still there after d.
func (c *Call) sleep(req *http.Request, d time.Duration) bool {
	if d <= 0 {
		return true
	}
	select {
	case <-time.After(d):
		return true
	case <-req.Context().Done():
	case <-c.cloud.closed:
	}
	return false
}

func (c *Call) serve(req *http.Request, to address, body []byte) (answer Object, err error) {
	if to.route == nil {
		if req.Method != http.MethodPost || c.Service == "" || tokenServiceOf(to.path) != c.Service {
			return nil, NotFound("The sandbox knows no method %s %s on %s.", req.Method, to.path, to.host).Because("UNKNOWN_PATH")
		}
		c.cloud.locked(func() { answer, err = c.serveToken(to.path, body) })
		return answer, err
	}
	c.Collection = to.route.collection
	malformed := c.checkRequest(body)
	if to.route.verb == "wait" && to.route.isOperation() {
		c.awaitOperation(req, to.name())
	}
	c.cloud.locked(func() {
		if err = c.authenticate(); err != nil {
			return
		}
		if err = malformed; err == nil {
			c.aim(to.name())
			answer, err = c.dispatch()
		}
	})
	return answer, err
}

func (c *Call) dispatch() (Object, error) {
	if err := c.spendQuota(); err != nil {
		return nil, err
	}
	if err := c.checkProjectIsLive(); err != nil {
		return nil, err
	}
	if err := c.authorize(c.scope()); err != nil {
		return nil, err
	}
	switch op, err := c.repeated(); {
	case err != nil:
		return nil, err
	case op != nil:
		return op.view(), nil
	case c.route.handler == nil:
		return nil, Errorf(http.StatusNotImplemented, "The sandbox does not simulate %s %s.", c.route.api.ID, c.route.rpc)
	}
	return c.route.handler(c)
}

// record adds the call to those that /sandbox/calls lists.
func (c *Call) record(req *http.Request, to address, body []byte, status int, failure *Error) {
	call := sandboxctl.Call{
		Method: req.Method, Host: to.host, Path: to.path, Status: status, Time: time.Now(),
		Account: c.Account, Outsider: c.outsider, QuotaProject: c.QuotaProject(), Query: req.URL.RawQuery,
	}
	if to.route != nil {
		call.RPC, call.Write = to.route.rpc, to.route.isWrite()
		if to.route.verb != "publish" && json.Valid(body) {
			call.Body = bytes.Clone(body)
		}
	} else {
		call.Write = req.Method != http.MethodGet && tokenServiceOf(to.path) == ""
	}
	if failure != nil {
		call.Error = failure.Message
	}
	c.cloud.locked(func() {
		call.Seq = len(c.cloud.calls) + 1
		c.cloud.calls = append(c.cloud.calls, call)
	})
}

func writeJSON(w http.ResponseWriter, status int, body any) {
	w.Header().Set("Content-Type", "application/json; charset=UTF-8")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(body) // the caller may have gone
}
