//go:build !js

package local

import (
	"context"

	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/engine/admission"
	"github.com/docproof/docproof/gen/internal/engine/nodes"
	"github.com/docproof/docproof/gen/internal/engine/plain"
)

func placePods(ctx context.Context, server *admission.Server, request engine.Request, stored []engine.Object) (*engine.PodPlacement, *engine.Problem) {
	return nodes.Place(ctx, nodes.Input{Server: server, Written: request.Objects, Stored: stored, Request: *request.PlacePods})
}

func runPlain(ctx context.Context, server *admission.Server, request engine.Request, stored []engine.Object) ([]engine.Trial, *engine.Problem) {
	trial, problem := plain.Run(ctx, server, request, stored)
	if len(trial.Branches) == 0 {
		return nil, problem
	}
	return []engine.Trial{trial}, problem
}
