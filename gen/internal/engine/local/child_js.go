package local

import (
	"context"

	"github.com/docproof/docproof/gen/internal/engine"
)

// A browser has no child processes. There this whole program runs in a worker, which its page ends at a limit.
func runInChild(ctx context.Context, request engine.Request) (engine.Result, error) {
	return newInProcess().answer(ctx, request), nil
}
