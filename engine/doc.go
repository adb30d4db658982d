// Package engine is holdfast's one reconciliation lifecycle.
//
// It takes desired state from a [Source], has an [Adapter] per kind read and
// write the cloud, remembers what it did in a [Ledger], and is told of outside
// changes through [Engine.Notify]. It knows no kind, no HTTP and no Pub/Sub.
//
// To read the code, follow one object: tracking.go notices it, prepare.go
// resolves it, converge.go reads and writes the cloud as decide.go or
// deletion.go directs, and conclude.go reports the outcome.
package engine
