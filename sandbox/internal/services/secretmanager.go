package services

import (
	"encoding/base64"
	"slices"
	"strconv"
	"time"

	"github.com/holdfast-gcp/holdfast/sandbox/internal/sim"
)

// Secrets do not expire, and their rotation times do not come.
func init() {
	sim.Register(sim.Collection{
		API: "secretmanager/v1", Name: "projects.secrets", IDPattern: `[\w-]{1,255}`, MaxPageSize: 25000,
		Asset: "secretmanager.googleapis.com/Secret", NameField: "{numberName}", AssetName: "{numberName}", AuditName: "{numberName}",
		Refs: []sim.Ref{
			{Field: "topics.name", Service: "pubsub", Weak: true},
			{Field: "replication.automatic.customerManagedEncryption.kmsKeyName", Service: "cloudkms", Weak: true},
			{Field: "replication.userManaged.replicas.customerManagedEncryption.kmsKeyName", Service: "cloudkms", Weak: true},
		},
		Prepare: prepareManagedSecret,
		Render: func(_ *sim.Call, secret *sim.Resource, view sim.Object) {
			if period := secret.Data.Get("rotation.rotationPeriod"); period != nil {
				view.Set("rotation.rotationPeriod", period) // documented as input only, and returned
			}
		},
		Verbs: map[string]sim.Handler{"addVersion": addSecretVersion},
	})

	sim.Register(sim.Collection{
		API: "secretmanager/v1", Name: "projects.secrets.versions", GoesWithParent: true,
		Asset: "secretmanager.googleapis.com/SecretVersion", NameField: "{numberName}", AssetName: "{numberName}", AuditName: "{numberName}",
		Verbs: map[string]sim.Handler{
			"list":    listSecretVersions,
			"access":  accessSecretVersion,
			"enable":  setSecretVersionState("ENABLED"),
			"disable": setSecretVersionState("DISABLED"),
			"destroy": setSecretVersionState("DESTROYED"),
		},
	})
}

func prepareManagedSecret(c *sim.Call, old, secret *sim.Resource) error {
	data := secret.Data
	if ttl, err := time.ParseDuration(data.Str("ttl")); err == nil {
		if c.Payload().Has("expireTime") {
			return sim.Invalid("Only one of expire_time and ttl can be set.")
		}
		data.Merge(sim.Object{"ttl": nil, "expireTime": time.Now().Add(ttl).UTC().Format(time.RFC3339)})
	}
	const nextField = "rotation.nextRotationTime"
	next, _ := time.Parse(time.RFC3339, data.Str(nextField))
	period, _ := time.ParseDuration(data.Str("rotation.rotationPeriod"))
	switch {
	case data.Has("replication.automatic") == data.Has("replication.userManaged.replicas"):
		return sim.Invalid("Secret.replication must be either automatic, or user-managed with replicas.")
	case period != 0 && (period < time.Hour || next.IsZero()):
		return sim.Invalid("A rotation period must be an hour or more, and needs next_rotation_time.")
	case !next.IsZero() && !data.Has("topics"):
		return sim.Invalid("A secret with a rotation must have topics.")
	case !next.IsZero() && time.Until(next) < 5*time.Minute && (old == nil || old.Data.Str(nextField) != data.Str(nextField)):
		return sim.Invalid("next_rotation_time must be at least 5 minutes in the future.")
	}
	aliases := data.Obj("versionAliases")
	for alias := range aliases {
		if c.Find("secretmanager", secret.Name+"/versions/"+strconv.FormatInt(aliases.Int(alias), 10)) == nil {
			return sim.Invalid("The alias %q names no version of the secret.", alias)
		}
	}
	return nil
}

func addSecretVersion(c *sim.Call) (sim.Object, error) {
	secret, err := c.Target()
	if err != nil {
		return nil, err
	}
	payload, err := base64.StdEncoding.DecodeString(c.Body.Str("payload.data"))
	if err != nil || len(payload) == 0 || len(payload) > 64<<10 {
		return nil, sim.Invalid("The payload must be from 1 byte to 64 KiB, in base64.")
	}
	status := sim.Object{"automatic": sim.Object{}}
	if replicas := secret.Data.Objects("replication.userManaged.replicas"); len(replicas) > 0 {
		var statuses []sim.Object
		for _, replica := range replicas {
			statuses = append(statuses, sim.Object{"location": replica["location"]})
		}
		status = sim.Object{"userManaged": sim.Object{"replicas": statuses}}
	}
	prefix := secret.Name + "/versions/"
	version := c.New("secretmanager", prefix+strconv.Itoa(len(c.Under("secretmanager", prefix))+1), sim.Object{"state": "ENABLED", "replicationStatus": status})
	version.Private["payload"] = c.Body.Str("payload.data")
	return c.Commit(version, func() (sim.Object, error) {
		c.Save(version)
		return c.View(version), nil
	})
}

// listSecretVersions puts the newest first, which the standard list cannot.
func listSecretVersions(c *sim.Call) (sim.Object, error) {
	if _, err := sim.List(c); err != nil && !c.Query.Has("pageToken") {
		return nil, err
	}
	var versions []sim.Object
	for n := len(c.Under("secretmanager", c.Name+"/")); n > 0; n-- {
		versions = append(versions, c.View(c.Find("secretmanager", c.Name+"/"+strconv.Itoa(n))))
	}
	answer := sim.Object{"totalSize": len(versions)}
	skipped, _ := strconv.Atoi(c.Query.Get("pageToken"))
	versions = slices.Delete(versions, 0, min(max(skipped, 0), len(versions)))
	if size, _ := strconv.Atoi(c.Query.Get("pageSize")); size > 0 && size < len(versions) {
		versions, answer["nextPageToken"] = versions[:size], strconv.Itoa(skipped+size)
	}
	if len(versions) > 0 {
		answer["versions"] = versions
	}
	return answer, nil
}

func accessSecretVersion(c *sim.Call) (sim.Object, error) {
	version, err := c.Target()
	if err != nil {
		return nil, err
	}
	if state := version.Data.Str("state"); state != "ENABLED" {
		return nil, sim.Precondition("%s is in state %s.", version.Name, state)
	}
	return sim.Object{"name": version.Data["name"], "payload": sim.Object{"data": version.Private["payload"]}}, nil
}

func setSecretVersionState(state string) sim.Handler {
	return sim.Edit(func(c *sim.Call, data sim.Object) error {
		switch etag := c.Body.Str("etag"); {
		case etag != "" && etag != data.Str("etag"):
			return c.Stale("etag")
		case data.Str("state") == "DESTROYED":
			return sim.Precondition("%s is in state DESTROYED.", c.Name)
		case state == "DESTROYED":
			data["destroyTime"] = sim.Now()
		}
		data["state"] = state
		return nil
	})
}
