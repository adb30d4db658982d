package engine

import (
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"fmt"
)

// Digest is a short hash, stable across releases.
type Digest string

// DigestOf hashes the JSON form of its arguments, which must have one.
func DigestOf(values ...any) Digest {
	data, err := json.Marshal(values)
	if err != nil {
		panic(fmt.Sprintf("digest of a value that is not JSON: %v", err))
	}
	sum := sha256.Sum256(data)
	return Digest(base64.RawURLEncoding.EncodeToString(sum[:12]))
}
