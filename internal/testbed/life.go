package testbed

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/stretchr/testify/require"

	"github.com/holdfast-gcp/holdfast/engine"
	"github.com/holdfast-gcp/holdfast/internal/life"
)

// Stream makes a YAML stream of manifests, giving each the apiVersion of its kind.
func Stream(manifests ...engine.JSON) string {
	var stream strings.Builder
	kinds := Catalog().Referable()
	for _, manifest := range manifests {
		if i := slices.IndexFunc(kinds, func(k engine.Kind) bool { return k.Name == manifest["kind"] }); i >= 0 {
			manifest = with[any](manifest, "apiVersion", kinds[i].Group+"/"+kinds[i].Version)
		}
		text, _ := json.MarshalIndent(manifest, "", " ") // it was JSON before
		stream.WriteString("---\n" + string(text) + "\n")
	}
	return stream.String()
}

// Prepare brings about what a case starts from. A given object of a kind that is
// only referred to is made Ready, with the status in its manifest.
func (b *Bed) Prepare(c life.Case) {
	b.T.Helper()
	for _, call := range c.Setup {
		b.Do(call.Call, call.Body)
	}
	for name, data := range c.Secrets {
		b.PutSecret(name, data)
	}
	var keys []engine.Key
	for _, manifest := range c.Given {
		key := b.Apply(Stream(manifest))[0]
		if !slices.ContainsFunc(Catalog().Kinds(), func(k engine.Kind) bool { return k.Name == key.Kind }) {
			status, _ := manifest["status"].(engine.JSON)
			_, err := b.Report(b.T.Context(), b.Object(key), engine.Condition{Reason: engine.UpToDate, Generation: 1}, status)
			require.NoError(b.T, err)
		}
		keys = append(keys, key)
	}
	b.Settle()
	b.RequireReady(keys...)
}
