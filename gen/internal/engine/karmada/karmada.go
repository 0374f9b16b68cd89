// Package karmada answers engine.Propagate by running Karmada's own controllers over objects in memory.
//
// A world is one control plane. Its controllers run one at a time until none has work left. Wherever
// a real one could go several ways the world asks for a choice, and every series of choices is run.
//
// Upstream keeps some of its wiring unexported, and these files stand in for it: watch.go (which
// change wakes which controller), scheduler.go (when to schedule, and the clusterAffinities loop),
// eviction.go (the taint manager) and interpreter.go (the order of interpreters).
package karmada

import (
	"context"
	"fmt"

	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/engine/admission"
	"github.com/docproof/docproof/gen/internal/engine/settings"
)

// Input is an admitted request.
type Input struct {
	// Settings must be held.
	Settings settings.Resolved
	Server   *admission.Server
	// Written holds the objects as the author wrote them, and Stored the same as Server stored them.
	Written, Stored []engine.Object
	Ask             engine.Propagate
}

// Propagate runs a trial for each replica count. CheckLimits comes first. The input's Lua runs in this process.
func Propagate(ctx context.Context, input Input) ([]engine.Trial, *engine.Problem) {
	e, problem := newExample(ctx, input)
	if problem != nil {
		return nil, problem
	}
	counts := []*int32{nil}
	if len(input.Ask.Replicas) > 0 {
		counts = nil
		for _, count := range input.Ask.Replicas {
			counts = append(counts, &count)
		}
	}
	trials := make([]engine.Trial, len(counts))
	for i, count := range counts {
		if trials[i] = e.trial(count); e.problem != nil {
			return nil, e.problem
		}
	}
	return trials, nil
}

func newProblem(kind engine.ProblemKind, object *engine.Ref, path, format string, args ...any) *engine.Problem {
	return &engine.Problem{Kind: kind, Message: fmt.Sprintf(format, args...), Object: object, Path: path}
}
