package tutorial

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/docproof/docproof/gen/internal/check/pasted"
	"github.com/docproof/docproof/gen/internal/check/rewrite"
	"github.com/docproof/docproof/gen/internal/diag"
	"github.com/docproof/docproof/gen/internal/diag/reason"
	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/parse/args"
	"github.com/docproof/docproof/gen/internal/parse/timeline"
)

// compareSentence judges a sentence by one branch, unless the counts of its workload are withheld.
func (c *checker) compareSentence(statement *timeline.Statement, o branch) Verdict {
	var verdict Verdict
	if statement.Sentence.OfNodes {
		verdict = c.comparePlacement(statement, o.replies(statement.Steps))
	} else {
		verdict = c.compareWithMoments(statement, o)
	}
	verdict.Partial = cmp.Or(verdict.Partial, statement.Partial)
	subjects := slices.DeleteFunc(c.ObjectsAfter(statement.Steps[0]), func(object timeline.Object) bool { return !object.Same(verdict.Subject) })
	for _, w := range c.withheldFrom(statement, o, subjects) {
		if w.values == timeline.AllValues || w.values == timeline.Placement || w.values == timeline.Counts {
			return Verdict{Unchecked: w.Reason}
		}
	}
	if !statement.Sentence.OfNodes {
		c.noteLastChanges(statement, o, verdict.Differences, subjects)
	}
	return verdict
}

// compareWithMoments also tries the moments before and after, where the sentence may mean one of those.
func (c *checker) compareWithMoments(statement *timeline.Statement, o branch) Verdict {
	said, step := statement.Sentence, statement.Steps[0]
	var objects []engine.Object
	for _, object := range c.ObjectsAfter(step) {
		objects = append(objects, object.Object)
	}
	why := c.whySentenceUnclear(statement, objects)
	var others []int
	for earlier := 0; said.Past && earlier < step; earlier++ {
		others = append(others, earlier)
	}
	for next := step + 1; said.Announces && next < len(o) && !c.Steps[next].Reads(); next++ {
		others = append(others, next)
	}
	if said.Announces && len(others) == 0 && statement.Claim == nil {
		why = cmp.Or(why, reason.UnclearExample.With("it may be about a change that is not followed"))
	}
	if !why.IsZero() {
		return Verdict{Unchecked: why}
	}
	counts := statedCounts{Sentence: said, named: c.argsOf(statement).Object, isClaim: statement.Claim != nil}
	if !c.inputs.hasCapacity {
		counts.divisions = o.replies(statement.Steps).Divisions
	}
	best := counts.compare(o[step])
	for _, other := range others {
		if best.Holds() {
			break
		}
		verdict := counts.compare(o[other])
		if verdict.Holds() || best.Subject == (engine.Ref{}) && other > step {
			best = verdict
		}
	}
	return best
}

// argsOf returns the defaults where a sentence stands, with the workload that its directive names.
func (c *checker) argsOf(statement *timeline.Statement) args.Values {
	values := c.ArgsIn(diag.Span{Start: statement.Section.Start, End: statement.Span.Start})
	if statement.Claim != nil {
		values.Object = statement.Claim.Object
	}
	return values
}

// workloadOf returns the binding that a sentence is about: the one that `object` or the sentence names, or the only one.
func workloadOf(said *timeline.Sentence, state engine.State, named args.Name) (engine.Binding, string) {
	workloads := slices.DeleteFunc(slices.Clone(state.Bindings), func(binding engine.Binding) bool { return !binding.HasReplicas || binding.Policy == nil })
	for _, isMeant := range []func(engine.Ref) bool{named.Names, func(ref engine.Ref) bool { return slices.Contains(said.Words, ref.Name) }} {
		if meant := slices.DeleteFunc(slices.Clone(workloads), func(binding engine.Binding) bool { return !isMeant(binding.Object) }); len(meant) == 1 {
			return meant[0], ""
		}
	}
	switch len(workloads) {
	case 0:
		return engine.Binding{}, "no policy has placed a workload at this point"
	case 1:
		return workloads[0], ""
	}
	return engine.Binding{}, "it is not clear which workload it is about"
}

// statedCounts is a sentence with what decides how much of it is judged.
type statedCounts struct {
	*timeline.Sentence
	named   args.Name
	isClaim bool
	// divisions are the workloads whose shares turn on a capacity that is not given.
	divisions []engine.Division
}

func (s statedCounts) compare(state engine.State) Verdict {
	binding, problem := workloadOf(s.Sentence, state, s.named)
	if problem == "" && s.Total != nil && *s.Total != int(binding.Replicas) {
		problem = fmt.Sprintf("it is about %d replicas, and %s has %d", *s.Total, binding.Object, binding.Replicas)
	}
	if problem != "" {
		return Verdict{Unchecked: reason.UnclearWorkload.With(problem)}
	}
	actual, stated := map[string]int{}, map[string]int{}
	var parts []string
	for _, target := range binding.Targets {
		actual[target.Cluster] = int(target.Replicas)
		parts = append(parts, fmt.Sprintf("%s %d", target.Cluster, target.Replicas))
	}
	verdict := Verdict{Subject: binding.Object, Actual: cmp.Or(strings.Join(parts, ", "), binding.Failure)}
	for _, share := range s.Shares {
		stated[share.Cluster] = share.Count
		if share.Moved && !s.isClaim {
			verdict.Partial = reason.MovedReplicas.With()
		}
	}
	at := slices.IndexFunc(s.divisions, func(division engine.Division) bool { return division.Workload.Same(binding.Object) })
	if at >= 0 && !s.isClaim {
		isExact := verdict.Partial.IsZero()
		verdict.Partial = reason.UnknownCapacity.With()
		isStated := func(cluster string) bool {
			_, has := stated[cluster]
			return has && isExact
		}
		if pasted.CouldShare(s.divisions[at], stated, isStated) {
			return verdict
		}
	}
	fix, help := fixCounts(s.Sentence, actual)
	for _, share := range s.Shares {
		count := actual[share.Cluster]
		if count == share.Count || share.Moved && !s.isClaim && share.Count < count {
			continue
		}
		found := diag.Newf(diag.StaleProse, share.Span, "%s gets %d of the replicas of %s, and the sentence says %d", share.Cluster, count, binding.Object, share.Count)
		found.Stated = fmt.Sprintf("%s %d", share.Cluster, share.Count)
		found.Actual = verdict.Actual
		found.Detail = share.Cluster
		found.Fix = fix
		found.Help = help
		verdict.Differences = append(verdict.Differences, found)
	}
	return verdict
}

// fixCounts returns the fix of a sentence, or else the help that says why it has none.
func fixCounts(said *timeline.Sentence, actual map[string]int) (fix *diag.Fix, help string) {
	fix = &diag.Fix{Kind: diag.FixProse}
	for i, share := range said.Shares {
		count := actual[share.Cluster]
		switch {
		case i > 0 && said.Shares[i-1].Span == share.Span && actual[said.Shares[i-1].Cluster] != count:
			return nil, rewrite.LeftAlone("sentence", "it has one count for clusters that get different ones")
		case i > 0 && said.Shares[i-1].Span == share.Span:
		case count != share.Count:
			fix.Edits = append(fix.Edits, diag.Edit{Span: share.Span, Text: share.Respelt(count)})
		}
	}
	return fix, ""
}
