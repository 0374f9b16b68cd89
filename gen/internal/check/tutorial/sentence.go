package tutorial

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/docproof/docproof/gen/internal/check/pasted"
	"github.com/docproof/docproof/gen/internal/check/rewrite"
	"github.com/docproof/docproof/gen/internal/diag"
	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/parse/args"
	"github.com/docproof/docproof/gen/internal/parse/timeline"
)

const aboutTable = "it may be about a row of a table in its section"

// compareSentenceWithHistory also tries the moments before and after, where the sentence may mean one of those.
func (c *checker) compareSentenceWithHistory(statement *timeline.Statement, o outcome) Verdict {
	said, step := statement.Sentence, statement.Steps[0]
	named := c.argsOf(statement).Object
	var divisions []engine.Division
	if !c.inputs.hasCapacity {
		divisions = o.replies(statement.Steps).Divisions
	}
	best := compareSentence(said, o[step], named, divisions)
	var others []int
	if said.Past {
		for earlier := range step {
			others = append(others, earlier)
		}
	}
	for next := step + 1; said.Announces && next < len(o) && !c.Steps[next].Reads(); next++ {
		others = append(others, next)
	}
	for _, other := range others {
		verdict := compareSentence(said, o[other], named, divisions)
		if verdict.Holds() || best.Subject == (engine.Ref{}) && other > step || verdict.Unchecked == otherCapacity {
			best = verdict
		}
		if best.Holds() {
			break
		}
	}
	if len(best.Differences) == 0 {
		return best
	}
	for _, object := range c.ObjectsAfter(step) {
		if timeline.IsAutoscaler(object.Ref) {
			best.Unchecked = "its counts may turn on the load that an autoscaler sees"
		}
		best.Unchecked = cmp.Or(best.Unchecked, overridesCount(object.Object))
	}
	if c.HasClaims(statement.Section) {
		best.Unchecked = cmp.Or(best.Unchecked, aboutTable)
	}
	if said.Announces && len(others) == 0 {
		best.Unchecked = cmp.Or(best.Unchecked, "it may be about a change that is not followed")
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

func overridesCount(object engine.Object) string {
	if object.IsOverridePolicy() && bytes.Contains(bytes.ToLower(object.JSON), []byte("replica")) {
		return object.String() + " may change the counts that the clusters get"
	}
	return ""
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

func compareSentence(said *timeline.Sentence, state engine.State, named args.Name, divisions []engine.Division) Verdict {
	binding, reason := workloadOf(said, state, named)
	switch {
	case reason != "":
		return Verdict{Unchecked: reason}
	case said.Total != nil && *said.Total != int(binding.Replicas):
		return Verdict{Unchecked: fmt.Sprintf("it is about %d replicas, and %s has %d", *said.Total, binding.Object, binding.Replicas)}
	}
	actual, stated := map[string]int{}, map[string]int{}
	var parts []string
	for _, target := range binding.Targets {
		actual[target.Cluster], parts = int(target.Replicas), append(parts, fmt.Sprintf("%s %d", target.Cluster, target.Replicas))
	}
	verdict := Verdict{Subject: binding.Object, Actual: cmp.Or(strings.Join(parts, ", "), binding.Failure)}
	onlyArrivals, exact := true, true
	fix, help := fixCounts(said, actual)
	for _, share := range said.Shares {
		count := actual[share.Cluster]
		if stated[share.Cluster], exact = share.Count, exact && !share.Moved; count == share.Count {
			continue
		}
		onlyArrivals = onlyArrivals && share.Moved && share.Count < count
		found := diag.Newf(diag.StaleProse, share.Span, "%s gets %d of the replicas of %s, and the sentence says %d", share.Cluster, count, binding.Object, share.Count)
		found.Stated, found.Actual, found.Detail = fmt.Sprintf("%s %d", share.Cluster, share.Count), verdict.Actual, share.Cluster
		found.Fix, found.Help = fix, help
		verdict.Differences = append(verdict.Differences, found)
	}
	switch {
	case len(verdict.Differences) == 0:
	case onlyArrivals:
		verdict.Unchecked = "it may count only the replicas that moved"
	case slices.ContainsFunc(divisions, func(division engine.Division) bool {
		return division.Workload.Same(binding.Object) && pasted.CouldShare(division, stated, func(cluster string) bool { _, has := stated[cluster]; return has && exact })
	}):
		verdict.Unchecked = otherCapacity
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
