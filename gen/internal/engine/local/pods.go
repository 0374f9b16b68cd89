//go:build !js

package local

import (
	"context"

	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/engine/admission"
	"github.com/docproof/docproof/gen/internal/engine/nodes"
)

func placePods(ctx context.Context, server *admission.Server, request engine.Request, stored []engine.Object) (*engine.PodPlacement, *engine.Problem) {
	return nodes.Place(ctx, nodes.Input{Server: server, Written: request.Objects, Stored: stored, Request: *request.PlacePods})
}
