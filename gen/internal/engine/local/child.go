//go:build !js

package local

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"runtime/debug"
	"runtime/metrics"
	"strings"
	"time"

	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/engine/karmada"
)

// A page's Lua can take any amount of memory, keep globals and print. So a request that runs some, or
// holds other unbounded input, is answered by a fresh copy of this program, which ends itself at a limit.
const (
	childVariable = "DOCPROOF_CHILD"

	maxChildMemory = 256 << 20
	// maxChildCPU is not wall time, so that a busy machine raises no false alarm.
	maxChildCPU = 1500 * time.Millisecond
	// childDeadline is for a child that is stuck and uses no CPU. That fails the run, and says nothing of the page.
	childDeadline = 10 * time.Minute
	watchInterval = 2 * time.Millisecond
)

func runInChild(ctx context.Context, request engine.Request) (result engine.Result, err error) {
	if os.Getenv(childVariable) != "" {
		return result, errors.New("this program does not call local.ServeChild, so it cannot be a child")
	}
	program, err := os.Executable()
	if err != nil {
		return result, fmt.Errorf("finding this program, to run it as a child: %w", err)
	}
	input, err := encode(request)
	if err != nil {
		return result, err
	}
	limited, cancel := context.WithTimeout(ctx, childDeadline)
	defer cancel()
	child := exec.CommandContext(limited, program)
	// The watchdog needs a thread of its own while Lua copies a huge string.
	child.Env = append(os.Environ(), childVariable+"=1", "GOMAXPROCS=2")
	child.Stdin = bytes.NewReader(input)

	output, err := child.Output()
	if ctx.Err() != nil {
		return result, ctx.Err()
	}
	if err != nil && limited.Err() != nil {
		return result, fmt.Errorf("the process that runs an example gave no answer in %s", childDeadline)
	}
	if exit, died := errors.AsType[*exec.ExitError](err); died {
		cause, _, _ := strings.Cut(string(exit.Stderr), "\n")
		result.Problem = &engine.Problem{Kind: engine.Crashed, Message: fmt.Sprintf("the process that runs the example ended (%v) %s", exit, cause)}
		return result, nil
	}
	if err == nil {
		err = json.Unmarshal(output, &result)
	}
	if err != nil {
		return result, fmt.Errorf("running an example in a child process: %w", err)
	}
	return result, nil
}

// encode leaves the bytes of manifests as they are, which json.Marshal would escape for HTML.
func encode[T engine.Request | engine.Result](message T) ([]byte, error) {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(message)
	return out.Bytes(), err
}

// ServeChild returns at once in an ordinary process. In one that the engine has started as a child,
// it answers the request on standard input and exits.
func ServeChild() {
	if os.Getenv(childVariable) == "" {
		return
	}
	if err := serve(); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
	os.Exit(0)
}

func serve() (err error) {
	var request engine.Request
	if err := json.NewDecoder(os.Stdin).Decode(&request); err != nil {
		return err
	}
	parent := os.Stdout
	// Lua's print writes to os.Stdout.
	if os.Stdout, err = os.OpenFile(os.DevNull, os.O_WRONLY, 0); err != nil {
		return err
	}
	// Garbage is collected well before it could count against the limit.
	debug.SetMemoryLimit(maxChildMemory / 2)

	output, err := encode(answerWithinLimits(request))
	if err == nil {
		_, err = parent.Write(output)
	}
	return err
}

// A script that passes upstream's deadline is run again, so on a very busy machine it may run out of attempts first.
var timeLimit = fmt.Sprintf("%s of CPU time", maxChildCPU)

// answerWithinLimits leaves the script running if it passes a limit, so the process must exit next.
func answerWithinLimits(request engine.Request) engine.Result {
	answered := make(chan engine.Result, 1)
	go func() { answered <- newInProcess().answer(context.Background(), request) }()

	memory := []metrics.Sample{{Name: "/memory/classes/heap/objects:bytes"}, {Name: "/memory/classes/heap/stacks:bytes"}}
	start, watch := cpuTime(), time.Tick(watchInterval)
	for {
		select {
		case result := <-answered:
			if result.Problem != nil && result.Problem.Message == karmada.ScriptTimeout {
				return overLimit(request, timeLimit)
			}
			return result
		case <-watch:
		}
		if metrics.Read(memory); memory[0].Value.Uint64()+memory[1].Value.Uint64() > maxChildMemory {
			return overLimit(request, fmt.Sprintf("%d MB of memory", maxChildMemory>>20))
		}
		if cpuTime()-start > maxChildCPU {
			return overLimit(request, timeLimit)
		}
	}
}

func overLimit(request engine.Request, limit string) engine.Result {
	cause := findUnboundedInput(request)
	return engine.Result{Problem: &engine.Problem{
		Kind: engine.OverLimit, Object: &cause.object, Path: cause.path,
		Message: fmt.Sprintf("the example's %s is past the limit of %s", cause.name, limit),
	}}
}
