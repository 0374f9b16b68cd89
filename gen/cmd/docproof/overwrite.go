package main

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/docproof/docproof/gen/internal/command/inputs"
	"github.com/docproof/docproof/gen/internal/driver"
	"github.com/docproof/docproof/gen/internal/util/safefile"
)

// writeOutput replaces the file of --output in one step. A device, a pipe or an open file cannot be replaced, and is written to.
func (s *session) writeOutput(data []byte) error {
	stream := s.outputStream()
	if stream != nil {
		_, err := stream.Write(data)
		return err
	}
	info, err := os.Stat(s.output)
	if err == nil && (!info.Mode().IsRegular() || strings.HasPrefix(s.output, "/dev/fd/") || strings.HasPrefix(s.output, "/proc/")) {
		return os.WriteFile(s.output, data, 0o666)
	}
	return safefile.Write(s.output, data)
}

// outputStream returns the standard stream that --output names, as /dev/stdout does, or nil.
func (s *session) outputStream() *os.File {
	target, _ := os.Stat(s.output)
	for _, stream := range []*os.File{os.Stdout, os.Stderr} {
		info, err := stream.Stat()
		if err == nil && os.SameFile(info, target) {
			return stream
		}
	}
	return nil
}

func (s *session) replacesFile() bool { return s.writesToFile() && s.outputStream() == nil }

// spareProject keeps --output from replacing a page or an input of the project.
func (s *session) spareProject(ctx context.Context, options driver.Options) error {
	if !s.replacesFile() {
		return nil
	}
	isInput, err := inputs.Holds(ctx, options, s.outputPath())
	if isInput {
		return s.wouldOverwrite()
	}
	return err
}

// outputPath is absolute. It takes ".." after a link as the system does.
func (s *session) outputPath() string {
	folder, name := filepath.Split(s.output)
	resolved, err := filepath.EvalSymlinks(cmp.Or(folder, "."))
	if err != nil || !strings.Contains(folder, "..") {
		return s.project.Absolute(s.output)
	}
	return s.project.Absolute(filepath.Join(resolved, name))
}

// spare keeps --output from replacing one of the files that a command reads or writes itself.
func (s *session) spare(paths ...string) error {
	isOutput := func(path string) bool { return path != "" && inputs.SameFile(path, s.output) }
	if s.replacesFile() && slices.ContainsFunc(paths, isOutput) {
		return s.wouldOverwrite()
	}
	return nil
}

// spareReads is spare for what a run has read, which a page may name through a link.
func (s *session) spareReads(checked *driver.Report) error {
	var paths []string
	for _, file := range checked.Files {
		paths = append(append(paths, file.Absolute), file.Reads...)
	}
	_, err := os.Stat(s.output)
	if err != nil {
		return nil //nolint:nilerr // there is nothing to lose
	}
	return s.spare(paths...)
}

func (s *session) wouldOverwrite() error {
	return fmt.Errorf("--output would overwrite %s, which is a page or an input of the project\n"+
		"Name a file outside the content folders. If this one is an earlier report, delete it first", s.output)
}
