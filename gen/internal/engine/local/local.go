// Package local is the engine that runs upstream's code inside this process.
package local

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/engine/admission"
	_ "github.com/docproof/docproof/gen/internal/engine/internal/fastequal" // for its effect on upstream's comparisons
	"github.com/docproof/docproof/gen/internal/engine/karmada"
	"github.com/docproof/docproof/gen/internal/engine/settings"
)

// linked names the releases in go.mod. A test keeps the two in step, since test binaries carry no build info.
var linked = engine.Versions{Karmada: "v1.18.2", Kubernetes: "v1.35.4"}

// New returns the in-process engine. A program that uses it must call ServeChild first thing in main.
func New() engine.Engine { return newInProcess() }

type inProcess struct{ recent *admission.Recent }

func newInProcess() inProcess { return inProcess{recent: admission.NewRecent()} }

func (inProcess) Versions() engine.Versions { return linked }

func (e inProcess) Run(ctx context.Context, request engine.Request) (engine.Result, error) {
	if err := ctx.Err(); err != nil {
		return engine.Result{}, err
	}
	if problem := checkLimits(request); problem != nil {
		return engine.Result{Problem: problem}, nil
	}
	result, err := e.dispatch(ctx, request)
	if err == nil && result.Problem != nil && result.Problem.Kind == engine.Internal {
		return engine.Result{}, fmt.Errorf("a bug in docproof: %s", result.Problem.Message)
	}
	return result, err
}

// dispatch answers in this process, unless the input needs a child's limits.
func (e inProcess) dispatch(ctx context.Context, request engine.Request) (engine.Result, error) {
	if findUnboundedInput(request) != nil {
		return runInChild(ctx, request)
	}
	result := e.answer(ctx, request)
	if err := ctx.Err(); err != nil {
		return engine.Result{}, err
	}
	return result, nil
}

// checkLimits comes before admission, which would itself take long on a huge request.
func checkLimits(request engine.Request) *engine.Problem {
	if request.Propagate != nil {
		if problem := karmada.CheckLimits(request.Objects, *request.Propagate); problem != nil {
			return problem
		}
	}
	if count := len(slices.DeleteFunc(slices.Clone(request.Objects), func(o engine.Object) bool { return !o.IsNode() })); count > engine.MaxNodes {
		return &engine.Problem{Kind: engine.OverLimit, Message: fmt.Sprintf("%d nodes are past the limit of %d", count, engine.MaxNodes)}
	}
	return nil
}

func (e inProcess) answer(ctx context.Context, request engine.Request) (result engine.Result) {
	defer func() {
		if cause := recover(); cause != nil {
			result.Problem = &engine.Problem{Kind: engine.Crashed, Message: fmt.Sprintf("upstream code panicked: %v", cause)}
		}
	}()
	resolved, err := settings.Resolve(request.Settings)
	if err != nil {
		kind := engine.BadRequest
		if _, needsMembers := errors.AsType[*settings.NeedsMembersError](err); needsMembers {
			kind = engine.Unsupported
		}
		return engine.Result{Problem: &engine.Problem{Kind: kind, Message: err.Error()}}
	}
	if len(request.Settings.KubernetesGates) > 0 && runsPods(request) {
		gates := strings.Join(request.Settings.KubernetesGates, ", ")
		return engine.Result{Problem: &engine.Problem{Kind: engine.Unsupported, Message: "docproof admits objects with the Kubernetes gate " + gates + ", and runs no cluster with it"}}
	}
	defer resolved.Hold()()

	server := admission.New(resolved, request.CRDs).Remembering(e.recent, request.Settings)
	if request.Identify != nil {
		return engine.Result{Match: server.Identify(request.Identify)}
	}
	if admission.IsKarmada(request) {
		server = server.ForKarmada()
	}
	var stored []engine.Object
	result.Admissions, stored = admitAll(server, request)
	result.Problem = unsupportedAdmission(request, result.Admissions)
	if request.ShapeOnly || result.Problem != nil || len(stored) < len(request.Objects) {
		return result
	}

	if request.Propagate != nil {
		result.Trials, result.Problem = karmada.Propagate(ctx, karmada.Input{
			Settings: resolved, Server: server, CRDs: request.CRDs, Absent: request.Absent,
			Written: request.Objects, Stored: stored, Request: *request.Propagate,
		})
	}
	if request.Plain != nil {
		result.Trials, result.Problem = runPlain(ctx, server, request, stored)
	}
	if request.PlacePods != nil && result.Problem == nil {
		result.Pods, result.Problem = placePods(ctx, server, request, stored)
	}
	return result
}

// runsPods reports whether a request may reach kube-scheduler, whose configuration is made once, with the default gates.
func runsPods(request engine.Request) bool {
	return request.Plain != nil || request.PlacePods != nil || slices.ContainsFunc(request.Steps(), func(step engine.Step) bool { return step.Command != nil })
}
