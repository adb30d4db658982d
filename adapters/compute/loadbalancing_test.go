package compute_test

import (
	"fmt"
	"net/http"
	"net/url"
	"path"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"sigs.k8s.io/yaml"

	"github.com/holdfast-gcp/holdfast/adapters/driver"
	"github.com/holdfast-gcp/holdfast/engine"
	"github.com/holdfast-gcp/holdfast/internal/sandboxctl"
	"github.com/holdfast-gcp/holdfast/internal/testbed"
)

const balancerProject = "compute.googleapis.com/compute/v1/projects/" + testbed.Project

// balancerParts turns a YAML list of objects without apiVersion into manifests.
func balancerParts(b *testbed.Bed, list string) string {
	var objects []engine.JSON
	require.NoError(b.T, yaml.Unmarshal([]byte(list), &objects))
	return testbed.Stream(objects...)
}

// balancerWrites names the writes since the last look, by their verb or HTTP method.
func balancerWrites(b *testbed.Bed) (verbs []string) {
	for _, call := range b.Calls().Writes() {
		if call.Method == http.MethodPost {
			verbs = append(verbs, path.Base(call.Path))
		} else {
			verbs = append(verbs, call.Method)
		}
	}
	return verbs
}

const (
	balancedService = balancerProject + "/global/backendServices/web"
	ownEndpoints    = "projects/test-project/global/networkEndpointGroups/own"
	addedEndpoints  = "projects/test-project/global/networkEndpointGroups/added"
)

func balancedGroups(b *testbed.Bed) (groups []string) {
	for _, backend := range driver.Items(b.Do("GET "+balancedService, nil), "backends") {
		groups = append(groups, path.Base(driver.Text(backend, "group")))
	}
	return groups
}

func addBackendFromOutside(b *testbed.Bed) {
	live := b.Do("GET "+balancedService, nil)
	backends := append(driver.Items(live, "backends"), engine.JSON{"group": addedEndpoints})
	b.Do("PATCH "+balancedService, engine.JSON{"fingerprint": live["fingerprint"], "backends": backends})
}

func TestBackendsThatAnotherControllerAdds(t *testing.T) {
	const own = `, backend: [{group: {networkEndpointGroupRef: {external: ` + ownEndpoints + `}}}]`
	for title, c := range map[string]struct {
		annotations, backend string
		groups               []string
		repairs              int
	}{
		"stay where the list is omitted": {groups: []string{"added"}},
		"stay where the list is ignored": {annotations: "holdfast.dev/ignore-fields: spec.backend", backend: own, groups: []string{"own", "added"}},
		"go where the list is enforced":  {backend: own, groups: []string{"own"}, repairs: 1},
	} {
		t.Run(title, func(t *testing.T) {
			testbed.Run(t, func(b *testbed.Bed) {
				converge := func(timeout string) {
					b.Converge(balancerParts(b, `[{kind: ComputeBackendService, metadata: {name: web, annotations: {`+c.annotations+`}},
  spec: {location: global, timeoutSec: `+timeout+c.backend+`}}]`))
				}
				converge("10")
				b.Calls()
				addBackendFromOutside(b)
				b.Wait(time.Hour)
				b.LoseLedger()
				assert.Len(t, b.Calls().Writes(), c.repairs)
				assert.Equal(t, c.groups, balancedGroups(b))

				converge("20")
				assert.Equal(t, "20", driver.Text(b.Do("GET "+balancedService, nil), "timeoutSec"))
				assert.Equal(t, c.groups, balancedGroups(b), "after an edit to another field")
			})
		})
	}
}

func TestAnEditThatRacesAnotherWriterIsMadeAgainOnTheNewFingerprint(t *testing.T) {
	testbed.Run(t, func(b *testbed.Bed) {
		const service = `[{kind: ComputeBackendService, metadata: {name: web}, spec: {location: global, timeoutSec: 10}}]`
		b.Converge(balancerParts(b, service))
		b.Calls()
		b.SetFaults(sandboxctl.Faults{Rules: []sandboxctl.Rule{{Method: "PATCH", Delay: 4 * time.Second, Times: 1}}})
		keys := b.Apply(balancerParts(b, strings.Replace(service, "10", "20", 1)))
		b.Wait(2 * time.Second)
		addBackendFromOutside(b)
		b.Wait(time.Minute)

		writes := b.Calls().Writes()
		require.Len(t, writes, 2)
		assert.Equal(t, []int{412, 200}, []int{writes[0].Status, writes[1].Status})
		b.RequireReady(keys...)
		assert.Equal(t, []string{"added"}, balancedGroups(b))
	})
}

func TestABackendServiceGetsItsPoliciesBeforeItsNewBackends(t *testing.T) {
	testbed.Run(t, func(b *testbed.Bed) {
		b.Converge(balancerParts(b, `
- {kind: ComputeSecurityPolicy, metadata: {name: armor}, spec: {}}
- {kind: ComputeSecurityPolicy, metadata: {name: edge}, spec: {type: CLOUD_ARMOR_EDGE}}
- {kind: ComputeBackendService, metadata: {name: web}, spec: {location: global}}`))
		b.Calls()
		b.Converge(balancerParts(b, `
- kind: ComputeBackendService
  metadata: {name: web}
  spec:
    location: global
    securityPolicy: projects/test-project/global/securityPolicies/armor
    edgeSecurityPolicyRef: {name: edge}
    backend: [{group: {networkEndpointGroupRef: {external: `+ownEndpoints+`}}}]`))
		assert.Equal(t, []string{"setSecurityPolicy", "setEdgeSecurityPolicy", "PATCH"}, balancerWrites(b))
	})
}

func TestSecurityRulesChangeOneAtATimeAndSpareTheRest(t *testing.T) {
	testbed.Run(t, func(b *testbed.Bed) {
		policy := func(rules ...string) string {
			for i, rule := range rules {
				priority, action, _ := strings.Cut(rule, " ")
				rules[i] = `{priority: ` + priority + `, action: ` + action + `, match: {versionedExpr: SRC_IPS_V1, config: {srcIpRanges: ["*"]}}}`
			}
			return balancerParts(b, `[{kind: ComputeSecurityPolicy, metadata: {name: armor}, spec: {rule: [`+strings.Join(rules, ",")+`]}}]`)
		}
		b.Converge(policy("2147483647 deny(403)", "0 allow", "1 allow", "2 allow"))
		b.Calls()
		b.Converge(policy("2147483647 allow", "1 allow", "2 deny(404)", "3 deny(403)"))

		var calls []string
		for _, call := range b.Calls().Writes() {
			query, err := url.ParseQuery(call.Query)
			require.NoError(t, err)
			calls = append(calls, strings.TrimSpace(path.Base(call.Path)+" "+query.Get("priority")))
		}
		assert.Equal(t, []string{"addRule", "patchRule 2", "patchRule 2147483647", "removeRule 0"}, calls)

		key := b.Apply(policy("1 allow", "1 deny(403)"))[0]
		b.Settle()
		b.RequireReason(key, engine.UpdateFailed, "two rules have the priority 1")
		assert.Empty(t, balancerWrites(b))
	})
}

func TestTheIAPSecretIsSentWhenItChangesAndIsNeverShown(t *testing.T) {
	testbed.Run(t, func(b *testbed.Bed) {
		b.PutSecret("oauth", map[string]string{"secret": "first-value"})
		key := b.Converge(balancerParts(b, `
- kind: ComputeBackendService
  metadata: {name: web}
  spec: {location: global, iap: {oauth2ClientId: shop, oauth2ClientSecret: {valueFrom: {secretKeyRef: {name: oauth, key: secret}}}}}`))[0]
		b.Calls()
		b.PutSecret("oauth", map[string]string{"secret": "second-value"})
		b.Settle()
		writes := b.Calls().Writes()
		require.Len(t, writes, 1)
		assert.Contains(t, string(writes[0].Body), `"oauth2ClientSecret":"second-value"`)

		b.LoseLedger()
		assert.Empty(t, balancerWrites(b))
		b.RequireReady(key)
		shown := fmt.Sprint(*b.Object(key), b.Events(key))
		assert.NotContains(t, shown, "-value")
		assert.NotContains(t, shown, driver.Text(b.Do("GET "+balancedService, nil), "iap.oauth2ClientSecretSha256"))
	})
}

func TestARenewedCertificateIsRefusedWithoutBeingShown(t *testing.T) {
	testbed.Run(t, func(b *testbed.Bed) {
		put := func(certificate, key string) {
			b.PutSecret("tls", map[string]string{"key": key, "chain": "-----BEGIN CERTIFICATE-----\n" + certificate + "\n-----END CERTIFICATE-----\n"})
			b.Settle()
		}
		put("Zmlyc3Qg", "first-private")
		key := b.Converge(balancerParts(b, `
- kind: ComputeSSLCertificate
  metadata: {name: shop}
  spec:
    location: global
    certificate: {valueFrom: {secretKeyRef: {name: tls, key: chain}}}
    privateKey: {valueFrom: {secretKeyRef: {name: tls, key: key}}}`))[0]
		b.Calls()

		put("Zmlyc3Qg", "first-private")
		b.RequireReady(key)
		put("c2Vjb25k", "second-private")
		b.RequireReason(key, engine.UpdateFailed, "immutable field(s): spec.certificate")
		assert.Empty(t, balancerWrites(b), "it must not be replaced")
		assert.NotRegexp(t, "Zmlyc3Qg|c2Vjb25k|-private", fmt.Sprint(*b.Object(key), b.Events(key)))
	})
}

func TestOnlyAPolicyWithABetaFieldUsesTheBetaAPI(t *testing.T) {
	testbed.Run(t, func(b *testbed.Bed) {
		const tuned = "compute.googleapis.com/compute/beta/projects/test-project/global/securityPolicies/tuned"
		const threshold = "adaptiveProtectionConfig.autoDeployConfig.loadThreshold"
		b.Hear()
		b.Converge(balancerParts(b, `
- {kind: ComputeSecurityPolicy, metadata: {name: plain}, spec: {}}
- {kind: ComputeSecurityPolicy, metadata: {name: also-plain}, spec: {}}
- {kind: ComputeSecurityPolicy, metadata: {name: also-tuned}, spec: {adaptiveProtectionConfig: {autoDeployConfig: {expirationSec: 60}}}}
- {kind: ComputeSecurityPolicy, metadata: {name: tuned}, spec: {adaptiveProtectionConfig: {autoDeployConfig: {loadThreshold: 0.7}}}}`))
		assert.Len(t, b.Calls().Writes().Matching("/compute/beta/"), 2)
		assert.Nil(t, driver.Get(b.Do("GET "+strings.Replace(tuned, "beta", "v1", 1), nil), threshold))
		b.Wait(time.Hour)
		assert.Empty(t, b.Calls().Matching("/securityPolicies/"), "lists are enough for the sweep")

		drift := engine.JSON{"fingerprint": b.Do("GET "+tuned, nil)["fingerprint"]}
		driver.Put(drift, threshold, 0.1)
		b.Do("PATCH "+tuned, drift)
		b.Wait(time.Hour)
		assert.Equal(t, "0.7", driver.Text(b.Do("GET "+tuned, nil), threshold))
	})
}

func TestAnEndpointForGoogleAPIsOnAReservedAddress(t *testing.T) {
	for _, c := range [][2]string{
		{"{targetHTTPProxyRef: {external: all-apis}}", "{name: apis}"},
		{"{googleAPIsBundle: all-apis}", "{external: apis}"},
		{"{googleAPIsBundle: all-apis}", "{external: global/addresses/apis}"},
		{"{googleAPIsBundle: all-apis}", `{external: "https://www.googleapis.com/compute/v1/projects/test-project/global/addresses/apis"}`},
		{"{googleAPIsBundle: all-apis}", "{external: 10.255.0.1}"},
	} {
		testbed.Run(t, func(b *testbed.Bed) {
			b.Converge(balancerParts(b, `
- {kind: ComputeNetwork, metadata: {name: shop}, spec: {autoCreateSubnetworks: false}}
- kind: ComputeAddress
  metadata: {name: apis}
  spec: {location: global, addressType: INTERNAL, purpose: PRIVATE_SERVICE_CONNECT, address: 10.255.0.1, networkRef: {name: shop}}`))
			keys := b.Converge(balancerParts(b, `
- kind: ComputeForwardingRule
  metadata: {name: apis}
  spec: {location: global, loadBalancingScheme: "", networkRef: {name: shop}, target: `+c[0]+`, ipAddress: {addressRef: `+c[1]+`}}`))
			assert.Subset(t, b.Do("GET "+balancerProject+"/global/forwardingRules/apis", nil), engine.JSON{"target": "all-apis", "IPAddress": "10.255.0.1"}, c)
			b.Calls()
			b.LoseLedger()
			assert.Empty(t, balancerWrites(b), c)
			b.RequireReady(keys...)
		})
	}
}

func TestAnEndpointForRedisTakesTheAttachmentOfItsConnectionType(t *testing.T) {
	testbed.Run(t, func(b *testbed.Bed) {
		b.Converge(balancerParts(b, `[{kind: RedisCluster, metadata: {name: baskets}, spec: {location: europe-west1, shardCount: 1}}]`))
		endpoint := func(name, connectionType string) string {
			return balancerParts(b, `[{kind: ComputeForwardingRule, metadata: {name: `+name+`}, spec: {location: europe-west1, ipAddress: {ip: 10.0.0.9},
  target: {redisClusterServiceAttachment: {redisClusterRef: {name: baskets}, connectionType: "`+connectionType+`"}}}}]`)
		}
		offers := driver.Items(b.Do("GET redis.googleapis.com/v1/projects/test-project/locations/europe-west1/clusters/baskets", nil), "pscServiceAttachments")
		require.Len(t, offers, 2)
		for i, offer := range offers {
			key := b.Converge(endpoint(fmt.Sprint("endpoint-", i), driver.Text(offer, "connectionType")))[0]
			assert.Equal(t, offer["serviceAttachment"], b.Object(key).Status["target"])
		}

		key := b.Apply(endpoint("reader", "CONNECTION_TYPE_READER"))[0]
		b.Settle()
		b.RequireReason(key, engine.UpdateFailed, "no service attachment has the connectionType")
	})
}

func TestBalancerManifestsThatCannotBeHonouredWriteNothing(t *testing.T) {
	for refusal, manifest := range map[string]string{
		"spec.defaultService: must have exactly one of": `{kind: ComputeURLMap, metadata: {name: routes},
  spec: {location: global, defaultService: {backendServiceRef: {external: a}, backendBucketRef: {external: b}}}}`,
		"spec.healthChecks[0]: must have exactly one of": `{kind: ComputeBackendService, metadata: {name: web}, spec: {location: global, healthChecks: [{}]}}`,
		"cannot be set with spec.certificateManagerCertificates": `{kind: ComputeTargetHTTPSProxy, metadata: {name: tls},
  spec: {location: global, urlMapRef: {external: a}, sslCertificates: [{external: b}], certificateManagerCertificates: [{external: c}]}}`,
		"immutable field(s): spec.proxyHeader": `{kind: ComputeTargetTCPProxy, metadata: {name: mail},
  spec: {location: europe-west1, backendServiceRef: {name: mail}, proxyHeader: PROXY_V1}}`,
		"immutable field(s): identity": `{kind: ComputeBackendService, metadata: {name: mail}, spec: {location: global}}`,
	} {
		testbed.Run(t, func(b *testbed.Bed) {
			b.Converge(balancerParts(b, `
- {kind: ComputeBackendService, metadata: {name: mail}, spec: {location: europe-west1}}
- {kind: ComputeTargetTCPProxy, metadata: {name: mail}, spec: {location: europe-west1, backendServiceRef: {name: mail}}}`))
			b.Calls()
			key := b.Apply(balancerParts(b, "["+manifest+"]"))[0]
			b.Settle()
			b.RequireReason(key, engine.UpdateFailed, refusal)
			assert.Empty(t, balancerWrites(b), refusal)
		})
	}
}

const wholeBalancer = `
- {kind: ComputeForwardingRule, metadata: {name: web}, spec: {location: global, portRange: "443", ipAddress: {addressRef: {name: web}}, target: {targetHTTPSProxyRef: {name: web}}}}
- {kind: ComputeTargetHTTPSProxy, metadata: {name: web}, spec: {location: global, urlMapRef: {name: web}, sslPolicyRef: {name: web}, certificateMapRef: {external: web}}}
- {kind: ComputeURLMap, metadata: {name: web}, spec: {location: global, defaultService: {backendServiceRef: {name: web}}}}
- {kind: ComputeBackendService, metadata: {name: web}, spec: {location: global, healthChecks: [{healthCheckRef: {name: web}}], securityPolicyRef: {name: web}}}
- {kind: ComputeHealthCheck, metadata: {name: web}, spec: {location: global, httpHealthCheck: {port: 80}}}
- {kind: ComputeSecurityPolicy, metadata: {name: web}, spec: {}}
- {kind: ComputeSSLPolicy, metadata: {name: web}, spec: {profile: MODERN}}
- {kind: ComputeAddress, metadata: {name: web}, spec: {location: global}}`

func TestBalancerPartsInUseWaitForTheirUsersToGo(t *testing.T) {
	testbed.Run(t, func(b *testbed.Bed) {
		keys := b.Converge(balancerParts(b, wholeBalancer))
		parts := strings.Fields("forwardingRules targetHttpsProxies urlMaps backendServices healthChecks securityPolicies sslPolicies addresses")

		b.Delete(keys[1:]...)
		b.Wait(time.Hour)
		for i, part := range parts {
			assert.True(t, b.Exists(balancerProject+"/global/"+part+"/web"), part)
			if i > 0 {
				assert.Contains(t, b.Object(keys[i]).Condition.Message, "Waiting for the objects that", part)
			}
		}

		// Each is woken by the end of its user, and not by a retry.
		b.Delete(keys[0])
		b.Wait(20 * time.Second)
		assert.Empty(t, b.Keys())
		for _, part := range parts {
			assert.False(t, b.Exists(balancerProject+"/global/"+part+"/web"), part)
		}
	})
}

func TestBalancerPartsAndHubsTakeGrants(t *testing.T) {
	for _, c := range []struct{ kind, spec, policy string }{
		{"ComputeBackendService", "{location: global}", balancerProject + "/global/backendServices/web/getIamPolicy"},
		{"ComputeBackendService", "{location: europe-west1}", balancerProject + "/regions/europe-west1/backendServices/web/getIamPolicy"},
		{"ComputeBackendBucket", "{bucketRef: {name: pictures}}", balancerProject + "/global/backendBuckets/web/getIamPolicy"},
		{"NetworkConnectivityHub", "{}", "networkconnectivity.googleapis.com/v1/projects/test-project/locations/global/hubs/web:getIamPolicy"},
	} {
		testbed.Run(t, func(b *testbed.Bed) {
			b.Converge(balancerParts(b, `
- {kind: StorageBucket, metadata: {name: pictures}}
- {kind: `+c.kind+`, metadata: {name: web}, spec: `+c.spec+`}
- {kind: IAMPolicyMember, metadata: {name: viewer}, spec: {role: roles/viewer, member: "user:ada@example.com", resourceRef: {kind: `+c.kind+`, name: web}}}`))
			assert.Contains(t, fmt.Sprint(b.Do("GET "+c.policy, nil)), "user:ada@example.com", c.policy)
		})
	}
}
