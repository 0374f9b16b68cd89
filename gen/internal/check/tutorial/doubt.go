package tutorial

import (
	"bytes"
	"cmp"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strings"

	"github.com/docproof/docproof/gen/internal/check/pasted"
	"github.com/docproof/docproof/gen/internal/diag/reason"
	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/parse/timeline"
	"github.com/docproof/docproof/gen/internal/util/jsontree"
)

// This file says what a statement is about, and when the history is no sure guide to that.

// whyNotRun spares the engine a statement that has no verdict whichever object it is about.
func (c *checker) whyNotRun(statement *timeline.Statement) (reason string) {
	step := statement.Steps[0]
	if statement.Claim != nil || !c.Steps[step].Command.Reads() || statement.Sentence != nil || c.Plain && c.namesNodes(step) {
		return ""
	}
	for _, object := range c.ObjectsAfter(step) {
		at := slices.IndexFunc(c.Gaps, func(gap timeline.Gap) bool { return !gap.Doubt && gap.Affects(object, step) })
		if at < 0 {
			return ""
		}
		reason = c.Gaps[at].Reason.Text
	}
	return cmp.Or(reason, c.whyNoObjects(statement))
}

func (c *checker) namesNodes(step int) bool {
	return c.Steps[step].Command != nil && c.Steps[step].Command.NamesNodes()
}

// neededSteps is how many steps the last statement that is run needs.
func (c *checker) neededSteps() int {
	for _, statement := range slices.Backward(c.Statements[:min(len(c.Statements), MaxStatements)]) {
		switch {
		case !statement.Unchecked.IsZero() || len(statement.Steps) == 0 || c.whyNotRun(statement) != "":
		case statement.Sentence != nil && statement.Sentence.Announces:
			return len(c.Steps)
		default:
			return statement.Steps[len(statement.Steps)-1] + 1
		}
	}
	return 0
}

func (c *checker) whyNoObjects(statement *timeline.Statement) string {
	for _, gap := range slices.Backward(c.Gaps) {
		if gap.Step <= statement.Steps[0] && !gap.Doubt && len(gap.Names) == 0 {
			return gap.Reason.Text
		}
	}
	return "it is about objects that the page does not create"
}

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

// gapBefore returns what ends the checking of a statement's subjects, and what only casts doubt on a difference.
func (c *checker) gapBefore(statement *timeline.Statement, o outcome, subjects []timeline.Object) (ends, doubt string) {
	step := statement.Steps[0]
	isReply := !c.Steps[step].Command.Reads()
	for _, gap := range slices.Concat(c.Gaps, c.failures(o, step)) {
		switch {
		case !slices.ContainsFunc(subjects, func(object timeline.Object) bool { return gap.Affects(object, step) }):
		case gap.Doubt || isReply:
			// What a write prints turns only on whether its object exists.
			doubt = cmp.Or(doubt, gap.Reason.Text)
		default:
			ends = cmp.Or(ends, gap.Reason.Text)
		}
	}
	return ends, doubt
}

// absentTaint is what the other nodes answer when a taint is taken from all.
var absentTaint = regexp.MustCompile(`taint ".*" not found`)

// failures returns a gap for each of the first steps that went otherwise than it did for the page's author.
func (c *checker) failures(o outcome, steps int) (gaps []timeline.Gap) {
	for i, step := range c.Steps[:steps] {
		gap, reply := timeline.Gap{Step: i + 1}, o[i].Reply
		switch {
		case len(o[i].Rejections) > 0 && step.Command == nil:
			gap.Reason = reason.NotFollowed.With(fmt.Sprintf("a step on line %d is rejected: %s", step.Line, o[i].Rejections[0].Error()))
		case reply == nil || step.Reads():
		case reply.Unsupported != "":
			gap.Reason = reason.NotFollowed.With(fmt.Sprintf("the command on line %d is not followed: %s", step.Line, reply.Unsupported))
		case step.Command.Verb == engine.VerbTaint && len(reply.Lines) > 0 && !slices.ContainsFunc(reply.Errors, func(message string) bool { return !absentTaint.MatchString(message) }):
		case step.ShowsError && len(reply.Errors) == 0:
			gap.Reason = reason.NotFollowed.With(fmt.Sprintf("the page shows the command on line %d to fail, and here it succeeds", step.Line))
		case len(reply.Errors) > 0 && !step.ShowsError && (step.Command.Verb != engine.VerbDelete || len(reply.Missing) < len(reply.Errors)):
			gap.Reason = reason.NotFollowed.With(fmt.Sprintf("what line %d does fails: %s", step.Line, reply.Errors[0]))
		}
		if gap.Reason.IsZero() {
			continue
		}
		gap.Lasting = c.namesNodes(i) || slices.ContainsFunc(step.Objects(), func(object engine.Object) bool { return object.IsKarmada() || object.AffectsAdmission() })
		switch {
		case gap.Lasting || step.Command == nil:
		case reply.Unsupported != "":
			gap = timeline.EffectOf(*step.Command, gap)
		case c.isPlain() && len(timeline.NamesIn(*step.Command)) > 0:
			// The other objects are most likely as they were.
			gaps = append(gaps, timeline.Gap{Step: gap.Step, Reason: gap.Reason, Doubt: true})
			gap.Names = timeline.NamesIn(*step.Command)
		}
		gaps = append(gaps, gap)
	}
	return gaps
}

var selectsByTraits = regexp.MustCompile(`"(?:labelSelector|fieldSelector)"|"spreadByField":"(?:region|zone|provider)"`)

// doubtAbout says which assumption a difference in what a step reads may be due to.
func (c *checker) doubtAbout(step int, subjects []timeline.Object) string {
	if c.isPlain() {
		return c.doubtOnPlain(step, subjects)
	}
	if !c.Steps[step].Command.Reads() {
		return ""
	}
	if slices.ContainsFunc(subjects, func(object timeline.Object) bool { return object.Kind == "Cluster" }) {
		return "it describes the reader's own clusters"
	}
	objects := c.ObjectsAfter(step)
	for _, object := range objects {
		isSubject := slices.ContainsFunc(subjects, func(subject timeline.Object) bool { return subject.Same(object.Ref) })
		if object.Member == "" && (object.IsWorkload() || isSubject && object.IsTemplate()) && !c.maySelect(object) {
			return fmt.Sprintf("no policy on the page selects %s, so it is not known where it runs", object.Ref)
		}
	}
	for _, policy := range objects {
		if doubt := c.inputs.doubtAboutPolicy(policy.Object, c.changesClusters(step)); doubt != "" {
			return doubt
		}
	}
	return ""
}

func (in *inputs) doubtAboutPolicy(policy engine.Object, labelled bool) string {
	if !policy.IsPropagationPolicy() && !policy.IsOverridePolicy() {
		return ""
	}
	spec := jsontree.At[jsontree.Map](jsontree.DecodeMap(policy.JSON), "spec")
	delete(spec, "resourceSelectors")
	switch rules := jsontree.Encode(spec); {
	case !in.hasTraits && !labelled && selectsByTraits.Match(rules):
		return fmt.Sprintf("%s picks clusters by labels or locations that the page does not give", policy.Ref)
	case !in.isGiven && policy.IsPropagationPolicy() && !bytes.Contains(rules, []byte(`"clusterNames"`)):
		return fmt.Sprintf("%s names no clusters, and the page does not say which there are", policy.Ref)
	}
	return ""
}

// changesClusters reports whether one of the first steps labels or patches a cluster.
func (c *checker) changesClusters(steps int) bool {
	return slices.ContainsFunc(c.Steps[:steps], func(step timeline.Step) bool {
		command := step.Command
		return command != nil && (command.Verb == engine.VerbLabel || command.Verb == engine.VerbPatch) &&
			slices.ContainsFunc(command.Resources(), func(resource engine.Resource) bool { return strings.HasPrefix(resource.Type, "cluster") })
	})
}

// maySelect reports whether some policy of the page is for an object's kind, or may bring it along as a dependency.
// Karmada sends a namespace to every member with no policy.
func (c *checker) maySelect(object timeline.Object) bool {
	patchesDependencies := slices.ContainsFunc(c.Steps, func(step timeline.Step) bool {
		return step.Command != nil && strings.Contains(step.Command.Flag("patch"), "propagateDeps")
	})
	return object.Kind == "Namespace" || patchesDependencies && !object.IsWorkload() || slices.ContainsFunc(c.inputs.objects, func(policy timeline.Object) bool {
		return policy.IsPropagationPolicy() && (bytes.Contains(policy.JSON, []byte(`"kind":"`+object.Kind+`"`)) ||
			!object.IsWorkload() && bytes.Contains(policy.JSON, []byte(`"propagateDeps":true`)))
	})
}

// isAutoscaled reports whether an autoscaler is in place after some steps.
func (c *checker) isAutoscaled(steps int) bool {
	return slices.ContainsFunc(c.ObjectsAfter(steps), func(object timeline.Object) bool { return timeline.IsAutoscaler(object.Ref) })
}
