package compute

import "github.com/holdfast-gcp/holdfast/adapters/driver"

var networking = []driver.Kind{firewall, network, subnetwork}
