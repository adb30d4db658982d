package sandboxctl

import (
	"encoding/json"
	"time"
)

const (
	// Organization holds every project that was not created elsewhere.
	Organization = "organizations/100000000001"

	// DefaultAccount is the all-powerful caller of a request with no token.
	DefaultAccount = "default-caller@example.com"
	// DefaultOutsider is who a Client acts as, until told otherwise.
	DefaultOutsider = "outsider@example.com"
	// OutsiderHeader marks an outsider's request, and carries the address.
	OutsiderHeader = "X-Sandbox-Outsider"
)

// What the sandbox's metadata server says about the cluster.
const (
	ClusterProject  = "sandbox"
	ClusterLocation = "local"
	ClusterName     = "hub"
)

// Call is one request that the cloud has answered.
type Call struct {
	Method string `json:"method"`
	Host   string `json:"host"`
	Path   string `json:"path"`
	// Status is 0 if the connection was dropped.
	Status int `json:"status"`

	// Seq counts from 1. Pass it as since to get the calls that follow.
	Seq  int       `json:"seq"`
	Time time.Time `json:"time"`
	// RPC is the method's name in the API tables, as in "projects.topics.patch".
	RPC string `json:"rpc,omitempty"`
	// Write tells a change from a read, which may be a POST too.
	Write        bool            `json:"write,omitempty"`
	Account      string          `json:"account,omitempty"`
	Outsider     bool            `json:"outsider,omitempty"`
	QuotaProject string          `json:"quotaProject,omitempty"`
	Query        string          `json:"query,omitempty"`
	Body         json.RawMessage `json:"body,omitempty"`
	// Error is the message of a refusal.
	Error string `json:"error,omitempty"`
}

// Faults is everything that is wrong with the cloud. The zero value is a
// healthy one. Outsiders meet only Unstored and Messages.
type Faults struct {
	// Seed restarts the random choices of rules and messages.
	Seed    uint64        `json:"seed,omitempty"`
	Latency time.Duration `json:"latency,omitempty"`

	OperationTime       time.Duration            `json:"operationTime,omitempty"`
	OperationTimeByHost map[string]time.Duration `json:"operationTimeByHost,omitempty"`

	Quotas []Quota `json:"quotas,omitempty"`
	// Rules are tried in order, and the first that fires wins.
	Rules []Rule `json:"rules,omitempty"`

	// StaleReads is how long reads still show what an update replaced.
	StaleReads time.Duration `json:"staleReads,omitempty"`
	// HiddenAfterCreate is how long reads miss a new resource.
	HiddenAfterCreate time.Duration `json:"hiddenAfterCreate,omitempty"`
	Unstored          []Field       `json:"unstored,omitempty"`

	Messages MessageFaults `json:"messages,omitzero"`
}

// Access is a class of calls.
type Access string

// The classes of calls.
const (
	Read  Access = "read"
	Write Access = "write"
)

// Quota limits the calls to one API, for each quota project.
type Quota struct {
	Host string `json:"host"`
	// Access is empty to count reads and writes together.
	Access Access `json:"access,omitempty"`
	Limit  int    `json:"limit"`
	// Window is how often the quota is refilled: a minute by default.
	Window time.Duration `json:"window,omitempty"`
}

// Stage is the moment at which a Rule strikes.
type Stage string

// The stages of a call.
const (
	Before      Stage = ""          // nothing is done
	After       Stage = "after"     // the work is done, and the answer lost
	InOperation Stage = "operation" // the call is accepted, and its operation fails
)

// Rule makes matching calls fail. An empty condition matches every call.
type Rule struct {
	Method string `json:"method,omitempty"`
	Host   string `json:"host,omitempty"`
	// Path is a regular expression, sought anywhere in the path.
	Path   string `json:"path,omitempty"`
	Access Access `json:"access,omitempty"`

	// Times is how often the rule fires; 0 is without end.
	Times int `json:"times,omitempty"`
	// Probability is the chance that it fires; 0 is always.
	Probability float64 `json:"probability,omitempty"`
	Stage       Stage   `json:"stage,omitempty"`

	// Delay holds the answer back. With no Status or Drop, that is all.
	Delay   time.Duration `json:"delay,omitempty"`
	Status  int           `json:"status,omitempty"`
	Reason  string        `json:"reason,omitempty"`
	Message string        `json:"message,omitempty"`
	// Drop closes the connection without an answer.
	Drop bool `json:"drop,omitempty"`
}

// Field names a field of an API's resources, as in "versioning.enabled".
type Field struct {
	Host string `json:"host"`
	Path string `json:"path"`
}

// MessageFaults spoils what feeds and sinks publish. Chances run from 0 to 1.
type MessageFaults struct {
	Drop      float64 `json:"drop,omitempty"`
	DropAsset float64 `json:"dropAsset,omitempty"`
	DropAudit float64 `json:"dropAudit,omitempty"`
	Repeat    float64 `json:"repeat,omitempty"`
	// Delay makes every message late. Jitter adds a random share of itself to
	// each, which reorders them.
	Delay  time.Duration `json:"delay,omitempty"`
	Jitter time.Duration `json:"jitter,omitempty"`
}

// Grant lets an account make calls.
type Grant struct {
	Account string `json:"account"`
	// Project is a project id, a name such as "folders/1", or "*" for all.
	Project string `json:"project"`
	// Host is empty for every API.
	Host string `json:"host,omitempty"`
	// Access Write includes Read.
	Access Access `json:"access"`
}

// Token is a bearer token and its account.
type Token struct {
	Account string `json:"account,omitempty"`
	Token   string `json:"token,omitempty"`
}
