package main

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/rogpeppe/go-internal/testscript"
	"go.yaml.in/yaml/v3"

	"github.com/docproof/docproof/gen/internal/util/jsontree"
)

// The commands of the scripts that hold each release to its promises.

var repository, _ = filepath.Abs("../../..")

// hasFields checks that the last command's JSON has each field that a file lists, as in findings[].rule.
func hasFields(ts *testscript.TestScript, _ bool, args []string) {
	present, index := map[string]bool{}, regexp.MustCompile(`\[\d+\]`)
	jsontree.Walk(jsontree.DecodeMap([]byte(ts.ReadFile("stdout"))), func(path jsontree.Path, _ jsontree.Value) {
		present[index.ReplaceAllString(path.String(), "[]")] = true
	})
	for field := range strings.FieldsSeq(ts.ReadFile(args[0])) {
		if !present[field] {
			ts.Fatalf("the field %s is gone", field)
		}
	}
}

// hasFlags checks a command's help: has-flags COMMAND FLAG...
func hasFlags(ts *testscript.TestScript, _ bool, args []string) {
	ts.Check(ts.Exec("docproof", args[0], "--help"))
	for _, flag := range args[1:] {
		if !regexp.MustCompile(`(?m)^ +(-\w, )?` + flag + `[ ,]`).MatchString(ts.ReadFile("stdout")) {
			ts.Fatalf("%s has lost %s", args[0], flag)
		}
	}
}

func inProject(ts *testscript.TestScript, _ bool, names []string) {
	for _, name := range names {
		_, err := os.Stat(filepath.Join(repository, name))
		ts.Check(err)
	}
}

func hasInputs(ts *testscript.TestScript, _ bool, names []string) {
	var action struct{ Inputs map[string]yaml.Node }
	ts.Check(yaml.Unmarshal([]byte(ts.ReadFile(filepath.Join(repository, "action.yml"))), &action))
	for _, name := range names {
		if _, ok := action.Inputs[name]; !ok {
			ts.Fatalf("the Action has lost the input %s", name)
		}
	}
}
