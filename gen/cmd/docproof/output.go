package main

import (
	"fmt"
	"os"
	"regexp"
	"slices"

	"golang.org/x/term"

	"github.com/docproof/docproof/gen/internal/driver"
	"github.com/docproof/docproof/gen/internal/output/report"
	"github.com/docproof/docproof/gen/internal/project"
	"github.com/docproof/docproof/gen/internal/util/escape"
)

// finish prints a report as the flags ask, and returns errFindings if it holds an error.
func (s *session) finish(checked *driver.Report) error {
	return s.finishRun(s.describe(checked))
}

// describe adds to a report what the formats need to know of this session.
func (s *session) describe(checked *driver.Report) report.Run {
	return report.Run{Report: checked, Version: version, Repository: s.project.Repository(), Verbose: s.verbose}
}

func (s *session) finishRun(run report.Run) error {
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
		return os.WriteFile(s.output, data, 0o666)
	}
	_, err := os.Stdout.Write(data)
	return err
}

// earlierReport matches the start of what each format writes, or the summary that ends the text format.
var earlierReport = regexp.MustCompile(`\A(## docproof: |diff --git |<\?xml |\{\s+"(schemaVersion|\$schema)")|(?m)^(  admitted +\d+ of |Ran with Karmada )`)

// checkOutput keeps --output from replacing a page or a manifest of the project's, or one of the files given.
func (s *session) checkOutput(given []string) error {
	output := s.project.Absolute(s.output)
	target, err := os.Stat(output)
	if !s.writesToFile() || err != nil || !target.Mode().IsRegular() || target.Size() == 0 {
		return nil // writing will tell
	}
	files, err := s.project.Open(given...)
	if err != nil {
		return err
	}
	defer files.Close()
	isInput := slices.ContainsFunc(given, func(path string) bool {
		info, err := os.Stat(path)
		return err == nil && os.SameFile(info, target)
	})
	if resolved, _, err := files.Resolve(output); err == nil && project.HasExtension(resolved, ".md", ".mdx", ".yaml", ".yml") {
		isInput = true
	}
	if data, err := os.ReadFile(output); isInput && (err != nil || !earlierReport.Match(data)) {
		return fmt.Errorf("--output would overwrite %s, which is no earlier report; name another file, or delete that one first", s.output)
	}
	return nil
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
