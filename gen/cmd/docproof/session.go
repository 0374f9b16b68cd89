package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"sync"

	"github.com/spf13/cobra"

	"github.com/docproof/docproof/gen/internal/driver"
	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/engine/local"
	"github.com/docproof/docproof/gen/internal/output/report"
	"github.com/docproof/docproof/gen/internal/project"
)

// session is what the commands share: the common flags, the project, and whatever must be closed at exit.
type session struct {
	format  report.Format
	output  string
	strict  bool
	verbose bool
	all     bool
	workers int
	live    string

	// ctx is that of the command, for one that has --output.
	ctx context.Context
	// project and paths are set by options.
	project *project.Project
	paths   []string
	// mu guards closers, since after a signal the command may still run while the session is closed.
	mu      sync.Mutex
	closers []func() error
}

func newSession() *session { return &session{format: report.Text} }

// addCheckFlags adds the flags of a command that checks pages and reports findings.
func (s *session) addCheckFlags(cmd *cobra.Command) {
	s.addOutputFlags(cmd, report.Formats...)
	cmd.Flags().BoolVar(&s.strict, "strict", false, "treat warnings as errors")
	cmd.Flags().BoolVar(&s.all, "all", false, "print every finding in full, also the warnings of advisory folders")
	cmd.Flags().BoolVarP(&s.verbose, "verbose", "v", false, "as --all, and list what was not checked, with reasons")
	cmd.Flags().IntVar(&s.workers, "workers", 0, "check `N` files at once (default: one a core)")
	s.addLiveFlag(cmd)
}

// addOutputFlags adds --format, which takes the given names, and --output.
func (s *session) addOutputFlags(cmd *cobra.Command, formats ...string) {
	cmd.Flags().Var(choice{&s.format, formats}, "format", "one of "+strings.Join(formats, ", "))
	cmd.Flags().StringVarP(&s.output, "output", "o", "", "write to `FILE` instead of standard output")
	cmd.PreRun = func(cmd *cobra.Command, _ []string) { s.ctx = cmd.Context() }
	// This fails only for a flag that does not exist.
	_ = cmd.RegisterFlagCompletionFunc("format", cobra.FixedCompletions(formats, cobra.ShellCompDirectiveNoFileComp))
}

// options finds the project, and says how to check the given paths in it.
func (s *session) options(paths []string) (driver.Options, error) {
	if s.workers < 0 {
		return driver.Options{}, fmt.Errorf("--workers must not be negative, and is %d", s.workers)
	}
	project, err := project.Find(".", driver.Severities)
	if err != nil {
		return driver.Options{}, err
	}
	s.project = project
	s.paths = paths
	options := driver.Options{
		Project: project,
		Paths:   paths,
		Cache:   &driver.Cache{},
		Strict:  s.strict,
		Workers: s.workers,
	}
	linked := local.New()
	options.Engine = func(string) (engine.Engine, error) { return linked, nil }
	err = s.spareProject(s.ctx, options)
	if err != nil {
		return driver.Options{}, err
	}
	if s.live != "" {
		if err := s.useLiveEngines(&options, linked); err != nil {
			return driver.Options{}, err
		}
	}
	if isTerminal(os.Stderr) {
		bar := &progress{out: os.Stderr}
		s.onClose(bar.clear)
		options.Progress = bar.update
	}
	return options, nil
}

// onClose has a function called before the process exits, also after a failure or a signal.
func (s *session) onClose(closer func() error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.closers = append(s.closers, closer)
}

func (s *session) close() error {
	s.mu.Lock()
	defer s.mu.Unlock()
	var problems []error
	for _, closer := range slices.Backward(s.closers) {
		problems = append(problems, closer())
	}
	return errors.Join(problems...)
}
