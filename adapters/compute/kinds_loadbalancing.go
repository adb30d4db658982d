package compute

import "github.com/holdfast-gcp/holdfast/adapters/driver"

var loadBalancing = []driver.Kind{}
