// Package karmada answers engine.Propagate by running Karmada's own controllers over objects in memory.
//
// A simulation is one control plane. Its controllers run one at a time until none has work left. Wherever
// a real one could go several ways the simulation asks for a choice, and every series of choices is run.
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
	CRDs     []engine.Object
	// Absent is as in engine.Request.
	Absent []engine.Ref
	// Written holds the objects as the author wrote them, and Stored the same as Server stored them.
	Written, Stored []engine.Object
	Request         engine.Propagate
}

// Propagate runs a trial for each replica count. CheckLimits comes first. The input's Lua runs in this process.
func Propagate(ctx context.Context, input Input) ([]engine.Trial, *engine.Problem) {
	trials, problem := runTrials(ctx, input)
	if problem == nil || problem.Step == 0 || problem.Kind == engine.Internal || !hasCommands(input.Request) {
		return trials, problem
	}
	// The replies before the problem still stand.
	for isFirst := true; ; isFirst = false {
		earliest := problem
		// The branches of a tie share the budget, so it may run out at any step of a later one.
		if earliest.Kind == engine.OverLimit && !isFirst {
			earliest.Step = len(input.Request.Steps)/2 + 1
		}
		input.Request.Steps = input.Request.Steps[:earliest.Step-1]
		trials, problem = runTrials(ctx, input)
		if problem == nil {
			return trials, earliest
		}
		if problem.Step == 0 {
			return nil, problem
		}
	}
}

func runTrials(ctx context.Context, input Input) (_ []engine.Trial, problem *engine.Problem) {
	e, problem := newExplorer(ctx, input)
	if problem != nil {
		return nil, problem
	}
	defer func() {
		if cause := recover(); cause != nil {
			e.checkPanic(cause)
			e.abort(engine.Crashed, nil, "", "upstream code panicked: %v", cause)
			problem = e.problem
		}
	}()
	counts := []*int32{nil}
	if len(input.Request.Replicas) > 0 {
		counts = nil
		for _, count := range input.Request.Replicas {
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
