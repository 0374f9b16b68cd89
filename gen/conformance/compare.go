package main

import (
	"fmt"
	"slices"
	"strings"

	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/util/jsontree"
)

// comparison is how two answers to one request relate.
type comparison struct {
	differences []string
	// skipped, if set, is why the example as a whole has no answer to compare.
	skipped string
	// skippedReplies holds a reason for each command on a plain cluster whose reply has no verdict.
	skippedReplies []string
	// compared counts what both answers speak of, by kind. omitted counts the parts that only one does, by reason.
	compared, omitted counts
	// unseen is set if the only difference is an outcome of a tie that the live engine did not show.
	unseen bool
}

func newComparison() comparison { return comparison{compared: counts{}, omitted: counts{}} }

func (c *comparison) differ(format string, args ...any) {
	c.differences = append(c.differences, fmt.Sprintf(format, args...))
}

// hasNoVerdict reports whether an engine declines to answer. That is never a disagreement.
func hasNoVerdict(problem *engine.Problem) bool {
	return problem != nil && problem.Kind != engine.BadRequest && problem.Kind != engine.Crashed
}

// compare compares the answer in process with the live one, in all that an API can show.
func compare(request engine.Request, own, live engine.Result) comparison {
	c := newComparison()
	if len(own.Admissions) == len(request.Objects) && len(live.Admissions) == len(request.Objects) {
		for i, object := range request.Objects {
			c.admission(object, own.Admissions[i], live.Admissions[i])
		}
	}
	switch {
	case hasNoVerdict(own.Problem):
		c.skipped = "in process: " + own.Problem.Message
	case hasNoVerdict(live.Problem):
		c.skipped = "live: " + live.Problem.Message
	case own.Problem != nil && live.Problem != nil:
		c.skipped = "neither engine can carry out the request"
	case own.Problem != nil || live.Problem != nil:
		c.differ("problem: in process %s, live %s", problemText(own.Problem), problemText(live.Problem))
	case len(own.Admissions) != len(live.Admissions) || len(own.Trials) != len(live.Trials) || (own.Pods == nil) != (live.Pods == nil):
		c.differ("only one engine went on to schedule")
	default:
		for i := range own.Trials {
			c.trial(i, own.Trials[i], live.Trials[i])
		}
		if own.Pods != nil {
			c.pods(*own.Pods, *live.Pods)
		}
		if len(c.compared) == 0 && len(c.differences) == 0 {
			c.skipped = "no object is judged by both engines"
		}
	}
	if len(c.differences) > 0 {
		c.skipped = ""
	}
	return c
}

func problemText(problem *engine.Problem) string {
	if problem == nil {
		return "none"
	}
	return fmt.Sprintf("%s (%s)", problem.Kind, problem.Message)
}

func (c *comparison) admission(object engine.Object, own, live engine.Admission) {
	switch {
	case strings.Contains(live.Unchecked.Text, "does not serve") && own.Rejected():
		c.compared["objects of kinds that are not served"]++
		return
	case !own.Unchecked.IsZero() || own.Unsupported != "":
		c.omitted["objects with no verdict in process"]++
		return
	case strings.Contains(live.Unchecked.Text, "does not serve"):
		c.differ("%s: accepted in process, but %s", object.Ref, live.Unchecked)
		return
	case !live.Unchecked.IsZero():
		c.omitted["objects that a live server judges by what else it holds"]++
		return
	case own.Rejected() != live.Rejected():
		c.differ("%s: in process %s, live %s", object.Ref, verdictText(own), verdictText(live))
		return
	case own.Rejected():
		c.compared["objects refused"]++
	default:
		c.compared["objects accepted, field by field"]++
		c.manifests(object.String()+" as stored", own.Stored.JSON, live.Stored.JSON)
	}
	// A server stops at the first step that refuses, and our engine goes on, so it may find more.
	for _, fault := range live.Faults {
		if !slices.ContainsFunc(own.Faults, func(ours engine.Fault) bool { return covers(ours, fault) }) {
			c.differ("%s: only live says %s at %q: %s; in process it is %s", object.Ref, fault.Kind, fault.Path, fault.Message, verdictText(own))
		}
	}
	decoded := !slices.ContainsFunc(live.Faults, func(fault engine.Fault) bool { return fault.Kind == engine.WrongType })
	for _, fault := range own.Faults {
		reached := fault.Kind == engine.UnknownField && decoded || fault.Kind == engine.Deprecated && !own.Rejected()
		if reached && !slices.ContainsFunc(live.Faults, func(theirs engine.Fault) bool { return covers(fault, theirs) }) {
			c.differ("%s: only our engine says %s", object.Ref, fault.Message)
		}
	}
}

// covers reports whether our fault accounts for the server's. Below a value of the wrong type, and
// above it, a server's further complaints follow from it.
func covers(ours, theirs engine.Fault) bool {
	if ours.Kind == engine.WrongType || theirs.Path == "" {
		ourPath, _ := jsontree.ParsePath(ours.Path)
		theirPath, _ := jsontree.ParsePath(theirs.Path)
		return ours.Kind.Rejects() == theirs.Kind.Rejects() && (ourPath.HasPrefix(theirPath) || theirPath.HasPrefix(ourPath))
	}
	return ours.Kind == theirs.Kind && ours.Path == theirs.Path
}

func verdictText(admission engine.Admission) string {
	if !admission.Rejected() {
		return "accepted"
	}
	var messages []string
	for _, fault := range admission.Faults {
		messages = append(messages, fault.Message)
	}
	return fmt.Sprintf("refused %q", messages)
}

func (c *comparison) manifests(what string, own, live []byte) {
	ours, theirs := jsontree.DecodeMap(own), jsontree.DecodeMap(live)
	// A server's own controllers fill in the status of a CRD that is installed.
	if ours["kind"] == "CustomResourceDefinition" {
		delete(ours, "status")
		delete(theirs, "status")
	}
	for _, change := range jsontree.Diff(ours, theirs) {
		c.differ("%s: %s is %s in process and %s live", what, change.Path, jsontree.Text(change.Before), jsontree.Text(change.After))
	}
}

func (c *comparison) pods(own, live engine.PodPlacement) {
	for _, seen := range live.Spreads {
		c.compared["spreads of pods"]++
		if !own.Sampled && !slices.ContainsFunc(own.Spreads, func(ours engine.Spread) bool {
			return slices.Equal(ours.Pods, seen.Pods) && ours.Pending == seen.Pending && ours.Uncreated == seen.Uncreated
		}) {
			c.differ("pods: live gave %+v, and in process there are only %+v", seen, own.Spreads)
		}
	}
	if unseen := len(own.Spreads) - len(live.Spreads); unseen > 0 {
		c.omitted["spreads of pods that kube-scheduler's random choice did not show"] += unseen
	}
}
