package engine

// Quota is one of the cloud's rate limits.
type Quota struct {
	// Project is the one charged; empty for that of the default credentials.
	Project string
	// API is the service's short name, as in "pubsub".
	API   string
	Write bool
}
