package ledger

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
	"fmt"
	"log/slog"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	bolt "go.etcd.io/bbolt"

	"github.com/holdfast-gcp/holdfast/engine"
)

const table engine.Table = "things"

func open(t testing.TB, path string) *Ledger {
	t.Helper()
	l, err := Open(path, nil)
	require.NoError(t, err)
	t.Cleanup(func() { assert.NoError(t, l.Close()) })
	return l
}

func tempPath(t testing.TB) string { return filepath.Join(t.TempDir(), "ledger.db") }

func contents(t *testing.T, l *Ledger) map[string]string {
	t.Helper()
	found := map[string]string{}
	require.NoError(t, l.Each(table, func(key string, value []byte) error {
		found[key] = string(value)
		return nil
	}))
	return found
}

func read(t *testing.T, path string) []byte {
	t.Helper()
	data, err := os.ReadFile(path)
	require.NoError(t, err)
	return data
}

func commits(t *testing.T, l *Ledger) (id int) {
	t.Helper()
	require.NoError(t, l.db.View(func(tx *bolt.Tx) error { id = tx.ID(); return nil }))
	return id
}

func TestWritesSurviveInOrder(t *testing.T) {
	path := filepath.Join(t.TempDir(), "new", "ledger.db")
	l := open(t, path)
	buffer := []byte("first")
	l.Put(table, "a", buffer)
	copy(buffer, "XXXXX")
	l.Put(table, "b", []byte("old"))
	l.Put(table, "b", []byte("new"))
	l.Put(table, "c", []byte("gone"))
	l.Delete(table, "c")
	l.Put(table, "empty", nil)
	l.Put(table, "", []byte("cannot be stored"))
	l.Put("other", "a", []byte("elsewhere"))
	require.NoError(t, l.Close())

	before := read(t, path)
	l = open(t, path)
	assert.Equal(t, map[string]string{"a": "first", "b": "new", "empty": ""}, contents(t, l))
	require.NoError(t, l.Close())
	assert.True(t, bytes.Equal(before, read(t, path)), "reading changed the file")

	l.Put(table, "late", nil)
	assert.ErrorIs(t, l.Sync(t.Context()), errClosed)
}

func TestWritesAreCommittedInGroups(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		l := open(t, "")
		start, before := time.Now(), commits(t, l)
		require.NoError(t, l.Sync(t.Context()))
		for i := range 100 {
			l.Put(table, strconv.Itoa(i), nil)
		}
		synctest.Wait()
		assert.Equal(t, before, commits(t, l))
		time.Sleep(commitDelay)
		synctest.Wait()
		assert.Equal(t, before+1, commits(t, l))

		l.Put(table, "urgent", nil)
		require.NoError(t, l.Sync(t.Context()))
		assert.Equal(t, before+2, commits(t, l))
		assert.Equal(t, commitDelay, time.Since(start), "Sync waited for the timer")
	})
}

func TestSyncCoversItsOwnWrite(t *testing.T) {
	l := open(t, "")
	var wg sync.WaitGroup
	for worker := range 8 {
		wg.Go(func() {
			for i := range 50 {
				key := fmt.Sprint(worker, "/", i)
				l.Put(table, key, nil)
				assert.NoError(t, l.Sync(t.Context()))
				assert.NoError(t, l.db.View(func(tx *bolt.Tx) error {
					assert.NotNil(t, tx.Bucket([]byte(tablePrefix+table)).Get([]byte(key)))
					return nil
				}))
			}
		})
	}
	wg.Wait()
}

func TestFailedCommitIsReportedAndRetried(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var log bytes.Buffer
		l, err := Open(tempPath(t), slog.New(slog.NewTextHandler(&log, nil)))
		require.NoError(t, err)
		defer l.Close()
		l.db.MaxSize = 64 << 10
		l.Put(table, "big", make([]byte, 1<<20))
		l.Put(table, "a", []byte("old"))
		require.ErrorContains(t, l.Sync(t.Context()), "writing the ledger")
		l.Put(table, "a", []byte("new"))
		synctest.Wait()
		assert.Contains(t, log.String(), "ledger commit failed")

		before := commits(t, l)
		tx, err := l.db.Begin(true) // for its lock
		require.NoError(t, err)
		l.db.MaxSize = 0
		require.NoError(t, tx.Rollback())
		time.Sleep(retryDelay)
		synctest.Wait()
		assert.Equal(t, before+1, commits(t, l))
		found := contents(t, l)
		assert.Len(t, found["big"], 1<<20)
		assert.Equal(t, "new", found["a"])
	})
}

func TestThrowAwayLedgerLeavesNothing(t *testing.T) {
	dir := t.TempDir()
	t.Setenv("TMPDIR", dir)
	l := open(t, "")
	l.Put(table, "a", []byte("1"))
	assert.Equal(t, map[string]string{"a": "1"}, contents(t, l))
	left, err := os.ReadDir(dir)
	require.NoError(t, err)
	assert.Empty(t, left)
}

func TestRefusalsLeaveTheFileAlone(t *testing.T) {
	refused := func(t *testing.T, path, message string) {
		_, err := Open(path, nil)
		require.ErrorContains(t, err, message)
		aside, _ := filepath.Glob(path + ".corrupt-*")
		assert.Empty(t, aside)
	}
	t.Run("newer format", func(t *testing.T) {
		path := tempPath(t)
		l := open(t, path)
		require.NoError(t, l.db.Update(func(tx *bolt.Tx) error {
			return tx.Bucket([]byte(metaBucket)).Put([]byte(formatKey), []byte("2"))
		}))
		require.NoError(t, l.Close())
		before := read(t, path)
		refused(t, path, "newer holdfast, in format 2")
		assert.True(t, bytes.Equal(before, read(t, path)))
	})
	t.Run("held", func(t *testing.T) {
		path := tempPath(t)
		open(t, path)
		refused(t, path, "held by another process")
	})
	t.Run("folder", func(t *testing.T) { refused(t, t.TempDir(), "not a regular file") })
	t.Run("no permission", func(t *testing.T) {
		if os.Geteuid() == 0 {
			t.Skip("root can read any file")
		}
		path := tempPath(t)
		require.NoError(t, os.WriteFile(path, []byte("unreadable"), 0))
		refused(t, path, "permission denied")
	})
}

// Whatever the damage, the ledger opens and works, either whole or empty.
func TestDamageIsSetAside(t *testing.T) {
	original := tempPath(t)
	l := open(t, original)
	for i := range 300 {
		l.Put(table, fmt.Sprint("key", i), bytes.Repeat([]byte{byte(i)}, 100))
	}
	whole := contents(t, l)
	require.NoError(t, l.Close())
	sound, page := read(t, original), os.Getpagesize()

	damaged := map[string][]byte{
		"garbage":      bytes.Repeat([]byte("garbage "), 5000),
		"short":        []byte("x"),
		"headers only": sound[:2*page],
		"truncated":    sound[:8*page],
		"flipped bit":  bytes.Replace(sound, []byte{7, 7, 7, 7}, []byte{7, 7, 6, 7}, 1),
	}
	random := rand.NewChaCha8([32]byte{1})
	for at := 2 * page; at < min(len(sound), 26*page); at += page {
		for _, kept := range []int{0, 16} { // with and without the page's header
			data := bytes.Clone(sound)
			_, _ = random.Read(data[at+kept : at+page])
			damaged[fmt.Sprint("page ", at/page, " from ", kept)] = data
		}
	}
	for at := 2 * page; at+page <= len(sound); at += page {
		if binary.NativeEndian.Uint16(sound[at+8:]) == branchPage {
			loop, wild := bytes.Clone(sound), bytes.Clone(sound)
			copy(loop[at+headerSize+8:], sound[at:at+8])
			binary.NativeEndian.PutUint32(wild[at+headerSize+elementSize:], 1<<26)
			damaged["branch that is its own child"], damaged["branch key outside the file"] = loop, wild
		}
	}
	require.Contains(t, damaged, "branch that is its own child")
	for name, data := range damaged {
		t.Run(name, func(t *testing.T) {
			path := tempPath(t)
			require.NoError(t, os.WriteFile(path, data, 0o600))
			var log bytes.Buffer
			l, err := Open(path, slog.New(slog.NewTextHandler(&log, nil)))
			require.NoError(t, err)
			if aside, _ := filepath.Glob(path + ".corrupt-*"); len(aside) == 0 {
				require.Contains(t, name, "page ", "only an unused page can be damaged unnoticed")
				assert.Equal(t, whole, contents(t, l))
			} else {
				assert.Empty(t, contents(t, l))
				assert.True(t, bytes.Equal(data, read(t, aside[0])))
				assert.Contains(t, log.String(), filepath.Base(aside[0]))
			}
			l.Put(table, "a", nil)
			require.NoError(t, l.Close())
		})
	}
}

func TestUseIsNotMistakenForDamage(t *testing.T) {
	path, random, want := tempPath(t), rand.New(rand.NewPCG(1, 2)), map[string]string{}
	for round := range 12 {
		l := open(t, path)
		require.True(t, maps.Equal(want, contents(t, l)), "round %d", round)
		for i := range 1500 {
			key := fmt.Sprint("key", random.IntN(1000))
			if random.IntN(4) < round%5 {
				l.Delete(table, key)
				delete(want, key)
			} else {
				want[key] = strings.Repeat("v", random.IntN(1<<random.IntN(16)))
				l.Put(table, key, []byte(want[key]))
			}
			if i%500 == 0 {
				require.NoError(t, l.Sync(t.Context()))
			}
		}
		require.NoError(t, l.Close())
	}
}

func TestDriftHistory(t *testing.T) {
	l, now := open(t, ""), time.Now().UTC()
	drift := func(name string, age time.Duration) engine.Drift {
		return engine.Drift{Object: engine.Key{Kind: "Topic", Namespace: "ns", Name: name}, Detected: now.Add(-age)}
	}
	repaired := drift("a", time.Minute)
	l.AddDrift(repaired)
	l.AddDrift(drift("b", time.Second))
	l.AddDrift(drift("expired", maxDriftAge+time.Hour))
	require.NoError(t, l.Sync(t.Context()))
	repaired.Repaired = now
	repaired.Changes = []engine.Change{{Path: "spec.x", Live: true, Wanted: []any{"y"}}}
	l.AddDrift(repaired)
	drifts, err := l.Drifts()
	require.NoError(t, err)
	assert.Equal(t, []engine.Drift{drift("b", time.Second), repaired}, drifts)

	huge, long := drift("huge", 0), strings.Repeat("é", 50_000)
	for range 500 {
		huge.Changes = append(huge.Changes, engine.Change{Path: "spec.x", Live: long, Wanted: []any{long}})
	}
	l.AddDrift(huge)
	assert.Equal(t, long, huge.Changes[0].Live, "the caller's entry was changed")
	for i := range maxDrifts {
		l.AddDrift(drift("older", time.Hour+time.Duration(i)))
	}
	drifts, err = l.Drifts()
	require.NoError(t, err)
	require.Len(t, drifts, maxDrifts)
	assert.Equal(t, long[:maxValueBytes]+"…", drifts[0].Changes[0].Live)
	encoded, err := json.Marshal(drifts[0])
	require.NoError(t, err)
	assert.Less(t, len(encoded), 2*maxDriftValues)
}

func BenchmarkLedger(b *testing.B) {
	keys, value := make([]string, 10_000), make([]byte, 300)
	for i := range keys {
		keys[i] = fmt.Sprint("PubSubTopic team/topic-", i)
	}
	b.Run("Put", func(b *testing.B) {
		l := open(b, tempPath(b))
		b.ReportAllocs()
		for i := 0; b.Loop(); i++ {
			l.Put(table, keys[i%len(keys)], value)
		}
	})
	b.Run("PutAndSync", func(b *testing.B) {
		l := open(b, tempPath(b))
		b.ReportAllocs()
		b.SetParallelism(16)
		b.ResetTimer()
		b.RunParallel(func(pb *testing.PB) {
			for pb.Next() {
				l.Put(table, keys[rand.N(len(keys))], value)
				assert.NoError(b, l.Sync(b.Context()))
			}
		})
	})
}
