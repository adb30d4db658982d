package services

import (
	"path"
	"strings"

	"github.com/holdfast-gcp/holdfast/sandbox/internal/sim"
)

func init() {
	sim.Register(sim.Collection{
		API: "artifactregistry/v1", Name: "projects.locations.repositories", IDPattern: `[a-z]([-a-z0-9]{0,61}[a-z0-9])?`,
		Asset: "artifactregistry.googleapis.com/Repository", AssetLacks: []string{"remoteRepositoryConfig.upstreamCredentials"},
		Required:  []string{"format"},
		Immutable: []string{"format", "mode", "kmsKeyName"},
		Defaults:  sim.Object{"mode": "STANDARD_REPOSITORY", "satisfiesPzi": true},
		Refs: []sim.Ref{
			{Field: "kmsKeyName", Service: "cloudkms", Weak: true},
			{Field: "virtualRepositoryConfig.upstreamPolicies.repository", Weak: true},
		},
		Prepare: prepareRepository,
	})
}

func prepareRepository(_ *sim.Call, _, next *sim.Resource) error {
	data := next.Data
	format, mode := data.Str("format"), data.Str("mode")
	for config, fits := range map[string]bool{
		"dockerConfig": format == "DOCKER", "mavenConfig": format == "MAVEN",
		"remoteRepositoryConfig": mode == "REMOTE_REPOSITORY", "virtualRepositoryConfig": mode == "VIRTUAL_REPOSITORY",
	} {
		if data.Has(config) && !fits {
			return sim.Invalid("%s does not suit a %s of format %s.", config, mode, format)
		}
	}
	if mode == "REMOTE_REPOSITORY" && !data.Has("remoteRepositoryConfig") {
		return sim.Invalid("A remote repository needs a remoteRepositoryConfig.")
	}
	for id, value := range data.Obj("cleanupPolicies") {
		policy := sim.Object{"policy": value}.Obj("policy")
		if policy.Has("condition") == policy.Has("mostRecentVersions") {
			return sim.Invalid("The cleanup policy %s needs either a condition or mostRecentVersions.", id)
		}
		policy.Default("condition?.tagState", "ANY")
	}
	data["registryUri"] = path.Base(next.Parent()) + "-" + strings.ToLower(format) + ".pkg.dev/" + next.Project + "/" + next.ID()
	return nil
}
