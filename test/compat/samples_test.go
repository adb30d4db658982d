//go:build compat

package compat

import (
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"sigs.k8s.io/yaml"

	"github.com/holdfast-gcp/holdfast/adapters/driver"
	"github.com/holdfast-gcp/holdfast/engine"
	"github.com/holdfast-gcp/holdfast/internal/life"
	"github.com/holdfast-gcp/holdfast/internal/sandboxctl"
	"github.com/holdfast-gcp/holdfast/internal/testbed"
)

// sample is a folder of manifests that belong together.
type sample struct {
	title, manifests string
	sampleNotes
}

// sampleNotes, in testdata/Kind.yaml by the sample's title, say what a sample takes for granted.
type sampleNotes struct {
	Setup []life.Call `json:"setup"`
	// Invalid says why the sample cannot become Ready anywhere, and Refusal is what holdfast says of it.
	Invalid string `json:"invalid"`
	Refusal string `json:"refusal"`
	// Fill replaces text that the reader of a sample is meant to replace.
	Fill map[string]string `json:"fill"`
}

var (
	kindLine  = regexp.MustCompile(`(?m)^apiVersion: \S+\.cnrm\.cloud\.google\.com/\S+\s+kind: (\w+)`)
	fillBlank = strings.NewReplacer(
		"${PROJECT_ID?}", testbed.Project, "${PROJECT_ID}", testbed.Project, "${HOST_PROJECT_ID?}", "host-project",
		"${ORG_ID?}", strings.TrimPrefix(sandboxctl.Organization, "organizations/"), "${FOLDER_ID?}", "200000000002",
		"${BILLING_ACCOUNT_ID?}", "0A0A0A-1B1B1B-2C2C2C", "${BILLING_ACCOUNT_ID_FOR_BILLING_RESOURCES?}", "0A0A0A-1B1B1B-2C2C2C",
		"${GSA_EMAIL?}", "controller@"+testbed.Project+".iam.gserviceaccount.com",
		"${ATTACHED_CLUSTER_NAME?}", "attached", "${ATTACHED_CLUSTER_PLATFORM_VERSION?}", "1.30.0-gke.1",
		"${DISTRIBUTION?}", "eks", "${ISSUER_URL?}", "https://issuer.example.com",
	)
)

// samples returns those whose kinds are all supported.
func samples(t *testing.T) (found []sample) {
	root, supported := material(t, "samples"), kindNames()
	require.NoError(t, filepath.WalkDir(root, func(dir string, entry fs.DirEntry, err error) error {
		paths, _ := filepath.Glob(filepath.Join(dir, "*.yaml"))
		if err != nil || !entry.IsDir() || len(paths) == 0 {
			return err
		}
		s := sample{title: strings.TrimPrefix(dir, root+"/")}
		for _, path := range paths {
			text, err := os.ReadFile(path)
			require.NoError(t, err)
			s.manifests += "\n---\n" + fillBlank.Replace(string(text))
		}
		kind, _, _ := strings.Cut(s.title, "/")
		var notes map[string]sampleNotes
		if text, err := os.ReadFile(filepath.Join("testdata", kind+".yaml")); err == nil {
			require.NoError(t, yaml.UnmarshalStrict(text, &notes))
		}
		s.sampleNotes = notes[s.title]
		for blank, value := range s.Fill {
			s.manifests = strings.ReplaceAll(s.manifests, blank, value)
		}
		if !slices.ContainsFunc(kindLine.FindAllStringSubmatch(s.manifests, -1), func(m []string) bool { return !slices.Contains(supported, m[1]) }) {
			found = append(found, s)
		}
		return nil
	}))
	require.NotEmpty(t, found)
	return found
}

func TestSamplesBecomeReady(t *testing.T) {
	for _, s := range samples(t) {
		t.Run(s.title, func(t *testing.T) {
			t.Parallel()
			testbed.Run(t, func(b *testbed.Bed) {
				// What a project has before anybody writes a manifest.
				b.Do("POST compute.googleapis.com/compute/v1/projects/"+testbed.Project+"/global/networks", `{"name": "default", "autoCreateSubnetworks": true}`)
				b.Do("POST iam.googleapis.com/v1/projects/"+testbed.Project+"/serviceAccounts", `{"accountId": "controller"}`)
				number := driver.Text(b.Do("GET cloudresourcemanager.googleapis.com/v1/projects/"+testbed.Project, nil), "projectNumber")
				b.Prepare(life.Case{Setup: s.Setup})

				keys := b.Apply(strings.ReplaceAll(s.manifests, "${PROJECT_NUMBER?}", number))
				b.Settle()
				if s.Invalid != "" {
					require.NotEmpty(t, s.Refusal)
					refused := func(key engine.Key) bool { return strings.Contains(b.Object(key).Condition.Message, s.Refusal) }
					require.True(t, slices.ContainsFunc(keys, refused), "no object is refused with %q", s.Refusal)
					return
				}
				b.RequireReady(keys...)
				b.Calls()
				b.LoseLedger()
				require.Empty(t, b.Calls().Writes(), "a second pass")
				b.RequireReady(keys...)
			})
		})
	}
}
