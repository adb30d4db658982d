package gcp

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"
	"sync"
	"time"

	"cloud.google.com/go/auth"
	"cloud.google.com/go/auth/credentials"
	"cloud.google.com/go/compute/metadata"

	"github.com/holdfast-gcp/holdfast/engine"
)

const (
	cloudPlatformScope = "https://www.googleapis.com/auth/cloud-platform"

	// tokenFailureLifetime lets one failed attempt answer all who queued behind it.
	tokenFailureLifetime = time.Second
)

// identity supplies the tokens of one principal.
type identity struct {
	clients   *Clients
	principal engine.Principal

	mu     sync.Mutex
	source *tokenSource // nil until first used
	key    []byte       // what the source was made from, for a KeySecret
	failed failure
}

// tokenSource caches and refreshes tokens.
type tokenSource struct {
	provider auth.TokenProvider
	// quotaProject is the one that default credentials name for themselves.
	quotaProject string
	// explain says what to do about a refusal.
	explain func(*tokenRefusal) string
	// account tells whose tokens they are, for default credentials.
	account func(context.Context) (string, error)
}

// token is empty where none is to be sent.
type token struct {
	value, quotaProject string
	source              *tokenSource
}

// token returns a valid token, or an *engine.Error that is Denied or Transient.
func (id *identity) token(ctx context.Context) (token, error) {
	if id.principal.Account == "" && id.principal.KeySecret == "" && id.clients.config.Endpoint != "" {
		return token{}, nil
	}
	key, err := id.readKey(ctx)
	if err != nil {
		return token{}, id.describe(err, nil)
	}

	id.mu.Lock()
	defer id.mu.Unlock()
	if !bytes.Equal(key, id.key) {
		id.key, id.source, id.failed = bytes.Clone(key), nil, failure{}
	}
	if id.failed.stands() {
		return token{}, id.failed.err
	}
	fetched, err := id.fetch(ctx)
	if err != nil {
		err = id.describe(err, id.source)
		if !errors.Is(ctx.Err(), context.Canceled) {
			id.failed = failure{err, time.Now().Add(tokenFailureLifetime)}
		}
	}
	return fetched, err
}

func (id *identity) fetch(ctx context.Context) (_ token, err error) {
	if id.source == nil {
		if id.source, err = id.newSource(ctx); err != nil {
			return token{}, err
		}
	}
	fetched, err := id.source.provider.Token(ctx)
	if err != nil {
		return token{}, err
	}
	if fetched.Value == "" {
		return token{}, errors.New("the token is empty")
	}
	return token{value: fetched.Value, quotaProject: id.source.quotaProject, source: id.source}, nil
}

// forget drops a token that an API did not accept, which might otherwise be
// sent for the rest of its hour.
func (id *identity) forget(rejected token) {
	id.mu.Lock()
	defer id.mu.Unlock()
	if id.source == rejected.source {
		id.source = nil
	}
}

func (id *identity) newSource(ctx context.Context) (*tokenSource, error) {
	switch {
	case id.principal.KeySecret != "":
		return id.keySource()
	case id.principal.Account != "":
		return id.workloadSource(ctx)
	}
	return id.defaultSource(ctx)
}

func (id *identity) defaultSource(ctx context.Context) (*tokenSource, error) {
	const advice = "run `gcloud auth application-default login`, set GOOGLE_APPLICATION_CREDENTIALS, " +
		"or on GKE bind the pod's service account with Workload Identity"
	found, err := credentials.DetectDefault(&credentials.DetectOptions{
		Scopes: []string{cloudPlatformScope},
		Client: id.clients.tokenClient(),
	})
	if err != nil {
		return nil, engine.Errorf(engine.Denied, "%w; %s", err, advice)
	}
	quotaProject, err := found.QuotaProjectID(ctx)
	if err != nil {
		return nil, err
	}
	return &tokenSource{
		provider: found, quotaProject: quotaProject, explain: func(*tokenRefusal) string { return advice },
		account: func(ctx context.Context) (string, error) { return defaultAccount(ctx, found.JSON()) },
	}, nil
}

// project returns the one that the principal's account belongs to, or "".
func (id *identity) project(ctx context.Context) string {
	email := id.principal.Account
	if data, err := id.readKey(ctx); err == nil && data != nil {
		var key accountKey
		_ = json.Unmarshal(data, &key) // a bad key is reported when a token is needed
		email = key.Email
	}
	name, domain, _ := strings.Cut(email, "@")
	switch domain {
	case "appspot.gserviceaccount.com":
		return name
	case "developer.gserviceaccount.com":
		return strings.TrimSuffix(name, "-compute")
	}
	if project, ok := strings.CutSuffix(domain, ".iam.gserviceaccount.com"); ok {
		return project
	}
	return ""
}

// describe classifies a failure to get a token. The cause is flattened to text,
// so that nobody takes a token service's 404 for the resource's.
func (id *identity) describe(err error, source *tokenSource) error {
	who := cmp.Or(id.principal.Account, "the default credentials")
	if id.principal.KeySecret != "" {
		who = fmt.Sprintf("the Secret %s/%s", id.principal.Namespace, id.principal.KeySecret)
	}
	class, cause := engine.Transient, err.Error()
	if refusal := refusalIn(err); refusal != nil {
		cause = refusal.Error()
		if refusal.final() && source != nil {
			class, cause = engine.Denied, cause+"; "+source.explain(refusal)
		}
	} else if errors.Is(err, engine.ErrGone) || isFinal(engine.ClassOf(err)) {
		class = engine.Denied
	}
	return engine.Errorf(class, "no token for %s: %s", who, oneLine(cause))
}

// tokenRefusal is a token service's answer, whose status the auth library would not keep.
type tokenRefusal struct {
	host    string
	status  int
	message string
}

func (r *tokenRefusal) Error() string {
	return fmt.Sprintf("%s answered %d: %.*s", r.host, r.status, maxMessageRunes, cmp.Or(r.message, http.StatusText(r.status)))
}

func (r *tokenRefusal) final() bool {
	return r.status/100 == 4 && r.status != http.StatusRequestTimeout && r.status != http.StatusTooManyRequests
}

func refusalIn(err error) *tokenRefusal {
	const host = "the metadata server"
	if refusal, ok := errors.AsType[*metadata.Error](err); ok {
		return &tokenRefusal{host, refusal.Code, refusal.Message}
	}
	if _, ok := errors.AsType[metadata.NotDefinedError](err); ok {
		return &tokenRefusal{host: host, status: http.StatusNotFound}
	}
	refusal, _ := errors.AsType[*tokenRefusal](err)
	return refusal
}

// tokenClient turns each answer that is not a success into a *tokenRefusal.
func (cs *Clients) tokenClient() *http.Client {
	return cs.httpClient(func(request *http.Request) (*http.Response, error) {
		response, err := cs.transport.RoundTrip(request)
		if err != nil || response.StatusCode/100 == 2 {
			return response, err
		}
		defer response.Body.Close()
		// The error is in OAuth's form or in Google's. Failing both, the status will do.
		var reply engine.JSON
		_ = json.NewDecoder(io.LimitReader(response.Body, 1<<16)).Decode(&reply)
		message := cmp.Or(text(reply, "error_description"), text(reply, "error"), text(object(reply["error"]), "message"))
		return nil, &tokenRefusal{request.URL.Host, response.StatusCode, message}
	})
}
