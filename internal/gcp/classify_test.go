package gcp

import (
	"fmt"
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"google.golang.org/api/googleapi"

	"github.com/holdfast-gcp/holdfast/engine"
)

func legacyError(reason, message string) string {
	return fmt.Sprintf(`{"error": {"message": %q, "errors": [{"reason": %q}]}}`, message, reason)
}

func statusError(status, reason, message string) string {
	return fmt.Sprintf(`{"error": {"status": %q, "message": %q, "details": [{"reason": %q}]}}`, status, message, reason)
}

func refused(t *testing.T, service string, code int, body string) error {
	_, err := serve(t, reply(code, body)).client(t).Do(t.Context(), Request{Method: http.MethodPost, Host: service + ".googleapis.com", Path: "v1/things"})
	require.Error(t, err)
	return err
}

func TestErrorsAreClassifiedByMoreThanStatus(t *testing.T) {
	for _, c := range []struct {
		service string
		code    int
		body    string
		want    engine.Class
	}{
		{"compute", 404, legacyError("notFound", "no such network"), engine.NotFound},
		{"sqladmin", 404, legacyError("instanceDoesNotExist", "no such instance"), engine.NotFound},
		{"pubsub", 404, "<html>no such path</html>", engine.Transient},
		{"pubsub", 404, `{"error": "no route"}`, engine.Transient},
		{"pubsub", 404, "", engine.Transient},
		{"iam", 404, statusError("NOT_FOUND", "", "Service account a@b does not exist."), engine.NotFound},

		{"cloudresourcemanager", 403, statusError("PERMISSION_DENIED", "", "denied, or it may not exist"), engine.Denied},
		{"run", 403, statusError("PERMISSION_DENIED", "SERVICE_DISABLED", "enable it"), engine.Denied},
		{"run", 401, statusError("UNAUTHENTICATED", "", "who are you"), engine.Denied},

		{"compute", 403, legacyError("rateLimitExceeded", "slow down"), engine.Throttled},
		{"pubsub", 429, statusError("RESOURCE_EXHAUSTED", "RATE_LIMIT_EXCEEDED", "slow down"), engine.Throttled},
		{"pubsub", 429, "slow down", engine.Throttled},
		{"dns", 403, legacyError("quotaExceeded", "Queries per minute"), engine.Throttled},
		{"compute", 403, legacyError("quotaExceeded", "Quota 'NETWORKS' exceeded."), engine.Invalid},
		{"iam", 429, statusError("RESOURCE_EXHAUSTED", "", "Maximum number of service accounts reached."), engine.Invalid},

		{"pubsub", 409, statusError("ALREADY_EXISTS", "", "exists"), engine.Stale},
		{"cloudresourcemanager", 409, statusError("ABORTED", "", "concurrent policy changes"), engine.Stale},
		{"compute", 412, legacyError("conditionNotMet", "wrong fingerprint"), engine.Stale},
		{"storage", 412, legacyError("conditionNotMet", "Request violates constraint 'constraints/x'"), engine.Invalid},
		{"storage", 409, legacyError("conflict", "You already own it."), engine.Stale},
		{"storage", 409, legacyError("conflict", "The requested bucket name is not available."), engine.Invalid},
		{"storage", 409, legacyError("conflict", "The bucket is not empty."), engine.InUse},
		{"compute", 400, legacyError("resourceInUseByAnotherResource", "used by a firewall"), engine.InUse},
		{"dns", 400, legacyError("containerNotEmpty", "it has records"), engine.InUse},

		{"sqladmin", 409, legacyError("operationInProgress", "wait"), engine.Busy},
		{"compute", 400, legacyError("resourceNotReady", "wait"), engine.Busy},
		{"compute", 400, legacyError("badRequest", "There is a peering operation in progress."), engine.Busy},
		{"serviceusage", 400, statusError("FAILED_PRECONDITION", "", "Precondition check failed."), engine.Busy},
		{"iam", 400, statusError("FAILED_PRECONDITION", "", "Precondition check failed."), engine.Invalid},
		{"pubsub", 400, statusError("INVALID_ARGUMENT", "", "Service account a@b does not exist."), engine.Premature},
		{"pubsub", 400, statusError("INVALID_ARGUMENT", "", "Role roles/x does not exist."), engine.Invalid},
		{"pubsub", 500, statusError("INTERNAL", "", "oops"), engine.Transient},
	} {
		err := refused(t, c.service, c.code, c.body)
		assert.Equal(t, c.want, engine.ClassOf(err), "%s %d %s", c.service, c.code, c.body)
		assert.Equal(t, c.code, StatusCode(err))
	}
}

func TestAnErrorIsOneLineAndKeepsItsCause(t *testing.T) {
	err := refused(t, "run", 403, statusError("PERMISSION_DENIED", "SERVICE_DISABLED", "Enable it.\n  Then retry."))
	assert.EqualError(t, err, "403 Forbidden: Enable it. Then retry.")
	assert.True(t, HasReason(err, "serviceDisabled"))
	assert.True(t, HasReason(err, "PERMISSION_DENIED"))
	assert.False(t, HasReason(err, "notFound"))
	var cause *googleapi.Error
	require.ErrorAs(t, err, &cause)
	assert.Equal(t, engine.Denied, engine.ClassOf(Classify(fmt.Errorf("a library: %w", cause))))
}
