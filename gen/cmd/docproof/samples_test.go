package main

import (
	"os"
	"path/filepath"
	"strings"

	"github.com/rogpeppe/go-internal/testscript"
)

// sampleReader gives a script the samples of one page, from the top. Each of its commands takes the next one.
type sampleReader struct {
	page string
	left []sample
	// hasStarted stays false if -run leaves the script out.
	hasStarted bool
}

func (r *sampleReader) setUp(env *testscript.Env) error {
	r.hasStarted = true
	return isolateGit(env)
}

func (r *sampleReader) commands() map[string]func(*testscript.TestScript, bool, []string) {
	return map[string]func(*testscript.TestScript, bool, []string){
		"save": r.save, "transcript": r.transcript, "shows": r.shows, "exits": exits, "replace": replace,
	}
}

func (r *sampleReader) next(ts *testscript.TestScript, negated bool, args []string) sample {
	if negated || len(args) != 1 {
		ts.Fatalf("usage: save FILE, transcript STATUS or shows FILE")
	}
	if len(r.left) == 0 {
		ts.Fatalf("%s has no further sample", r.page)
	}
	first := r.left[0]
	r.left = r.left[1:]
	return first
}

// save adds a sample to the end of a file, as a reader would paste it: save FILE.
func (r *sampleReader) save(ts *testscript.TestScript, negated bool, args []string) {
	s := r.next(ts, negated, args)
	if strings.Contains(s.text, "$ docproof") {
		ts.Fatalf("%s:%d is a transcript, which must be run", r.page, s.line)
	}
	name := ts.MkAbs(args[0])
	before, err := os.ReadFile(name)
	if err == nil {
		before = append(before, '\n')
	}
	ts.Check(os.MkdirAll(filepath.Dir(name), 0o777))
	ts.Check(os.WriteFile(name, append(before, s.text...), 0o666))
}

// transcript runs a sample's one command, which must print all the rest of it and no more: transcript STATUS.
func (r *sampleReader) transcript(ts *testscript.TestScript, negated bool, args []string) {
	s := r.next(ts, negated, args)
	prompted, shown, _ := strings.Cut(s.text, "\n")
	command, ok := strings.CutPrefix(prompted, "$ ")
	if !ok {
		ts.Fatalf("%s:%d does not start with a command", r.page, s.line)
	}
	// A terminal shows both streams, in the order in which they are written.
	exits(ts, false, []string{args[0], "sh", "-c", command + " 2>&1"})
	if ts.ReadFile("stdout") != shown {
		ts.Fatalf("%s:%d does not show what the command printed, which is above", r.page, s.line)
	}
}

// shows checks that a sample is a run of whole lines of a file, or of stdout: shows FILE.
func (r *sampleReader) shows(ts *testscript.TestScript, negated bool, args []string) {
	s := r.next(ts, negated, args)
	whole := ts.ReadFile(args[0])
	if !strings.Contains("\n"+whole, "\n"+s.text) {
		ts.Fatalf("%s:%d is no part of %s:\n%s", r.page, s.line, args[0], whole)
	}
}
