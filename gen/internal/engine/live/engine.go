// Package live answers requests with real processes, through their API alone. It stands in for
// what is missing: the user with kubectl, the member clusters' agents and the kubelets.
package live

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/engine/live/memberapi"
	"github.com/docproof/docproof/gen/internal/engine/live/plane"
	"github.com/docproof/docproof/gen/internal/engine/live/process"
)

// timeout bounds a start, or one pass through an example. Only a plane that is stuck reaches it.
const timeout = 5 * time.Minute

var errTimeout = fmt.Errorf("the control plane did not become idle within %s", timeout)

// Engine runs one example at a time on a control plane that it starts when first asked.
type Engine struct {
	folder *plane.Folder

	// lock is held by whoever uses the fields below.
	lock    chan struct{}
	plane   *plane.Plane
	catalog *catalog
	members *memberapi.Server
	// startErr is why the plane will not start, so that it is tried only once.
	startErr error
	cpuTime  time.Duration
	// randomTies is set for a release whose scheduler does not break ties by the UID.
	randomTies bool
}

// Open checks a folder of programs and starts nothing. The engine's answers are the plane's alone, and it
// does not apply docproof's limits, so give it only requests that are known to be within them.
func Open(ctx context.Context, dir string) (*Engine, error) {
	folder, err := plane.OpenFolder(ctx, dir)
	if err != nil {
		return nil, err
	}
	return &Engine{folder: folder, lock: make(chan struct{}, 1)}, nil
}

// Versions names the programs in the folder, as they name themselves.
func (e *Engine) Versions() engine.Versions { return e.folder.Versions }

// Close stops the control plane and removes its data.
func (e *Engine) Close() error {
	e.lock <- struct{}{}
	defer func() { <-e.lock }()
	e.startErr = errors.New("the control plane is closed")
	return e.stop()
}

// CPUTime is what the control plane's programs used. Call it after Close.
func (e *Engine) CPUTime() time.Duration { return e.cpuTime }

func (e *Engine) stop() error {
	if e.plane == nil {
		return nil
	}
	cpuTime, err := e.plane.Close()
	e.plane, e.cpuTime = nil, e.cpuTime+cpuTime
	return err
}

// Run puts a request to the control plane, and leaves nothing of it behind.
func (e *Engine) Run(ctx context.Context, request engine.Request) (engine.Result, error) {
	select {
	case e.lock <- struct{}{}:
		defer func() { <-e.lock }()
	case <-ctx.Done():
		return engine.Result{}, ctx.Err()
	}
	if e.startErr != nil {
		return engine.Result{}, e.startErr
	}
	x := &example{request: request, randomTies: e.randomTies}
	if err := x.resolveSettings(e.folder); err != nil {
		return engine.Result{Problem: problemIn(err)}, nil
	}
	if err := e.prepare(ctx, x.settings); err != nil {
		e.startErr = errors.Join(fmt.Errorf("starting the control plane: %w", err), e.stop())
		return engine.Result{}, e.startErr
	}
	x.plane, x.catalog, x.members = e.plane, e.catalog, e.members
	if err := x.run(ctx); err != nil {
		// Whatever state the plane is in, the next example gets a new one.
		closing := e.stop()
		if ctx.Err() != nil {
			return engine.Result{}, ctx.Err()
		}
		if x.result.Problem = problemIn(err); x.result.Problem == nil || closing != nil {
			return engine.Result{}, errors.Join(fmt.Errorf("the live control plane: %w", err), closing)
		}
	}
	return x.result, nil
}

// prepare leaves a running plane with the given settings.
func (e *Engine) prepare(ctx context.Context, settings plane.Settings) error {
	ctx, cancel := context.WithTimeoutCause(ctx, timeout, errTimeout)
	defer cancel()
	if e.plane != nil && e.plane.CanConfigure(settings) {
		ctx, cancel := e.plane.Watch(ctx)
		defer cancel()
		return e.plane.Configure(ctx, settings)
	}
	const attempts = 3
	for attempt := 1; ; attempt++ {
		if err := e.stop(); err != nil {
			return err
		}
		e.plane = &plane.Plane{}
		err := e.plane.Start(ctx, e.folder, settings)
		if err == nil {
			e.members = memberapi.New(e.plane.Relay.CountChange)
			e.plane.Relay.SetMembers(e.members)
			e.catalog, err = newCatalog(e.plane)
		}
		// Another program can take a port between its being found free and its being used.
		if err == nil || attempt == attempts || !strings.Contains(err.Error(), "address already in use") {
			return err
		}
	}
}

// problemError carries a Problem up as an error.
type problemError struct{ engine.Problem }

func (p *problemError) Error() string { return p.Message }

func problemf(kind engine.ProblemKind, object *engine.Ref, format string, args ...any) error {
	return &problemError{engine.Problem{Kind: kind, Object: object, Message: fmt.Sprintf(format, args...)}}
}

// problemIn returns nil for an error that is the engine's and not the example's.
func problemIn(err error) *engine.Problem {
	if known, ok := errors.AsType[*problemError](err); ok {
		return &known.Problem
	}
	if exit, ok := errors.AsType[*process.ExitError](err); ok && exit.Crashed() {
		return &engine.Problem{Kind: engine.Crashed, Message: exit.Error()}
	}
	if errors.Is(err, errTimeout) {
		return &engine.Problem{Kind: engine.Unanswerable, Message: errTimeout.Error()}
	}
	return nil
}
