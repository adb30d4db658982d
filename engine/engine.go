package engine

import (
	"context"
	"log/slog"
)

// Engine is being written.
type Engine struct{ log *slog.Logger }

// Spend charges a call.
func Spend(context.Context, Quota) error { return nil }
