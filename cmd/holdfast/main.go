// Command holdfast keeps Google Cloud the way Config Connector manifests say it should be.
package main

import (
	"os"
	"runtime/debug"

	"github.com/holdfast-gcp/holdfast/internal/cli"
	"github.com/holdfast-gcp/holdfast/internal/command"
)

// gcPercent is half of Go's default. Most of the heap is objects that stay, and
// little is allocated at rest, so room for as much again would be wasted.
const gcPercent = 50

func main() {
	if os.Getenv("GOGC") == "" {
		debug.SetGCPercent(gcPercent)
	}
	command.Main(cli.Root())
}
