// Command docproof verifies the Kubernetes and Karmada examples in Markdown, and builds a site from them.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"syscall"
	"time"

	"github.com/docproof/docproof/gen/internal/engine/local"
	_ "github.com/docproof/docproof/gen/internal/util/ballast" // for its effect on the collector
	"github.com/docproof/docproof/gen/internal/util/escape"
	"github.com/docproof/docproof/gen/internal/util/interrupt"
)

// The exit statuses.
const (
	exitOK       = 0
	exitFindings = 1
	exitFailure  = 2
)

// After a signal, these bound the wait for the command and then for what it has started. Parsers, Hugo and upstream's
// code cannot be interrupted. Files and sites are replaced in one step, so a command may be left behind at any point.
const (
	stopWithin  = time.Second
	closeWithin = 10 * time.Second
)

// errFindings is what a command returns once it has reported errors in the docs.
var errFindings = errors.New("the docs have errors")

func main() {
	local.ServeChild()
	os.Exit(run(os.Args[1:]))
}

func run(args []string) int {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	// The first signal asks for a clean stop, and a second one kills.
	context.AfterFunc(ctx, stop)

	err := execute(ctx, args)
	interrupt.RemoveFolders()
	switch {
	case err == nil:
		return exitOK
	case errors.Is(err, errFindings):
		return exitFindings
	// A child such as git reports the signal in its own words.
	case ctx.Err() != nil:
		err = errors.New("interrupted")
	}
	fmt.Fprintln(os.Stderr, escape.Text("docproof: "+err.Error()))
	return exitFailure
}

func execute(ctx context.Context, args []string) error {
	s := newSession()
	err := interrupt.Run(ctx, stopWithin, func() error { return s.runCommand(ctx, args) })
	closeErr := interrupt.Run(ctx, closeWithin, s.close)
	if closeErr != nil && (err == nil || errors.Is(err, errFindings)) {
		return closeErr
	}
	return err
}

func (s *session) runCommand(ctx context.Context, args []string) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("internal error, please report it with the input that caused it: %v", cause)
		}
	}()
	root := newRootCommand(s)
	root.SetArgs(args)
	return root.ExecuteContext(ctx)
}
