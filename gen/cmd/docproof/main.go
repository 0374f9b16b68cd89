// Command docproof verifies the Kubernetes and Karmada examples in Markdown, and builds a site from them.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"syscall"

	"github.com/docproof/docproof/gen/internal/engine/local"
	_ "github.com/docproof/docproof/gen/internal/util/ballast" // for its effect on the collector
	"github.com/docproof/docproof/gen/internal/util/escape"
)

// The exit statuses.
const (
	exitOK       = 0
	exitFindings = 1
	exitFailure  = 2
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
	switch {
	case err == nil:
		return exitOK
	case errors.Is(err, errFindings):
		return exitFindings
	case errors.Is(err, context.Canceled):
		err = errors.New("interrupted")
	}
	fmt.Fprintln(os.Stderr, escape.Text("docproof: "+err.Error()))
	return exitFailure
}

func execute(ctx context.Context, args []string) (err error) {
	s := newSession()
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("internal error, please report it with the input that caused it: %v", cause)
		}
		if closeErr := s.close(); closeErr != nil && (err == nil || errors.Is(err, errFindings)) {
			err = closeErr
		}
	}()
	root := newRootCommand(s)
	root.SetArgs(args)
	return root.ExecuteContext(ctx)
}
