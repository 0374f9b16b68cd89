package tutorial

import (
	"bytes"
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/docproof/docproof/gen/internal/check/pasted"
	"github.com/docproof/docproof/gen/internal/diag/reason"
	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/parse/manifest"
	"github.com/docproof/docproof/gen/internal/parse/timeline"
	"github.com/docproof/docproof/gen/internal/scenario"
	"github.com/docproof/docproof/gen/internal/util/jsontree"
)

// This file holds every reason to withhold a verdict from the values of an object. None of them sees whether the
// page is right, so a value is judged or not whether or not it matches.

// withheld is some values of one object that get no verdict.
type withheld struct {
	reason.Reason
	object engine.Ref
	values timeline.Values
}

// withheldFrom returns what cannot be judged of a statement's subjects. A directive vouches for all that is only assumed.
func (c *checker) withheldFrom(statement *timeline.Statement, o branch, subjects []timeline.Object) (all []withheld) {
	step := statement.Steps[0]
	scopes := slices.Concat(c.Reasons, c.failedSteps(o, step))
	around := c.actorsAt(step)
	reply := o.replies(statement.Steps)
	for _, subject := range subjects {
		for _, scope := range scopes {
			if scope.Affects(subject, step) && (!scope.Possible || statement.Claim == nil) {
				all = append(all, withheld{scope.Reason, subject.Ref, scope.Values})
			}
		}
		if statement.Claim != nil {
			continue
		}
		if slices.ContainsFunc(o[step].MayBeEvicted, subject.Same) {
			all = append(all, unknownEviction(subject.Ref))
		}
		if !c.Steps[step].Command.Reads() {
			continue
		}
		if c.isCaughtHalfway(statement, subject) {
			all = append(all, withheld{reason.InProgress.With(), subject.Ref, timeline.PodContents})
		}
		if c.isPlain() {
			all = append(all, c.unknownOnNodes(subject, step, around.custom)...)
		} else {
			all = append(all, c.unknownOnMembers(subject, step, around.policies)...)
		}
		all = append(all, unknownCounts(subject, around.autoscalers, reply)...)
	}
	return all
}

// actors are the objects that may act on others.
type actors struct{ autoscalers, policies, custom []timeline.Object }

func (c *checker) actorsAt(step int) (found actors) {
	for _, object := range c.ObjectsAfter(step) {
		if timeline.IsAutoscaler(object.Ref) {
			found.autoscalers = append(found.autoscalers, object)
		}
		if object.IsPropagationPolicy() || object.IsOverridePolicy() {
			found.policies = append(found.policies, object)
		}
		if isCustom(object.Ref) {
			found.custom = append(found.custom, object)
		}
	}
	return found
}

// whyNotRun spares the engine a statement that has no verdict whichever object it is about.
func (c *checker) whyNotRun(statement *timeline.Statement) (why reason.Reason) {
	step := statement.Steps[0]
	if statement.Claim != nil || !c.Steps[step].Command.Reads() || statement.Sentence != nil || c.Plain && c.namesNodes(step) {
		return why
	}
	for _, object := range c.ObjectsAfter(step) {
		at := slices.IndexFunc(c.Reasons, func(scope timeline.ScopedReason) bool {
			return scope.Values == timeline.AllValues && scope.Affects(object, step)
		})
		if at < 0 {
			return reason.Reason{}
		}
		why = c.Reasons[at].Reason
	}
	return cmp.Or(why, c.whyNoObjects(statement))
}

func (c *checker) whyNoObjects(statement *timeline.Statement) reason.Reason {
	for _, scope := range slices.Backward(c.Reasons) {
		if scope.Step <= statement.Steps[0] && !scope.Possible && len(scope.Names) == 0 && scope.Values == timeline.AllValues {
			return scope.Reason
		}
	}
	return reason.OtherObjects.With("it is about objects that the page does not create")
}

// failedSteps returns the scopes of those of the first steps that went otherwise than they did for the page's author.
func (c *checker) failedSteps(o branch, steps int) (scopes []timeline.ScopedReason) {
	for i, step := range c.Steps[:steps] {
		why := whyFailed(step, o[i])
		if why.IsZero() {
			continue
		}
		effects := []timeline.ScopedReason{{Later: slices.ContainsFunc(step.Apply, func(object engine.Object) bool { return !object.IsWorkload() })}}
		if step.Command != nil {
			effects = timeline.EffectsOf(*step.Command)
		}
		for _, scope := range effects {
			scope.Step = i + 1
			scope.Reason = why
			scopes = append(scopes, scope)
		}
	}
	return scopes
}

// absentTaint is what the other nodes answer when a taint is taken from all.
var absentTaint = regexp.MustCompile(`taint ".*" not found`)

func whyFailed(step timeline.Step, state engine.State) reason.Reason {
	reply := state.Reply
	switch {
	case len(state.Rejections) > 0 && step.Command == nil:
		return reason.StepFails.With(step.Line, state.Rejections[0].Error())
	case reply == nil || step.Reads():
	case reply.Unsupported != "":
		return reason.NotFollowed.With(step.Line, reply.Unsupported)
	case step.Command.Verb == engine.VerbTaint && len(reply.Lines) > 0 && !slices.ContainsFunc(reply.Errors, func(message string) bool { return !absentTaint.MatchString(message) }):
	case step.ShowsError && len(reply.Errors) == 0:
		return reason.StepSucceeds.With(step.Line)
	case len(reply.Errors) > 0 && !step.ShowsError && (step.Command.Verb != engine.VerbDelete || len(reply.Missing) < len(reply.Errors)):
		return reason.StepFails.With(step.Line, strings.Join(strings.Fields(pasted.Readable(reply.Errors[0])), " "))
	}
	return reason.Reason{}
}

// isCaughtHalfway reports whether an output may describe pods from before a change, beside the new ones that it shows to be starting.
func (c *checker) isCaughtHalfway(statement *timeline.Statement, subject timeline.Object) bool {
	step := statement.Steps[0]
	return statement.Output != nil && !c.Steps[step].Command.PrintsTable() && subject.IsWorkload() && subject.Kind != "Pod" &&
		pasted.ShowsProgress(statement.Output.Text()) && c.isChanged(subject, step)
}

// unknownCounts covers a count that an autoscaler sets, now or at a later moment than can be tried.
func unknownCounts(subject timeline.Object, autoscalers []timeline.Object, reply engine.Reply) (all []withheld) {
	if !subject.IsWorkload() && !timeline.IsAutoscaler(subject.Ref) {
		return nil
	}
	cover := func(why reason.Reason) { all = append(all, withheld{why, subject.Ref, timeline.Counts}) }
	for _, object := range autoscalers {
		if object.Same(subject.Ref) || timeline.ScaledBy(object.Object) == subject.Name {
			cover(reason.Autoscaled.With(timeline.ScaledBy(object.Object)))
		}
	}
	for _, later := range reply.Later {
		if later.Unsupported != "" {
			cover(reason.UnsupportedCommand.With(later.Unsupported))
		}
	}
	if len(reply.Later) > maxMoments {
		cover(reason.TutorialLimit.With("it may be of a later moment than those that were tried"))
	}
	return all
}

// unknownOnMembers covers what turns on the clusters, or on a policy that the page does not show.
func (c *checker) unknownOnMembers(subject timeline.Object, step int, policies []timeline.Object) (all []withheld) {
	cover := func(values timeline.Values, why reason.Reason) { all = append(all, withheld{why, subject.Ref, values}) }
	switch {
	case subject.Kind == "Cluster" && len(c.writesToClusters(step)) > 0:
		cover(timeline.Traits, reason.OwnClusters.With("clusters"))
	case subject.Kind == "Cluster":
		cover(timeline.AllValues, reason.OwnClusters.With("clusters"))
	case subject.Member != "" || !subject.IsTemplate():
	case !c.maySelect(subject):
		cover(timeline.Placement, reason.NoPolicy.With(subject.Ref))
	default:
		isLabelled := slices.ContainsFunc(c.writesToClusters(step), func(verb engine.Verb) bool { return verb == engine.VerbLabel || verb == engine.VerbPatch })
		for _, policy := range policies {
			why := c.inputs.whyClustersUnknown(policy.Object, isLabelled)
			switch {
			case why.IsZero() || !isFor(policy.Object, subject.Ref):
			case policy.IsOverridePolicy() && overridesCount(policy.Object).IsZero():
				cover(timeline.MemberContents, why)
			default:
				cover(timeline.Placement, why)
			}
		}
	}
	return all
}

var selectsByTraits = regexp.MustCompile(`"(?:labelSelector|fieldSelector)"|"spreadByField":"(?:region|zone|provider)"`)

// whyClustersUnknown says why it is not known which clusters a policy picks.
func (in *inputs) whyClustersUnknown(policy engine.Object, isLabelled bool) reason.Reason {
	if !policy.IsPropagationPolicy() && !policy.IsOverridePolicy() {
		return reason.Reason{}
	}
	spec := jsontree.At[jsontree.Map](jsontree.DecodeMap(policy.JSON), "spec")
	delete(spec, "resourceSelectors")
	rules := jsontree.Encode(spec)
	switch {
	case !in.hasTraits && !isLabelled && selectsByTraits.Match(rules):
		return reason.UnknownClusters.With(policy.Ref, "picks clusters by labels or locations that the page does not give")
	case !in.isGiven && policy.IsPropagationPolicy() && !bytes.Contains(rules, []byte(`"clusterNames"`)):
		return reason.UnknownClusters.With(policy.Ref, "names no clusters, and the page does not say which there are")
	}
	return reason.Reason{}
}

// writesToClusters returns the verbs with which the first steps change a Cluster. A directive's failure counts as a taint.
func (c *checker) writesToClusters(steps int) (verbs []engine.Verb) {
	isCluster := func(resource engine.Resource) bool { return strings.HasPrefix(resource.Type, "cluster") }
	for _, step := range c.Steps[:steps] {
		switch {
		case step.Down != "" || len(step.Taint) > 0:
			verbs = append(verbs, engine.VerbTaint)
		case step.Command != nil && !step.Reads() && slices.ContainsFunc(step.Command.Resources(), isCluster):
			verbs = append(verbs, step.Command.Verb)
		}
	}
	return verbs
}

// isFor reports whether a policy may select an object, or bring it along as a dependency.
func isFor(policy engine.Object, object engine.Ref) bool {
	selectors := jsontree.Maps(jsontree.DecodeMap(policy.JSON), "spec", "resourceSelectors")
	return len(selectors) == 0 || !object.IsWorkload() && bytes.Contains(policy.JSON, []byte(`"propagateDeps":true`)) ||
		slices.ContainsFunc(selectors, func(selector jsontree.Map) bool {
			return selector["kind"] == object.Kind && cmp.Or(jsontree.At[string](selector, "name"), object.Name) == object.Name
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

// unknownOnNodes covers what turns on a plain cluster's nodes, its containers or its add-ons.
func (c *checker) unknownOnNodes(subject timeline.Object, step int, custom []timeline.Object) (all []withheld) {
	cover := func(values timeline.Values, why reason.Reason) { all = append(all, withheld{why, subject.Ref, values}) }
	changesNodes := slices.ContainsFunc(c.Steps[:step], func(earlier timeline.Step) bool {
		return earlier.Command != nil && earlier.Command.NamesNodes() && !earlier.Reads()
	})
	switch {
	case subject.Kind == "Node" && !changesNodes:
		cover(timeline.AllValues, reason.OwnClusters.With("nodes"))
	case subject.Kind == "Node" && c.Nodes.Conflict != "":
		cover(timeline.AllValues, reason.UnknownNodes.With(c.Nodes.Conflict))
	case !subject.IsWorkload():
	case c.Nodes.Conflict != "":
		cover(timeline.Placement, reason.UnknownNodes.With(c.Nodes.Conflict))
	case len(c.Nodes.All) == 0 && slices.ContainsFunc(c.Steps[step].Command.Resources(), engine.Resource.IsPod) && c.speaksOfKarmada():
		cover(timeline.Counts, reason.AmbiguousCluster.With("one of Karmada's members"))
	case !c.Steps[step].Command.PrintsTable() && c.showsFailure():
		cover(timeline.Status, reason.InProgress.With())
	}
	why := whyOperated(subject, custom)
	if !why.IsZero() {
		cover(timeline.AllValues, why)
	}
	return all
}

// unknownEviction covers a pod that may be gone, or the number of pods that a Job has left.
func unknownEviction(object engine.Ref) withheld {
	why := reason.UnknownNodes.With("the page does not say whether " + object.String() + " was on the node that lost its pods")
	if object.Kind == "Pod" {
		return withheld{why, object, timeline.AllValues}
	}
	return withheld{why, object, timeline.Counts}
}

// whyOperated finds a third party's controller that may act on an object: the object has its labels or annotations, or
// one of its custom resources names the object.
func whyOperated(subject timeline.Object, customObjects []timeline.Object) reason.Reason {
	if isCustom(subject.Ref) {
		return reason.Reason{}
	}
	if bytes.Contains(subject.JSON, []byte(".x-k8s.io/")) {
		return reason.AddOn.With("a controller of an add-on", subject.Ref)
	}
	name := []byte(`"` + subject.Name + `"`)
	for _, custom := range customObjects {
		isNamed := bytes.Count(custom.JSON, name) > 1 || bytes.Contains(custom.JSON, name) && custom.Name != subject.Name
		if isNamed || bytes.Contains(subject.JSON, []byte(custom.Group()+"/")) {
			return reason.AddOn.With("a controller of "+custom.Group(), subject.Ref)
		}
	}
	return reason.Reason{}
}

func isCustom(object engine.Ref) bool {
	return strings.Contains(object.Group(), ".") && !strings.HasSuffix(object.Group(), ".k8s.io")
}

func overridesCount(object engine.Object) reason.Reason {
	if object.IsOverridePolicy() && bytes.Contains(bytes.ToLower(object.JSON), []byte("replica")) {
		return reason.OverriddenCount.With(object.Ref)
	}
	return reason.Reason{}
}

// whySentenceUnclear covers a sentence whose counts may be of something else than the scheduler's result for some objects.
func (c *checker) whySentenceUnclear(statement *timeline.Statement, objects []engine.Object) (why reason.Reason) {
	if statement.Claim != nil {
		return why
	}
	for _, object := range objects {
		why = cmp.Or(why, overridesCount(object))
	}
	if c.HasClaims(statement.Section) {
		why = cmp.Or(why, reason.UnclearExample.With("it may be about a row of a table in its section"))
	}
	return why
}

// whyExampleUnclear covers a sentence whose section's manifests do not settle its counts.
func (in *inputs) whyExampleUnclear(said *timeline.Sentence, example *scenario.Scenario) (why reason.Reason) {
	isIncomplete := func(document *manifest.Document) bool {
		return document.Elided && !document.IsPiece() && document.IsKarmada() || len(document.Placeholders) > 0
	}
	switch {
	case len(example.Where(engine.Ref.IsPropagationPolicy)) > max(len(example.Where(engine.Ref.IsWorkload)), 1):
		return reason.UnclearExample.With("its section has more policies than workloads")
	case slices.ContainsFunc(said.Example, isIncomplete):
		return reason.UnclearExample.With("its example is not shown whole")
	}
	for _, share := range said.Shares {
		if !slices.Contains(in.names(), share.Cluster) {
			return reason.UnclearExample.With(share.Cluster + " is not in the example's fleet")
		}
	}
	for _, object := range example.Objects {
		why = cmp.Or(why, in.whyClustersUnknown(object.Object, false))
	}
	return why
}
