package main

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"golang.org/x/term"

	"github.com/docproof/docproof/gen/internal/driver"
	"github.com/docproof/docproof/gen/internal/output/report"
	"github.com/docproof/docproof/gen/internal/util/escape"
)

// finish prints a report as the flags ask, and returns errFindings if it holds an error.
func (s *session) finish(checked *driver.Report) error {
	return s.finishRun(s.describe(checked))
}

// describe adds to a report what the formats need to know of this session.
func (s *session) describe(checked *driver.Report) report.Run {
	return report.Run{
		Report: checked, Version: version, Repository: s.project.Repository(),
		Verbose: s.verbose, All: s.all || s.verbose, Advisory: s.isAdvisory,
	}
}

// isAdvisory reports whether a file's warnings are only counted. Whoever names an advisory page or folder wants to see them.
func (s *session) isAdvisory(absolute string) bool {
	return s.project.Scope(absolute).IsAdvisory() && !slices.ContainsFunc(s.paths, func(path string) bool {
		named := s.project.Absolute(path)
		below, err := filepath.Rel(named, absolute)
		return err == nil && filepath.IsLocal(below) && s.project.Scope(named).IsAdvisory()
	})
}

func (s *session) finishRun(run report.Run) error {
	err := s.spareReads(run.Report)
	if err != nil {
		return err
	}
	run.Colour = !s.writesToFile() && wantsColour(os.Stdout)
	rendered, err := s.format.Render(run)
	if err != nil {
		return err
	}
	if err := s.write(rendered); err != nil {
		return err
	}
	if s.writesToFile() {
		remark("%s. The report is in %s", run.Verdict(), s.output)
	}
	if path := s.jobSummary(); path != "" {
		if err := appendJobSummary(path, run); err != nil {
			return err
		}
	}
	return status(run.Report)
}

func status(checked *driver.Report) error {
	if checked.Summary().Errors > 0 {
		return errFindings
	}
	return nil
}

// writeText writes a command's whole output, which may quote pages.
func (s *session) writeText(text string) error { return s.write([]byte(escape.Text(text))) }

// write writes a command's whole output, which must be inert, to --output or else to standard output.
func (s *session) write(data []byte) error {
	if s.writesToFile() {
		return s.writeOutput(data)
	}
	_, err := os.Stdout.Write(data)
	return err
}

func (s *session) writesToFile() bool { return s.output != "" && s.output != "-" }

// remark writes a line to standard error, since standard output may hold a report for a program.
func remark(format string, args ...any) {
	fmt.Fprintln(os.Stderr, escape.Text(fmt.Sprintf(format, args...)))
}

func isTerminal(file *os.File) bool {
	return term.IsTerminal(int(file.Fd())) && os.Getenv("TERM") != "dumb"
}

func wantsColour(file *os.File) bool { return isTerminal(file) && os.Getenv("NO_COLOR") == "" }
