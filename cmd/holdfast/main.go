// Command holdfast keeps Google Cloud the way Config Connector manifests say it should be.
package main

import (
	"github.com/holdfast-gcp/holdfast/internal/cli"
	"github.com/holdfast-gcp/holdfast/internal/command"
)

func main() { command.Main(cli.Root()) }
