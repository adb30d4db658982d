package sim_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/holdfast-gcp/holdfast/sandbox/internal/sim"
)

func TestFilters(t *testing.T) {
	entry := sim.Object{"logName": "projects/p/logs/a%2Fb", "severity": "NOTICE", "op": sim.Object{"last": true}}
	for source, want := range map[string]bool{
		``:                                    true,
		`log_id("a/b") logName:"A%2Fb"`:       true,
		`log_id("b")`:                         false,
		`severity>=ERROR`:                     false,
		`severity=("INFO" OR "NOTICE")`:       true,
		`NOT op.first:* AND op.last=true`:     true,
		`-op.last:*`:                          false,
		`op.last=true OR a=b AND a=b`:         false,
		`logName=~"^projects/" (a=b OR -a=c)`: true,
	} {
		filter, err := sim.ParseFilter(source)
		require.NoError(t, err, source)
		assert.Equal(t, want, filter(entry), source)
	}
	for _, source := range []string{`a=`, `(a=b`, `a=b)`, `a=~"("`, `a="b`, `a=b OR`} {
		_, err := sim.ParseFilter(source)
		assert.Error(t, err, source)
	}
}
