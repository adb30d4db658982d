package cluster

import (
	"context"
	"fmt"

	authenticationv1 "k8s.io/api/authentication/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

const (
	googleAccountAnnotation = "iam.gke.io/gcp-service-account"
	// tokenSeconds is the least that Kubernetes allows. A token is exchanged at once.
	tokenSeconds int64 = 600
)

var createOptions = metav1.CreateOptions{FieldManager: fieldManager}

// Token returns a short-lived token of a Kubernetes service account. One that is
// missing is created, annotated with googleAccount, and so is the namespace if it
// is cnrm-system. Token can be called before Start.
func (s *Source) Token(ctx context.Context, namespace, serviceAccount, googleAccount, audience string) (string, error) {
	request := func() (*authenticationv1.TokenRequest, error) {
		return s.core.ServiceAccounts(namespace).CreateToken(ctx, serviceAccount, &authenticationv1.TokenRequest{
			Spec: authenticationv1.TokenRequestSpec{Audiences: []string{audience}, ExpirationSeconds: new(tokenSeconds)},
		}, createOptions)
	}
	answer, err := request()
	if apierrors.IsNotFound(err) {
		if err := s.createServiceAccount(ctx, namespace, serviceAccount, googleAccount); err != nil {
			return "", fmt.Errorf("creating the service account %s/%s: %w", namespace, serviceAccount, err)
		}
		answer, err = request()
	}
	if err != nil {
		return "", fmt.Errorf("requesting a token of the service account %s/%s: %w", namespace, serviceAccount, err)
	}
	return answer.Status.Token, nil
}

func (s *Source) createServiceAccount(ctx context.Context, namespace, name, googleAccount string) error {
	account := &corev1.ServiceAccount{ObjectMeta: metav1.ObjectMeta{
		Name: name, Annotations: map[string]string{googleAccountAnnotation: googleAccount},
	}}
	_, err := s.core.ServiceAccounts(namespace).Create(ctx, account, createOptions)
	if apierrors.IsNotFound(err) && namespace == systemNamespace {
		_, err = s.core.Namespaces().Create(ctx, &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: namespace}}, createOptions)
		if err == nil || apierrors.IsAlreadyExists(err) {
			_, err = s.core.ServiceAccounts(namespace).Create(ctx, account, createOptions)
		}
	}
	if apierrors.IsAlreadyExists(err) {
		return nil
	}
	return err
}
