package tutorial

import (
	"slices"
	"strings"

	"github.com/docproof/docproof/gen/internal/check/pasted"
	"github.com/docproof/docproof/gen/internal/diag/reason"
	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/parse/timeline"
)

// This file is for a run whose search of the scheduler's ties has run out. A way that was not followed may be the page's.

var tooManyTies = reason.TutorialLimit.With("the scheduler's ties can go more ways than are followed")

// isAlikeIn reports whether a statement's commands print the same in some branches.
func isAlikeIn(branches []branch, statement *timeline.Statement) bool {
	return !variesIn(branches, statement, pasted.Printed)
}

func variesIn[T comparable](branches []branch, statement *timeline.Statement, of func(engine.Reply) T) bool {
	first := of(branches[0].replies(statement.Steps))
	return slices.ContainsFunc(branches[1:], func(other branch) bool { return of(other.replies(statement.Steps)) != first })
}

// leftToTies covers where a statement's pods are. It covers all of an object that is listed more often in one branch
// than in another, as when a taint has evicted a pod or the command selects by node.
func (c *checker) leftToTies(statement *timeline.Statement, r *run) (all []withheld) {
	for _, subject := range c.subjectsOf(statement, r.agreeing[0].replies(statement.Steps)) {
		values := timeline.Placement
		if variesIn(r.branches, statement, func(reply engine.Reply) int { return timesListed(subject.Ref, reply) }) {
			values = timeline.AllValues
		}
		all = append(all, withheld{tooManyTies, subject.Ref, values})
	}
	return all
}

// timesListed counts the parts of a reply that are about an object or its pods.
func timesListed(subject engine.Ref, reply engine.Reply) (count int) {
	add := func(other engine.Ref) {
		if other.Kind == subject.Kind && other.Name == subject.Name {
			count++
		}
	}
	for _, table := range reply.Tables {
		for _, row := range table.Rows {
			add(row.Subject)
		}
	}
	for _, document := range reply.Documents {
		for _, item := range document.Items {
			add(item.Subject)
		}
	}
	for _, description := range reply.Descriptions {
		add(description.Subject)
	}
	for _, line := range reply.Lines {
		add(line.Subject)
		// A template may print the names of many objects on one line.
		if line.Subject == (engine.Ref{}) {
			count += len(strings.Fields(line.Text))
		}
	}
	return count
}
