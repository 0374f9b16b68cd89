package tutorial

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"

	"github.com/docproof/docproof/gen/internal/diag/reason"
	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/parse/timeline"
)

// assumptions fill in what a page leaves unsaid. The zero value is the usual way.
type assumptions struct {
	unlimitedCapacity, localUp, waitBetweenCommands, moreNodeLabels bool
	// sampled changes nothing, and asks for the sample of each reply.
	sampled bool
}

// areIgnoredBy reports whether the assumptions differ from the usual ones only in what has had no bearing on a run on those.
func (a assumptions) areIgnoredBy(usual *run) bool {
	a.unlimitedCapacity = a.unlimitedCapacity && !usual.ignores.Room
	a.waitBetweenCommands = a.waitBetweenCommands && !usual.ignores.Waits
	return a == assumptions{}
}

// variant is another way in which a statement may have come about. With the usual one, the variants give a known set of
// results: a statement that fits none is wrong, and one that fits only some is verified in part.
type variant struct {
	assumptions
	reason reason.Reason
	// steps, if set, print the output in place of the statement's own.
	steps []int
	// isLikely is set if the page has something that the variant acts on. Others are not run for a statement that holds.
	isLikely bool
}

// longWait outlasts the usual tolerations and grace periods, in seconds.
const longWait = 15 * 60

// The fields that take effect only with a feature gate or after some time, and those that pick nodes by their labels.
var (
	gatedOrTimed = regexp.MustCompile(`"(?:failover|preemption|schedulePriority|workloadAffinity)"|NoExecute|FederatedResourceQuota|ClusterTaintPolicy`)
	timed        = regexp.MustCompile(`"failover"|NoExecute|CronFederatedHPA`)
	picksNodes   = regexp.MustCompile(`"(?:nodeSelector|nodeAffinity|topologyKey)"`)
)

// variantsOf lists those that are open to a statement. A directive vouches for the usual assumptions.
func (c *checker) variantsOf(statement *timeline.Statement) (variants []variant) {
	if statement.Claim != nil {
		return nil
	}
	for _, other := range statement.Others {
		if !c.isPlain() || c.Steps[other.Step].Command.Member == "" {
			variants = append(variants, variant{steps: []int{other.Step}, reason: other.Reason, isLikely: true})
		}
	}
	has := func(pattern *regexp.Regexp) bool { return c.firstStepWith(pattern) < statement.Steps[0] }
	add := func(isOpen bool, other assumptions, why reason.Reason, isLikely bool) {
		if isOpen {
			variants = append(variants, variant{assumptions: other, reason: why, isLikely: isLikely && c.Steps[statement.Steps[0]].Command.Reads()})
		}
	}
	if c.isPlain() {
		add(has(timed), assumptions{waitBetweenCommands: true}, reason.UnknownTiming.With(), true)
		add(c.Nodes.Complete && !c.Nodes.AllLabels && has(picksNodes), assumptions{moreNodeLabels: true},
			reason.UnknownNodes.With("it turns on labels of the nodes that the page neither sets nor shows"), true)
		return variants
	}
	add(!c.inputs.hasCapacity, assumptions{unlimitedCapacity: true}, reason.UnknownCapacity.With(), false)
	add(c.inputs.settings.Profile == "", assumptions{localUp: true}, reason.UnknownProfile.With(), has(gatedOrTimed))
	add(true, assumptions{waitBetweenCommands: true}, reason.UnknownTiming.With(), has(timed))
	return variants
}

// firstStepWith returns the number of steps that are run if none of them has the pattern.
func (c *checker) firstStepWith(pattern *regexp.Regexp) int {
	first, isKnown := c.firstSteps[pattern]
	if !isKnown {
		for first < c.needed && !stepHas(c.Steps[first], pattern) {
			first++
		}
		c.firstSteps[pattern] = first
	}
	return first
}

// stepHas reports whether a step's manifests or words match a pattern. A directive's step always counts.
func stepHas(step timeline.Step, pattern *regexp.Regexp) bool {
	if step.Command == nil {
		return step.WaitSeconds == nil
	}
	return pattern.MatchString(fmt.Sprint(step.Command.Args, step.Command.Flags)) ||
		slices.ContainsFunc(step.Command.Objects, func(object engine.Object) bool { return pattern.Match(object.JSON) })
}

// across joins the verdict on the usual assumptions with that on a variant.
func across(usual, other Verdict, why reason.Reason) Verdict {
	switch {
	case other.Unchecked.Code == reason.OutputForm || other.Unchecked.Code == reason.OtherObjects && !usual.Holds() && len(usual.Differences) == 0:
		return usual
	case usual.Unchecked.Code == reason.OutputForm || usual.Unchecked.Code == reason.OtherObjects && other.Holds():
		return other
	case !usual.Unchecked.IsZero():
		return usual
	case !other.Unchecked.IsZero():
		return Verdict{Unchecked: why}
	case !usual.Holds() && !other.Holds():
		return usual
	case !usual.Holds():
		other.Partial = why
		return other
	case !other.Holds() || !other.Partial.IsZero():
		usual.Partial = cmp.Or(usual.Partial, why)
	}
	return usual
}
