package gcp

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"strings"
	"sync/atomic"

	"cloud.google.com/go/auth/credentials/externalaccount"
	"cloud.google.com/go/compute/metadata"

	"github.com/holdfast-gcp/holdfast/engine"
)

const (
	stsHost        = "sts.googleapis.com"
	sandboxCluster = "projects/sandbox/locations/local/clusters/hub"
)

var (
	clusterName  = regexp.MustCompile(`^projects/([^/]+)/locations/[^/]+/clusters/[^/]+$`)
	providerName = regexp.MustCompile(`^(?://iam\.googleapis\.com/)?(projects/\d+/locations/global/workloadIdentityPools/[^/]+)(/providers/[^/]+)$`)
	accountEmail = regexp.MustCompile(`^[\w.-]+@[\w.-]+$`)
)

// workload knows the pool through which Google trusts this cluster's tokens.
type workload struct {
	pool atomic.Pointer[identityPool] // nil until the metadata server has been asked
}

type identityPool struct {
	kubernetesAudience, stsAudience string
	// member is how a policy names a Kubernetes service account.
	member func(namespace, name string) string
}

func newWorkload(config Config) (*workload, error) {
	var (
		pool *identityPool
		err  error
	)
	switch {
	case config.Cluster != "" && config.Provider != "":
		err = errors.New("give a GKE cluster or a workload identity provider, not both")
	case config.Provider != "":
		pool, err = providerPool(config.Provider)
	case config.Cluster != "":
		pool, err = clusterPool(config.Cluster)
	case config.Endpoint != "":
		pool, err = clusterPool(sandboxCluster)
	}
	w := new(workload)
	w.pool.Store(pool)
	return w, err
}

func clusterPool(cluster string) (*identityPool, error) {
	match := clusterName.FindStringSubmatch(cluster)
	if match == nil {
		return nil, fmt.Errorf("the cluster %q is not of the form projects/PROJECT/locations/LOCATION/clusters/NAME", cluster)
	}
	pool := match[1] + ".svc.id.goog"
	return &identityPool{
		kubernetesAudience: pool,
		stsAudience:        "identitynamespace:" + pool + ":https://container.googleapis.com/v1/" + cluster,
		member: func(namespace, name string) string {
			return fmt.Sprintf("serviceAccount:%s[%s/%s]", pool, namespace, name)
		},
	}, nil
}

func providerPool(provider string) (*identityPool, error) {
	match := providerName.FindStringSubmatch(provider)
	if match == nil {
		return nil, fmt.Errorf("the provider %q is not of the form projects/NUMBER/locations/global/workloadIdentityPools/POOL/providers/ID", provider)
	}
	pool := "//iam.googleapis.com/" + match[1]
	return &identityPool{
		kubernetesAudience: pool + match[2],
		stsAudience:        pool + match[2],
		member: func(namespace, name string) string {
			return fmt.Sprintf("principal:%s/subject/system:serviceaccount:%s:%s", pool, namespace, name)
		},
	}, nil
}

func (w *workload) find(ctx context.Context) (*identityPool, error) {
	if pool := w.pool.Load(); pool != nil {
		return pool, nil
	}
	notGKE := engine.Errorf(engine.Denied, "this is not a GKE cluster, so its workload identity provider must be configured")
	if !metadata.OnGCE() {
		return nil, notGKE
	}
	var values []any
	for _, key := range []string{"project/project-id", "instance/attributes/cluster-location", "instance/attributes/cluster-name"} {
		value, err := metadata.GetWithContext(ctx, key)
		if _, undefined := errors.AsType[metadata.NotDefinedError](err); undefined {
			return nil, notGKE
		} else if err != nil {
			return nil, fmt.Errorf("asking the metadata server for %s: %w", key, err)
		}
		values = append(values, strings.TrimSpace(value))
	}
	pool, err := clusterPool(fmt.Sprintf("projects/%s/locations/%s/clusters/%s", values...))
	w.pool.Store(pool)
	return pool, err
}

// workloadSource trades a Kubernetes token at STS, and impersonates the account with the result.
func (id *identity) workloadSource(ctx context.Context) (*tokenSource, error) {
	principal := id.principal
	if !accountEmail.MatchString(principal.Account) {
		return nil, engine.Errorf(engine.Denied, "it is not the email address of a service account")
	}
	if id.clients.config.KubernetesToken == nil {
		return nil, engine.Errorf(engine.Denied, "Workload Identity needs a Kubernetes cluster")
	}
	pool, err := id.clients.workload.find(ctx)
	if err != nil {
		return nil, err
	}
	provider, err := externalaccount.NewCredentials(&externalaccount.Options{
		Audience:                       pool.stsAudience,
		SubjectTokenType:               "urn:ietf:params:oauth:token-type:jwt",
		SubjectTokenProvider:           kubernetesTokens{id, pool.kubernetesAudience},
		TokenURL:                       "https://" + stsHost + "/v1/token",
		ServiceAccountImpersonationURL: "https://iamcredentials.googleapis.com/v1/projects/-/serviceAccounts/" + principal.Account + ":generateAccessToken",
		Scopes:                         []string{cloudPlatformScope},
		Client:                         id.clients.tokenClient(),
	})
	if err != nil {
		return nil, err
	}
	return &tokenSource{provider: provider, explain: func(refusal *tokenRefusal) string {
		binding := fmt.Sprintf("the account must exist and grant roles/iam.workloadIdentityUser to %s", pool.member(principal.Namespace, principal.ServiceAccount))
		if refusal.host == stsHost {
			return fmt.Sprintf("Google must trust this cluster's tokens as %s, and %s", pool.stsAudience, binding)
		}
		return binding
	}}, nil
}

type kubernetesTokens struct {
	id       *identity
	audience string
}

func (k kubernetesTokens) SubjectToken(ctx context.Context, _ *externalaccount.RequestOptions) (string, error) {
	config, principal := k.id.clients.config, k.id.principal
	// The library refreshes in the background, with no deadline.
	ctx, cancel := context.WithTimeout(ctx, config.Timeout)
	defer cancel()
	token, err := config.KubernetesToken(ctx, principal, k.audience)
	if err != nil {
		return "", fmt.Errorf("minting a token of the Kubernetes service account %s/%s: %w", principal.Namespace, principal.ServiceAccount, err)
	}
	return token, nil
}
