package compute

import "github.com/holdfast-gcp/holdfast/adapters/driver"

var machines = []driver.Kind{}
