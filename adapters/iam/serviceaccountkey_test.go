package iam_test

import (
	"encoding/base64"
	"encoding/json"
	"fmt"
	"log/slog"
	"path"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/holdfast-gcp/holdfast/adapters/driver"
	"github.com/holdfast-gcp/holdfast/engine"
	"github.com/holdfast-gcp/holdfast/internal/sandboxctl"
	"github.com/holdfast-gcp/holdfast/internal/testbed"
)

var (
	workerKey  = accountKey("login", "worker")
	workerKeys = iamProject + "/serviceAccounts/" + email("worker") + "/keys"
	lostAnswer = sandboxctl.Rule{Method: "POST", Path: "/keys$", Stage: "after", Drop: true, Times: 1}
)

func accountKey(name, account string) string {
	return manifest("IAMServiceAccountKey", name, "serviceAccountRef: {name: "+account+"}")
}

func keyIDs(b *testbed.Bed) (ids []string) {
	for _, key := range driver.Items(b.Do("GET "+workerKeys, nil), "keys") {
		ids = append(ids, path.Base(driver.Text(key, "name")))
	}
	return ids
}

func outsidersKey(b *testbed.Bed) string {
	return path.Base(driver.Text(b.Do("POST "+workerKeys, "{}"), "name"))
}

// deleteOrphan does what the status asks of a person: it deletes the one key that is not among the others.
func deleteOrphan(b *testbed.Bed, key engine.Key, others ...string) {
	b.T.Helper()
	orphans := slices.DeleteFunc(keyIDs(b), func(id string) bool { return slices.Contains(others, id) })
	require.Len(b.T, orphans, 1, "no second key is made meanwhile")
	require.Contains(b.T, b.Object(key).Condition.Message, orphans[0]+"] may be its result")
	b.Do("DELETE "+workerKeys+"/"+orphans[0], nil)
	b.Wait(15 * time.Minute)
}

// requireOneKey checks that, besides the others, the account has just the key in the Secret.
func requireOneKey(b *testbed.Bed, key engine.Key, others ...string) {
	b.T.Helper()
	b.RequireReady(key)
	var file map[string]string
	require.NoError(b.T, json.Unmarshal([]byte(b.Published(key.Name).Data["key.json"]), &file))
	require.ElementsMatch(b.T, append(others, file["private_key_id"]), keyIDs(b))

	obj := b.Object(key)
	require.Equal(b.T, file["private_key_id"], path.Base(driver.Text(obj.Status, "name")))
	require.NotContains(b.T, obj.Status, "privateKey")
	require.NotContains(b.T, fmt.Sprint(*obj, b.Events(key)), "PRIVATE KEY")
}

func TestAKeyIsMadeOnceAndGoesToItsSecret(t *testing.T) {
	testbed.Run(t, func(b *testbed.Bed) {
		b.Converge(account("worker"))
		b.Wait(2 * time.Minute)
		b.Calls()
		b.SetFaults(sandboxctl.Faults{HiddenAfterCreate: 70 * time.Second})
		key := b.Apply(workerKey)[0]
		b.Wait(time.Second)
		require.NotEmpty(t, b.Published("login").Data, "it is stored before anything else can fail")
		b.LoseLedger()
		b.Wait(time.Hour)
		requireOneKey(b, key)
		assert.Len(t, b.Calls().Writes(), 1)
		assert.NotContains(t, b.Object(key).Spec, "resourceID")
	})
}

// Kubernetes goes away at each of the writes in turn, and comes back with or
// without the controller's memory.
func TestAKeySurvivesAFailureAtEveryStep(t *testing.T) {
	const kubernetesWrites = 5
	for passed := range kubernetesWrites {
		for _, crash := range []bool{false, true} {
			t.Run(fmt.Sprint(passed, " writes pass, crash ", crash), func(t *testing.T) {
				testbed.Run(t, func(b *testbed.Bed) {
					b.LogLevel.Set(slog.LevelError)
					b.Converge(account("worker"))
					earlier := outsidersKey(b)
					b.Calls()
					writes := 0
					b.Refuse(func(any) bool { writes++; return writes > passed })
					key := b.Apply(workerKey)[0]
					b.Wait(30 * time.Second)
					require.False(t, b.Object(key).Ready())
					if crash {
						b.LoseLedger()
					}
					b.Refuse(nil)
					b.Wait(15 * time.Minute)

					// Only the two writes between the create and the Secret can lose the answer.
					calls := 1
					switch {
					case crash && passed == 2: // and the key's name with it
						deleteOrphan(b, key, earlier)
						calls = 2
					case crash && passed == 3:
						assert.Contains(t, b.Events(key), "Discarded")
						calls = 3
					}
					requireOneKey(b, key, earlier)
					assert.Len(t, b.Calls().Writes(), calls)
				})
			})
		}
	}
}

func TestAKeyWhoseAnswerIsLostIsNamed(t *testing.T) {
	for _, hidden := range []time.Duration{0, 70 * time.Second} {
		testbed.Run(t, func(b *testbed.Bed) {
			b.Converge(account("worker"))
			earlier := outsidersKey(b)
			b.Wait(hidden)
			b.SetFaults(sandboxctl.Faults{HiddenAfterCreate: hidden, Rules: []sandboxctl.Rule{lostAnswer}})
			key := b.Apply(workerKey)[0]
			b.Wait(15 * time.Minute)
			deleteOrphan(b, key, earlier)
			requireOneKey(b, key, earlier)
		})
	}
}

func TestSomebodyElsesKeyIsNotTakenForALostOne(t *testing.T) {
	interrupt := func(b *testbed.Bed, rule sandboxctl.Rule) engine.Key {
		b.Converge(account("worker"))
		rule.Delay = 2 * time.Second
		b.SetFaults(sandboxctl.Faults{Rules: []sandboxctl.Rule{rule}})
		key := b.Apply(workerKey)[0]
		b.Wait(time.Second)
		b.Stop()
		return key
	}
	t.Run("made later", func(t *testing.T) {
		testbed.Run(t, func(b *testbed.Bed) {
			key := interrupt(b, sandboxctl.Rule{Method: "POST", Path: "/keys$", Status: 503, Times: 1})
			b.Wait(10 * time.Minute)
			theirs := outsidersKey(b)
			b.SetFaults(sandboxctl.Faults{Rules: []sandboxctl.Rule{lostAnswer}})
			b.Start()
			b.Wait(15 * time.Minute)
			deleteOrphan(b, key, theirs)
			requireOneKey(b, key, theirs)
		})
	})
	t.Run("made in place of ours", func(t *testing.T) {
		testbed.Run(t, func(b *testbed.Bed) {
			key := interrupt(b, sandboxctl.Rule{Method: "POST", Path: "/keys$", Status: 503, Times: 1})
			theirs := outsidersKey(b)
			b.Start()
			b.Wait(15 * time.Minute)
			b.RequireReason(key, engine.UpdateFailed, theirs)
			assert.Equal(t, []string{theirs}, keyIDs(b))
		})
	})
	t.Run("made at the same time", func(t *testing.T) {
		testbed.Run(t, func(b *testbed.Bed) {
			key := interrupt(b, lostAnswer)
			theirs := outsidersKey(b)
			b.Start()
			b.Wait(15 * time.Minute)
			b.RequireReason(key, engine.UpdateFailed, theirs)
			assert.Len(t, keyIDs(b), 2)
		})
	})
}

func TestAnInterruptedKeyGoesWithItsObject(t *testing.T) {
	testbed.Run(t, func(b *testbed.Bed) {
		b.Converge(account("worker"))
		writes := 0
		b.Refuse(func(any) bool { writes++; return writes > 3 })
		key := b.Apply(workerKey)[0]
		b.Settle()
		b.Stop()
		require.Len(t, keyIDs(b), 1)
		b.Refuse(nil)
		b.Start()
		remove(b, key)
		assert.Empty(t, keyIDs(b))
	})
}

func TestASecretIsNeitherOverwrittenNorMissedInSilence(t *testing.T) {
	testbed.Run(t, func(b *testbed.Bed) {
		b.PutSecret("taken", map[string]string{"key.json": "theirs"})
		key := b.Converge(account("worker") + workerKey)[1]
		b.Calls()
		taken := b.Apply(accountKey("taken", "worker"))[0]
		b.PutSecret("login", nil)
		b.Wait(15 * time.Minute)
		b.RequireReason(taken, engine.UpdateFailed, "never overwritten")
		b.RequireReason(key, engine.UpdateFailed, "Secret team/login is gone or empty")
		assert.Empty(t, b.Calls().Writes())
	})
}

func TestAKeyCanDoWithoutASecret(t *testing.T) {
	testbed.Run(t, func(b *testbed.Bed) {
		key := b.Converge(account("worker") + annotated(workerKey, "cnrm.cloud.google.com/create-gsa-key-secret", "false"))[1]
		assert.Len(t, keyIDs(b), 1)
		assert.Zero(t, b.Published("login"))
		assert.NotContains(t, b.Object(key).Status, "privateKey")
	})
}

func TestAKeyIsTakenOverFromItsStatus(t *testing.T) {
	testbed.Run(t, func(b *testbed.Bed) {
		b.Converge(account("worker"))
		made := b.Do("POST "+workerKeys, "{}")
		b.Calls()
		key := inherit(b, workerKey, engine.JSON{"name": made["name"], "privateKey": made["privateKeyData"]})
		b.Restart()
		b.RequireReady(key)
		assert.Empty(t, b.Calls().Writes())
		assert.Equal(t, made["privateKeyData"], base64.StdEncoding.EncodeToString([]byte(b.Published("login").Data["key.json"])))

		b.Stop()
		b.Do("DELETE "+iamProject+"/serviceAccounts/"+email("worker"), nil)
		b.Delete(b.Keys()...)
		b.Start()
		b.Wait(5 * time.Minute)
		assert.Empty(t, b.Keys(), "a key that went with its account is deleted")
	})
}
