package live

import (
	"context"
	"errors"
	"maps"
	"slices"

	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/engine/admission"
	"github.com/docproof/docproof/gen/internal/engine/live/plane"
	"github.com/docproof/docproof/gen/internal/engine/settings"
)

// example is one request on its way through the plane.
type example struct {
	request engine.Request
	result  engine.Result

	linked engine.Engine
	// linkedResult is the linked engine's answer.
	linkedResult engine.Result
	flags        settings.Resolved
	settings     plane.Settings
	plane        *plane.Plane
	catalog      *catalog
	// locator finds the fields that the server's messages are about.
	locator *admission.Server
	// kinds is what the example may use: the plane's own kinds and those of its CRDs.
	kinds plane.Kinds
	// unusable holds, by kind, why a CRD could not be installed.
	unusable map[string]string
}

// run fills in the result. After an error the plane is not fit for another example.
func (x *example) run(ctx context.Context) error {
	x.locator = admission.New(x.flags, x.request.CRDs)
	err := x.answer(ctx)
	if known, ok := errors.AsType[*problemError](err); ok {
		x.result.Problem, x.result.Trials, err = &known.Problem, nil, nil
	}
	if err != nil {
		return err
	}
	if len(x.plane.Relay.Records()) > 0 {
		err = x.withTimeout(ctx, func(ctx context.Context) error { return x.plane.Cleanup(ctx, 0) })
	}
	x.plane.Relay.Reset()
	// Globals outlive a script in the controller manager's pool of Lua machines.
	if err == nil && x.request.Propagate != nil && slices.ContainsFunc(x.everyObject(), isCustomization) {
		return x.plane.StopControllers(ctx, plane.Karmada)
	}
	return err
}

func isCustomization(object engine.Object) bool {
	return object.Kind == "ResourceInterpreterCustomization"
}

func (x *example) answer(ctx context.Context) error {
	if err := x.withTimeout(ctx, x.admitAll); err != nil {
		return err
	}
	if x.request.ShapeOnly || x.request.Propagate == nil && x.request.PlacePods == nil ||
		slices.ContainsFunc(x.result.Admissions, engine.Admission.Refused) {
		return nil
	}
	if err := x.precheck(ctx); err != nil {
		return err
	}
	if x.request.Propagate != nil {
		if err := x.propagate(ctx); err != nil {
			return err
		}
	}
	if x.request.PlacePods != nil {
		return x.placePods(ctx)
	}
	return nil
}

// withTimeout runs one part of the example, and fails if it times out or a program stops.
func (x *example) withTimeout(ctx context.Context, part func(context.Context) error) error {
	ctx, cancel := context.WithTimeoutCause(ctx, timeout, errTimeout)
	defer cancel()
	ctx, release := x.plane.Watch(ctx)
	defer release()
	err := part(ctx)
	if err != nil && ctx.Err() != nil {
		return context.Cause(ctx)
	}
	return err
}

// precheck returns the problem of a request that docproof supports on no engine.
func (x *example) precheck(ctx context.Context) error {
	request := x.request
	request.Settings.Gates = maps.Clone(request.Settings.Gates)
	maps.DeleteFunc(request.Settings.Gates, func(gate string, _ bool) bool { return !slices.Contains(settings.GateNames(), gate) })
	result, err := x.linked.Run(ctx, request)
	if err != nil {
		return err
	}
	x.linkedResult = result
	if problem := result.Problem; problem != nil && problem.Kind != engine.Crashed && problem.Kind != engine.Unanswerable {
		return &problemError{*problem}
	}
	return nil
}

// everyObject lists the starting state and then what the steps apply.
func (x *example) everyObject() []engine.Object {
	objects := slices.Clone(x.request.Objects)
	if x.request.Propagate != nil {
		for _, step := range x.request.Propagate.Steps {
			objects = append(objects, step.Apply...)
		}
	}
	return objects
}
