package tutorial

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/docproof/docproof/gen/internal/check/pasted"
	"github.com/docproof/docproof/gen/internal/check/rewrite"
	"github.com/docproof/docproof/gen/internal/diag"
	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/parse/timeline"
)

// This file names the step that has given a workload its count. The page may be right about the count, and lack a step.

var (
	wholeNumber = regexp.MustCompile(`\b\d+\b`)
	nameInText  = regexp.MustCompile(`[\w.-]*\w`)
)

// noteLastChanges adds to each difference in a count the step that last changed its workload.
func (c *checker) noteLastChanges(statement *timeline.Statement, o branch, differences []diag.Diagnostic, subjects []timeline.Object) {
	workloads := slices.DeleteFunc(slices.Clone(subjects), func(object timeline.Object) bool { return !object.IsWorkload() })
	command := c.commandOf(statement)
	for i, found := range differences {
		isRow := (found.Stated == "" || found.Actual == "") && (command.PrintsTable() || command.Format() == "name" || command.PrintsDocument())
		if statement.Output != nil && !isRow && slices.Equal(wholeNumber.FindAllString(found.Stated, -1), wholeNumber.FindAllString(found.Actual, -1)) {
			continue
		}
		words := nameInText.FindAllString(found.Message+" "+found.Stated, -1)
		at := slices.IndexFunc(workloads, func(object timeline.Object) bool {
			return len(workloads) == 1 || slices.ContainsFunc(words, func(word string) bool { return pasted.IsNamedAfter(word, object.Ref) })
		})
		if at >= 0 {
			differences[i].Help = rewrite.Help(c.lastChange(workloads[at], o, statement.Steps[0]), found.Help)
		}
	}
}

// lastChange returns "" for an object that none of the first steps has changed.
func (c *checker) lastChange(object timeline.Object, o branch, steps int) string {
	for i, step := range slices.Backward(c.Steps[:steps]) {
		if i != object.Created && !c.changes(step, o[i].Reply, object.Ref) {
			continue
		}
		by := "`" + step.Written + "`"
		switch {
		case step.Command == nil:
			by = "a directive"
		case step.Implied:
			by = "the manifest there"
		}
		return fmt.Sprintf("%s was last changed on line %d, by %s, so a step may be missing after that", object.Ref, step.Line, by)
	}
	return ""
}

// changes goes by what a command replies, since it may pick its objects by their labels or leave them as they are.
func (c *checker) changes(step timeline.Step, reply *engine.Reply, object engine.Ref) bool {
	switch {
	case step.Command == nil:
		return step.Scale != nil && object.Same(c.inputs.workload) || step.Patch != nil && step.Patch.Object.Name == object.Name ||
			slices.ContainsFunc(step.Apply, func(applied engine.Object) bool { return applied.Same(object) })
	case reply == nil || step.Reads() || step.Command.IsDryRun():
		return false
	case step.Command.Format() != "" && len(reply.Errors) == 0:
		return slices.Contains(reply.Kinds, object.Kind) && slices.Contains(timeline.NamesIn(*step.Command), object.Name)
	}
	return slices.ContainsFunc(reply.Lines, func(line engine.Line) bool {
		isIdle := strings.HasSuffix(line.Text, " unchanged") || strings.HasSuffix(line.Text, "(no change)")
		return line.Subject.Same(object) && !isIdle && slices.Contains(nameInText.FindAllString(line.Text, -1), object.Name)
	})
}
