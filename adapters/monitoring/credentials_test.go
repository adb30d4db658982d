package monitoring_test

import (
	"encoding/json"
	"fmt"
	"path"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/holdfast-gcp/holdfast/adapters/driver"
	"github.com/holdfast-gcp/holdfast/engine"
	"github.com/holdfast-gcp/holdfast/internal/sandboxctl"
	"github.com/holdfast-gcp/holdfast/internal/testbed"
)

const (
	fromSecret   = `{valueFrom: {secretKeyRef: {name: login, key: password}}}`
	webhook      = `type: webhook_basicauth, labels: {url: "https://example.com", username: shop}`
	withPassword = `, sensitiveLabels: {password: ` + fromSecret + `}`
	httpCheck    = `displayName: Up, timeout: 5s, monitoredResource: {type: uptime_url, filterLabels: {host: example.com}}, httpCheck: `
)

// onlyWrite returns the body and query of the one write since the last look.
func onlyWrite(b *testbed.Bed) (body driver.JSON, query string) {
	b.T.Helper()
	writes := b.Calls().Writes()
	require.Len(b.T, writes, 1)
	require.NoError(b.T, json.Unmarshal(writes[0].Body, &body))
	return body, writes[0].Query
}

func setPassword(b *testbed.Bed, password string) {
	b.PutSecret("login", map[string]string{"password": password})
	b.Settle()
}

func TestAPasswordFollowsItsSecretAndIsShownNowhere(t *testing.T) {
	for _, c := range []struct{ kind, spec, field, mask string }{
		{channels.kind, webhook + withPassword, "labels.password", "labels"},
		{checks.kind, httpCheck + `{authInfo: {username: shop, password: ` + fromSecret + `}}`, "httpCheck.authInfo.password", "httpCheck.authInfo.password"},
	} {
		t.Run(c.kind, func(t *testing.T) {
			testbed.Run(t, func(b *testbed.Bed) {
				setPassword(b, "hush-1")
				key := b.Converge(manifest(c.kind, "shop", c.spec))[0]
				body, _ := onlyWrite(b)
				assert.Equal(t, "hush-1", driver.Get(body, c.field))

				setPassword(b, "hush-2")
				body, query := onlyWrite(b)
				assert.Equal(t, "hush-2", driver.Get(body, c.field))
				assert.Equal(t, "updateMask="+c.mask, query)
				b.RequireReady(key)
				b.LoseLedger()
				assert.Empty(t, b.Calls().Writes())

				b.SetFaults(sandboxctl.Faults{Rules: []sandboxctl.Rule{{Method: "PATCH", Status: 400, Message: "hush-3 is too weak"}}})
				setPassword(b, "hush-3")
				b.RequireReason(key, engine.UpdateFailed, "is too weak")
				assert.NotContains(t, fmt.Sprint(*b.Object(key), b.Events(key)), "hush-")
			})
		})
	}
}

// existingWebhook makes a channel from outside, and returns the spec that adopts it.
func existingWebhook(b *testbed.Bed) string {
	made := b.Do("POST "+project+"/notificationChannels", `{"type": "webhook_basicauth", "userLabels": {"managed-by-cnrm": "true"},
		"labels": {"url": "https://example.com", "username": "shop", "password": "old"}}`)
	return webhook + `, resourceID: "` + path.Base(driver.Text(made, "name")) + `"`
}

func TestAnAdoptedChannelGetsThePasswordOnce(t *testing.T) {
	testbed.Run(t, func(b *testbed.Bed) {
		setPassword(b, "new")
		b.Converge(manifest(channels.kind, "shop", existingWebhook(b)+withPassword))
		b.LoseLedger()
		body, _ := onlyWrite(b)
		assert.Equal(t, driver.JSON{"url": "https://example.com", "username": "shop", "password": "new"}, body["labels"])
	})
}

func TestACredentialThatTheSpecOmitsIsNotLost(t *testing.T) {
	testbed.Run(t, func(b *testbed.Bed) {
		spec := existingWebhook(b)
		key := b.Converge(manifest(channels.kind, "shop", spec))[0]
		b.Apply(manifest(channels.kind, "shop", strings.Replace(spec, "username: shop", "username: till", 1)))
		b.Settle()
		b.RequireReason(key, engine.UpdateFailed, "spec.sensitiveLabels.password")
		assert.Empty(t, b.Calls().Writes())
	})
}

func TestAnEditOfAnObscuredValueIsSentOnce(t *testing.T) {
	for _, c := range []struct{ kind, spec, field string }{
		{channels.kind, `type: pagerduty, labels: {service_key: %s}`, "labels.service_key"},
		{checks.kind, httpCheck + `{maskHeaders: true, headers: {Token: %s}}`, "httpCheck.headers.Token"},
	} {
		t.Run(c.kind, func(t *testing.T) {
			testbed.Run(t, func(b *testbed.Bed) {
				for _, value := range []string{"first", "second"} {
					b.Converge(manifest(c.kind, "shop", fmt.Sprintf(c.spec, value)))
					b.LoseLedger()
					body, _ := onlyWrite(b)
					assert.Equal(t, value, driver.Get(body, c.field))
				}
			})
		})
	}
}

func TestAnEditOfACheckDoesNotWriteAsterisksBack(t *testing.T) {
	testbed.Run(t, func(b *testbed.Bed) {
		spec := httpCheck + `{path: %s, maskHeaders: true, headers: {Token: t}, authInfo: {username: shop, password: ` + fromSecret + `}}`
		setPassword(b, "hush")
		b.Converge(manifest(checks.kind, "shop", fmt.Sprintf(spec, "/a")))
		b.Calls()
		b.Converge(manifest(checks.kind, "shop", fmt.Sprintf(spec, "/b")))
		_, query := onlyWrite(b)
		assert.Equal(t, "updateMask=httpCheck.path", query)
	})
}
