package feeds

import (
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
)

func TestSilenceIsFlaggedOnlyAfterSeveralUnechoedWrites(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r := newRig(t, Config{Subscriptions: []string{testSubscription}, Notify: matchAll})
		hear := r.subscriptions[0].echo.hear
		write := func(times int) {
			for range times {
				r.Wrote()
			}
		}
		silentAfter := func(wait time.Duration) bool {
			time.Sleep(wait)
			synctest.Wait()
			return r.metric("holdfast_feed_silent") == 1
		}

		write(2)
		assert.False(t, silentAfter(time.Hour), "two lost messages prove nothing")
		write(1)
		assert.False(t, silentAfter(14*time.Minute))
		write(5)
		assert.True(t, silentAfter(time.Minute))
		write(5)
		assert.True(t, silentAfter(time.Hour))
		assert.Equal(t, 1, r.logged("does not echo"))

		hear()
		assert.False(t, silentAfter(0))
		write(5)
		assert.False(t, silentAfter(time.Hour), "their echoes came first")
		write(5)
		assert.False(t, silentAfter(14*time.Minute))
		hear()
		assert.False(t, silentAfter(time.Hour))
	})
}
