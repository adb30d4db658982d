package iam_test

import (
	"fmt"
	"log/slog"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/holdfast-gcp/holdfast/engine"
	"github.com/holdfast-gcp/holdfast/internal/sandboxctl"
	"github.com/holdfast-gcp/holdfast/internal/testbed"
)

func audit(name, logs string) string {
	return manifest("IAMAuditConfig", name, onProject+", service: allServices, auditLogConfigs: ["+logs+"]")
}

func TestOneReadServesEveryIdleObjectOnAPolicy(t *testing.T) {
	const projects, members = 20, 1000
	testbed.Run(t, func(b *testbed.Bed) {
		b.LogLevel.Set(slog.LevelWarn)
		var manifests strings.Builder
		for i := range members {
			manifests.WriteString(manifest("IAMPolicyMember", fmt.Sprint("m", i),
				fmt.Sprintf(`resourceRef: {kind: Project, external: shop-%02d}, role: roles/viewer, member: "user:u%d@example.com"`, i%projects, i)))
		}
		b.Stop()
		keys := b.Apply(manifests.String())
		b.Restart()
		b.Wait(2 * time.Minute)
		b.RequireReady(keys...)
		assert.LessOrEqual(t, len(policyWrites(b)), 5*projects, "grants are written together")

		b.Wait(time.Hour)
		calls := b.Calls()
		assert.Empty(t, calls.Writes())
		assert.GreaterOrEqual(t, len(calls), 6*projects, "each policy is checked within its interval")
		assert.LessOrEqual(t, len(calls), 8*projects)
	})
}

func TestFourKindsShareOnePolicy(t *testing.T) {
	testbed.Run(t, func(b *testbed.Bed) {
		conditional := manifest("IAMPolicyMember", "nights", onProject+`, role: roles/storage.admin, member: "`+bob+`", condition: {title: nights, expression: "true"}`)
		keys := b.Converge(whole("all", "roles/viewer", ada) + partial("some", "roles/storage.admin", ada, bob) + conditional + audit("reads", "{logType: DATA_READ}"))
		want := []string{"roles/viewer " + ada, "roles/storage.admin " + ada, "roles/storage.admin " + bob, "roles/storage.admin " + bob + " nights", "allServices DATA_READ"}
		requirePolicy(b, want...)

		b.Calls()
		b.LoseLedger()
		b.Wait(time.Hour)
		require.Empty(t, b.Calls().Writes(), "nobody fights")

		b.Stop()
		b.Do("POST "+project+":setIamPolicy", `{"updateMask": "bindings,auditConfigs", "policy": {"bindings": [{"role": "roles/editor", "members": ["`+eve+`"]}]}}`)
		b.Restart()
		requirePolicy(b, want...)
		b.RequireReady(keys...)

		remove(b, keys[0])
		requirePolicy(b, want[1:]...)
		remove(b, keys[1:]...)
		requirePolicy(b)
	})
}

func TestTheRepairsOfSeveralKindsGoInOneWrite(t *testing.T) {
	testbed.Run(t, func(b *testbed.Bed) {
		b.Converge(whole("all", "roles/viewer", ada) + partial("some", "roles/browser", ada) + member("one", "roles/browser", bob) + audit("reads", "{logType: DATA_READ}"))
		b.Wait(time.Minute)
		b.Calls()
		b.Hear(engine.AssetFeed)
		b.SetFaults(sandboxctl.Faults{Latency: time.Second})
		b.Do("POST "+project+":setIamPolicy", `{"updateMask": "bindings,auditConfigs", "policy": {"version": 1}}`)
		b.Settle()
		requirePolicy(b, "roles/viewer "+ada, "roles/browser "+ada, "roles/browser "+bob, "allServices DATA_READ")
		assert.Less(t, len(policyWrites(b)), 4)
	})
}

func TestAGrantStaysWhileAnyObjectClaimsIt(t *testing.T) {
	holders := map[string]func(name string) string{
		"member":  func(name string) string { return member(name, "roles/viewer", ada) },
		"partial": func(name string) string { return partial(name, "roles/viewer", "user:Ada@example.com") },
		"policy":  func(name string) string { return whole(name, "roles/viewer", ada) },
	}
	for first, leaving := range holders {
		for second, staying := range holders {
			t.Run(first+" leaves it to "+second, func(t *testing.T) {
				testbed.Run(t, func(b *testbed.Bed) {
					grant(b, "roles/viewer", ada)
					keys := b.Converge(leaving("leaving") + staying("staying"))
					b.Stop()
					b.Delete(keys[0])
					b.LoseLedger()
					require.Equal(t, keys[1:], b.Keys())
					require.Empty(t, b.Calls().Writes())
					remove(b, keys[1])
					requirePolicy(b)
				})
			})
		}
	}
}

func TestNoGrantIsRevokedBeforeEveryObjectHasBeenSeen(t *testing.T) {
	// This object is slow to resolve, since it gives the project by number.
	inheritSlowMember := func(b *testbed.Bed) {
		number := b.Do("GET "+project, nil)["projectNumber"].(string)
		inherit(b, strings.Replace(member("slow", "roles/viewer", ada), testbed.Project, "projects/"+number, 1), nil)
		b.SetFaults(sandboxctl.Faults{Rules: []sandboxctl.Rule{{Path: number + "$", Delay: 3 * time.Second}}})
		b.Calls()
	}
	t.Run("by a policy", func(t *testing.T) {
		testbed.Run(t, func(b *testbed.Bed) {
			grant(b, "roles/viewer", ada)
			grant(b, "roles/viewer", eve)
			inheritSlowMember(b)
			b.Apply(whole("all", "roles/viewer", bob))
			b.Restart()
			requirePolicy(b, "roles/viewer "+ada, "roles/viewer "+bob)
			assert.Len(t, policyWrites(b), 1)
		})
	})
	t.Run("by a deletion", func(t *testing.T) {
		testbed.Run(t, func(b *testbed.Bed) {
			grant(b, "roles/viewer", ada)
			b.Delete(inherit(b, partial("some", "roles/viewer", ada), engine.JSON{"lastAppliedBindings": viewers(ada)}))
			inheritSlowMember(b)
			b.Restart()
			assert.Len(t, b.Keys(), 1)
			assert.Empty(t, policyWrites(b))
		})
	})
}

func TestAnEditedMemberMovesInOneWrite(t *testing.T) {
	testbed.Run(t, func(b *testbed.Bed) {
		b.Converge(member("one", "roles/viewer", ada))
		b.Calls()
		b.Converge(member("one", "roles/editor", ada))
		requirePolicy(b, "roles/editor "+ada)
		assert.Len(t, policyWrites(b), 1)
	})
}

func TestTheRemnantOfADeletedAccountGoesWithItsGrant(t *testing.T) {
	const from = "memberFrom: {serviceAccountRef: {name: worker}}"
	for kind, spec := range map[string]string{
		"IAMPolicyMember":  "role: roles/viewer, " + from,
		"IAMPartialPolicy": "bindings: [{role: roles/viewer, members: [{" + from + "}]}]",
	} {
		t.Run(kind, func(t *testing.T) {
			testbed.Run(t, func(b *testbed.Bed) {
				keys := b.Converge(account("worker") + manifest(kind, "views", onProject+", "+spec))
				id := b.Object(keys[0]).Status["uniqueId"]
				remove(b, keys[0])
				requirePolicy(b, fmt.Sprintf("roles/viewer deleted:serviceAccount:%s?uid=%s", email("worker"), id))
				b.LoseLedger()
				remove(b, keys[1])
				requirePolicy(b)
			})
		})
	}
}

func TestAnAccountThatIsMadeAgainReplacesItsRemnant(t *testing.T) {
	testbed.Run(t, func(b *testbed.Bed) {
		worker := "serviceAccount:" + email("worker")
		b.Converge(account("worker"))
		b.Converge(member("views", "roles/viewer", worker))
		b.Do("DELETE "+iamProject+"/serviceAccounts/"+email("worker"), nil)
		b.Wait(10 * time.Minute)
		b.RequireReady(b.Keys()...)
		requirePolicy(b, "roles/viewer "+worker)
	})
}

func TestARemnantInTheSpecIsKeptAndNeverAdded(t *testing.T) {
	testbed.Run(t, func(b *testbed.Bed) {
		kept, purged := "deleted:"+bob+"?uid=1", "deleted:"+eve+"?uid=2"
		grant(b, "roles/viewer", kept)
		grant(b, "roles/viewer", "deleted:"+ada+"?uid=3")
		b.Converge(whole("all", "roles/viewer", kept, purged))
		requirePolicy(b, "roles/viewer "+kept)
	})
}

func TestAnAccountThatIsNotVisibleYetHoldsUpOnlyItsOwnGrant(t *testing.T) {
	testbed.Run(t, func(b *testbed.Bed) {
		b.SetFaults(sandboxctl.Faults{HiddenAfterCreate: 70 * time.Second})
		b.Do("POST "+iamProject+"/serviceAccounts", `{"accountId": "worker"}`)
		worker := "serviceAccount:" + email("worker")
		b.Stop()
		keys := b.Apply(partial("early", "roles/viewer", worker) + member("one", "roles/viewer", ada) + audit("reads", "{logType: DATA_READ}"))
		b.Start()
		b.Wait(10 * time.Second)
		b.RequireReady(keys[1:]...)
		b.RequireReason(keys[0], engine.UpdateFailed, "does not exist")
		assert.NotContains(t, b.Object(keys[0]).Status, "lastAppliedBindings")

		b.Wait(3 * time.Minute)
		b.RequireReady(keys...)
		requirePolicy(b, "roles/viewer "+worker, "roles/viewer "+ada, "allServices DATA_READ")
	})
}

func viewers(who ...any) []any { return []any{engine.JSON{"role": "roles/viewer", "members": who}} }

func TestAPartialPolicyTakesOverWhatItsStatusRecords(t *testing.T) {
	testbed.Run(t, func(b *testbed.Bed) {
		for _, who := range []string{ada, bob, eve} {
			grant(b, "roles/viewer", who)
		}
		key := inherit(b, partial("some", "roles/viewer", ada), engine.JSON{"lastAppliedBindings": viewers(ada, bob)})
		b.Restart()
		requirePolicy(b, "roles/viewer "+ada, "roles/viewer "+eve)
		assert.Equal(t, engine.JSON{"lastAppliedBindings": viewers(ada), "allBindings": viewers(ada, eve)}, b.Object(key).Status)

		grant(b, "roles/viewer", bob) // no longer its own
		b.LoseLedger()
		assert.Equal(t, viewers(ada, bob, eve), b.Object(key).Status["allBindings"])
	})
}

func TestAPartialPolicyIsDeletedByItsStatusOnceItsReferentHasGone(t *testing.T) {
	testbed.Run(t, func(b *testbed.Bed) {
		worker := "serviceAccount:" + email("worker")
		grant(b, "roles/viewer", "deleted:"+worker+"?uid=1")
		grant(b, "roles/viewer", eve)
		key := inherit(b, manifest("IAMPartialPolicy", "some", onProject+", bindings: [{role: roles/viewer, members: [{memberFrom: {serviceAccountRef: {name: worker}}}]}]"),
			engine.JSON{"lastAppliedBindings": viewers(worker)})
		b.Restart()
		b.RequireReason(key, engine.DependencyNotFound, "worker")
		remove(b, key)
		requirePolicy(b, "roles/viewer "+eve)
	})
}

func TestAuditSettingsAreGovernedOnlyWhereTheyAreDeclared(t *testing.T) {
	testbed.Run(t, func(b *testbed.Bed) {
		b.Do("POST "+project+":setIamPolicy", `{"updateMask": "auditConfigs", "policy": {"auditConfigs": [
			{"service": "allServices", "auditLogConfigs": [{"logType": "ADMIN_READ", "exemptedMembers": ["`+eve+`"]}]},
			{"service": "storage.googleapis.com", "auditLogConfigs": [{"logType": "DATA_WRITE"}]}]}}`)
		const storage = "storage.googleapis.com DATA_WRITE"
		b.Converge(whole("all", "roles/viewer", ada))
		requirePolicy(b, "roles/viewer "+ada, "allServices ADMIN_READ "+eve, storage)

		keys := b.Converge(audit("most", `{logType: DATA_READ, exemptedMembers: ["`+bob+`"]}, {logType: DATA_WRITE}`) + audit("reads", "{logType: DATA_READ}"))
		requirePolicy(b, "roles/viewer "+ada, "allServices DATA_READ "+bob, "allServices DATA_WRITE", storage)
		remove(b, keys[0])
		requirePolicy(b, "roles/viewer "+ada, "allServices DATA_READ", storage)

		b.Converge(manifest("IAMPolicy", "all", onProject+", auditConfigs: []"))
		requirePolicy(b, "allServices DATA_READ")
	})
}

func TestModesLeaveAPolicyAlone(t *testing.T) {
	for annotation, value := range map[string]string{"holdfast.dev/mode": "report", "holdfast.dev/ignore-fields": "spec.bindings"} {
		t.Run(value, func(t *testing.T) {
			testbed.Run(t, func(b *testbed.Bed) {
				key := b.Converge(annotated(whole("all", "roles/viewer", ada), annotation, value))[0]
				grant(b, "roles/editor", eve)
				b.LoseLedger()
				b.Wait(time.Hour)
				requirePolicy(b, "roles/viewer "+ada, "roles/editor "+eve)
				assert.Equal(t, value != "report", b.Object(key).Ready())
			})
		})
	}
	testbed.Run(t, func(b *testbed.Bed) {
		grant(b, "roles/owner", eve)
		remove(b, b.Converge(annotated(whole("all", "roles/viewer", ada), "holdfast.dev/mode", "observe"))...)
		assert.Empty(t, b.Calls().Writes())
	})
}

func TestABadMemberIsNamed(t *testing.T) {
	testbed.Run(t, func(b *testbed.Bed) {
		key := b.Apply(manifest("IAMPartialPolicy", "some", onProject+`, bindings: [{role: roles/viewer, members: [{member: "`+ada+`"}, {}]}]`))[0]
		b.Settle()
		b.RequireReason(key, engine.UpdateFailed, "exactly one of spec.bindings[0].members[1].member")
	})
}
