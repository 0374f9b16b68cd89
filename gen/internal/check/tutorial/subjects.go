package tutorial

import (
	"cmp"
	"math"
	"slices"
	"strings"
	"sync"

	"github.com/docproof/docproof/gen/internal/check/pasted"
	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/parse/timeline"
)

// derivedKinds are made by controllers, and named after what they stand for.
var derivedKinds = []string{"Pod", "ReplicaSet", "ResourceBinding", "ClusterResourceBinding", "Work", "Event"}

// subjectsOf returns the page's objects that an output may tell of.
func (c *checker) subjectsOf(statement *timeline.Statement, reply engine.Reply) (subjects []timeline.Object) {
	last := statement.Steps[len(statement.Steps)-1]
	command := c.Steps[last].Command
	objects := c.ObjectsAfter(last + 1)
	kind, places := "Cluster", c.inputs.names()
	if c.isPlain() {
		kind, places = "Node", c.Nodes.Names()
	}
	for _, name := range places {
		objects = append(objects, timeline.Object{Object: engine.Object{Ref: engine.Ref{Kind: kind, Name: name}}, Created: math.MaxInt})
	}
	names := strings.FieldsFunc(statement.Output.Text(), func(r rune) bool { return strings.ContainsRune(" \t\n\"", r) })
	listsAll := len(timeline.NamesIn(*command)) == 0
	names = append(names, timeline.NamesIn(*command)...)
	// A command that fails may not get as far as asking about any kind.
	if len(reply.Kinds) == 0 && len(reply.Errors) > 0 {
		return slices.DeleteFunc(objects, func(object timeline.Object) bool { return !slices.Contains(names, object.Name) })
	}
	if command.IsDryRun() {
		for _, object := range command.Makes() {
			objects = append(objects, timeline.Object{Object: object, Created: math.MaxInt})
		}
	}
	derived := slices.ContainsFunc(reply.Kinds, func(kind string) bool { return slices.Contains(derivedKinds, kind) })
	podsOnly := !slices.ContainsFunc(reply.Kinds, func(kind string) bool { return kind != "Pod" && kind != "ReplicaSet" })
	for _, object := range objects {
		ofKind := slices.Contains(reply.Kinds, object.Kind) || derived && object.IsTemplate() && object.Kind != kind && (object.IsWorkload() || !podsOnly)
		ofKind = ofKind || object.Kind == "StatefulSet" && slices.Contains(reply.Kinds, "PersistentVolumeClaim")
		isNamed := listsAll || slices.Contains(reply.Kinds, "Work") || slices.ContainsFunc(names, func(name string) bool { return pasted.IsNamedAfter(name, object.Ref) })
		elsewhere := command.Reads() && !command.AllNamespaces() && !slices.Contains(reply.Kinds, "Work") &&
			cmp.Or(object.Namespace, engine.DefaultNamespace) != cmp.Or(command.Namespace, engine.DefaultNamespace) && (object.Namespace != "" || object.IsWorkload())
		if ofKind && isNamed && !elsewhere {
			subjects = append(subjects, object)
		}
	}
	return subjects
}

// isAtHand returns the test for an object that a command of a statement's own section has dealt with, or its output listed.
func (c *checker) isAtHand(statement *timeline.Statement) func(engine.Ref) bool {
	names := sync.OnceValue(func() map[string]bool { return c.namesAbove(statement) })
	words := sync.OnceValue(func() []string { return c.wordsAbove(statement) })
	return func(object engine.Ref) bool {
		return object.IsNode() || names()[object.Name] || slices.ContainsFunc(words(), func(word string) bool { return pasted.IsNamedAfter(word, object) })
	}
}

// namesAbove returns those in the earlier commands of a statement's section.
func (c *checker) namesAbove(statement *timeline.Statement) map[string]bool {
	names := map[string]bool{}
	for _, step := range c.Steps[:statement.Steps[0]] {
		if step.Section != statement.Section || step.Implied || step.Command == nil {
			continue
		}
		for _, name := range timeline.NamesIn(*step.Command) {
			names[name] = true
		}
	}
	return names
}

// wordsAbove returns those in the earlier outputs of a statement's section.
func (c *checker) wordsAbove(statement *timeline.Statement) (words []string) {
	for _, earlier := range c.Statements {
		if earlier.Section == statement.Section && earlier.Span.Start < statement.Span.Start && earlier.Output != nil {
			words = append(words, strings.Fields(earlier.Output.Text())...)
		}
	}
	return words
}

// keepsPods are the commands after which a Deployment has at no time more pods than it ends with, but for those that stop.
var keepsPods = []engine.Verb{engine.VerbScale, engine.VerbExpose, engine.VerbLabel, engine.VerbAnnotate, engine.VerbRun}

// isChanged reports whether one of the first steps may have replaced, moved or deleted an object's pods.
func (c *checker) isChanged(object timeline.Object, steps int) bool {
	for i, step := range c.Steps[:steps] {
		if i <= object.Created || step.Reads() || step.Command != nil && slices.Contains(keepsPods, step.Command.Verb) {
			continue
		}
		isNew := func(made engine.Object) bool {
			return made.Kind != "WorkloadRebalancer" && !slices.ContainsFunc(c.ObjectsAfter(i), func(old timeline.Object) bool { return old.Same(made.Ref) })
		}
		made := step.Makes()
		if len(made) == 0 || slices.ContainsFunc(made, func(made engine.Object) bool { return !isNew(made) }) {
			return true
		}
	}
	return false
}

func (c *checker) namesNodes(step int) bool {
	return c.Steps[step].Command != nil && c.Steps[step].Command.NamesNodes()
}
