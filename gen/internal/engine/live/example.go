package live

import (
	"context"
	"errors"
	"slices"

	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/engine/admission"
	"github.com/docproof/docproof/gen/internal/engine/live/memberapi"
	"github.com/docproof/docproof/gen/internal/engine/live/plane"
	"github.com/docproof/docproof/gen/internal/engine/settings"
)

// example is one request on its way through the plane.
type example struct {
	request engine.Request
	result  engine.Result

	// randomTies is set if the outcomes of a tie must be found by repeating.
	randomTies bool

	flags    settings.Resolved
	settings plane.Settings
	plane    *plane.Plane
	catalog  *catalog
	members  *memberapi.Server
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
		if x.result.Problem, err = &known.Problem, nil; known.Step == 0 || !x.hasCommands() {
			x.result.Trials = nil
		}
	}
	if err != nil {
		return err
	}
	err = x.withTimeout(ctx, func(ctx context.Context) error { return x.cleanup(ctx, 0) })
	x.plane.Relay.Reset()
	// Globals outlive a script in the controller manager's pool of Lua machines.
	if err == nil && x.request.Propagate != nil && slices.ContainsFunc(x.everyObject(), isCustomization) {
		return x.plane.StopControllers(ctx, plane.Karmada)
	}
	return err
}

// cleanup undoes what has been written since the relay counted so many changes, and empties the members.
func (x *example) cleanup(ctx context.Context, since int) error {
	if len(x.plane.Relay.Records()) == 0 {
		return nil
	}
	if err := x.plane.Cleanup(ctx, since); err != nil || !x.usesMembers() {
		return err
	}
	x.members.Reset(memberapi.Fleet{})
	_, err := x.plane.Drain(ctx)
	return err
}

func (x *example) hasCommands() bool {
	return x.request.Propagate != nil && slices.ContainsFunc(x.request.Propagate.Steps, func(step engine.Step) bool { return step.Command != nil })
}

func isCustomization(object engine.Object) bool {
	return object.Kind == "ResourceInterpreterCustomization"
}

func (x *example) answer(ctx context.Context) error {
	if err := x.withTimeout(ctx, x.admitAll); err != nil {
		return err
	}
	if x.request.ShapeOnly || x.request.Propagate == nil && x.request.PlacePods == nil ||
		slices.ContainsFunc(x.result.Admissions, engine.Admission.Rejected) {
		return nil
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

// inOrder lists the starting state in the order in which it is applied.
func (x *example) inOrder() (objects []engine.Object) {
	for _, i := range admission.Order(x.request) {
		objects = append(objects, x.request.Objects[i])
	}
	return objects
}

// everyObject lists the starting state and then what the steps apply.
func (x *example) everyObject() []engine.Object {
	objects := slices.Clone(x.request.Objects)
	if x.request.Propagate != nil {
		for _, step := range x.request.Propagate.Steps {
			objects = append(objects, step.Makes()...)
		}
	}
	return objects
}
