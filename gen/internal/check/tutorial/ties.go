package tutorial

import (
	"slices"
	"strings"

	"github.com/docproof/docproof/gen/internal/diag/reason"
	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/parse/timeline"
)

// This file is for a run whose search of the scheduler's ties has run out. A way that was not followed may be the page's.

var tooManyTies = reason.TutorialLimit.With("the scheduler's ties can go more ways than are followed")

// variesIn reports whether some branches differ in one thing about the reply to a statement's commands.
func variesIn[T comparable](branches []branch, statement *timeline.Statement, of func(engine.Reply) T) bool {
	first := of(branches[0].replies(statement.Steps))
	return slices.ContainsFunc(branches[1:], func(other branch) bool { return of(other.replies(statement.Steps)) != first })
}

// leftToTies covers where a statement's pods are. It covers all of an object that is listed more often in one branch
// than in another, as when a taint has evicted a pod or the command selects by node.
func (c *checker) leftToTies(statement *timeline.Statement, r *run) (all []withheld) {
	for _, subject := range c.subjectsOf(statement, r.agreeing[0].replies(statement.Steps)) {
		w := withheld{tooManyTies, subject.Ref, timeline.Placement}
		if variesIn(r.branches, statement, w.timesListed) {
			w.values = timeline.AllValues
		}
		all = append(all, w)
	}
	return all
}

// timesListed counts the parts of a reply that are about the object or its pods.
func (w withheld) timesListed(reply engine.Reply) (count int) {
	add := func(subject engine.Ref) {
		if w.isOf(subject) {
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
