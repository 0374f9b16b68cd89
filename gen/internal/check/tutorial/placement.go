package tutorial

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/docproof/docproof/gen/internal/check/rewrite"
	"github.com/docproof/docproof/gen/internal/diag"
	"github.com/docproof/docproof/gen/internal/diag/reason"
	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/parse/timeline"
)

// noNode is where a pending pod is.
const noNode = "<none>"

// comparePlacement judges a sentence about nodes by the list of all pods.
func (c *checker) comparePlacement(statement *timeline.Statement, reply engine.Reply) Verdict {
	if reply.Unsupported != "" {
		return Verdict{Unchecked: reason.UnsupportedCommand.With(reply.Unsupported)}
	}
	subject, problem := c.placedWorkload(statement)
	if problem != "" {
		return Verdict{Unchecked: reason.UnclearWorkload.With(problem)}
	}
	counts, known := podsByNode(subject, reply)
	if !known {
		return Verdict{Unchecked: reason.UnknownNodes.With(fmt.Sprintf("the page does not say enough of its nodes to tell where the pods of %s go", subject))}
	}
	var parts []string
	for _, node := range slices.Sorted(maps.Keys(counts)) {
		parts = append(parts, strings.Replace(fmt.Sprintf("%d on %s", counts[node], node), "on "+noNode, "pending", 1))
	}
	verdict := Verdict{Subject: subject, Actual: cmp.Or(strings.Join(parts, ", "), "no pods")}
	said := statement.Sentence
	if said.Placement != nil {
		verdict.Differences = placementDifferences(said, subject, counts, verdict.Actual)
		return verdict
	}
	fix, help := fixCounts(said, counts)
	for _, share := range said.Shares {
		if counts[share.Cluster] != share.Count {
			found := diag.Newf(diag.StaleProse, share.Span, "%s gets %d of the pods of %s, and the sentence says %d", share.Cluster, counts[share.Cluster], subject, share.Count)
			found.Stated, found.Actual, found.Detail = fmt.Sprintf("%s %d", share.Cluster, share.Count), verdict.Actual, share.Cluster
			found.Fix, found.Help = fix, help
			verdict.Differences = append(verdict.Differences, found)
		}
	}
	return verdict
}

// placedWorkload returns the one that `object` or the sentence names, or else the last that has been made.
func (c *checker) placedWorkload(statement *timeline.Statement) (_ engine.Ref, problem string) {
	workloads := slices.DeleteFunc(c.ObjectsAfter(statement.Steps[0]), func(object timeline.Object) bool { return !object.IsWorkload() })
	isMeant := func(ref engine.Ref) bool { return slices.Contains(statement.Sentence.Words, ref.Name) }
	named := statement.Claim.Object
	if named.Name+named.Kind != "" {
		isMeant = named.Names
	}
	meant := slices.DeleteFunc(slices.Clone(workloads), func(object timeline.Object) bool { return !isMeant(object.Ref) })
	switch {
	case len(meant) == 1:
		return meant[0].Ref, ""
	case len(meant) > 1 || named.Name+named.Kind != "":
		return engine.Ref{}, "it is not clear which workload it is about"
	case len(workloads) == 0:
		return engine.Ref{}, "no workload has been made at this point"
	}
	return slices.MaxFunc(workloads, func(a, b timeline.Object) int { return a.Created - b.Created }).Ref, ""
}

func podsByNode(workload engine.Ref, reply engine.Reply) (counts map[string]int, known bool) {
	counts = map[string]int{}
	for _, table := range reply.Tables {
		column := slices.Index(table.Columns, "NODE")
		for _, row := range table.Rows {
			if !row.Subject.Same(workload) {
				continue
			}
			if row.Cells[column].Kind != engine.CellExact {
				return nil, false
			}
			counts[row.Cells[column].Text]++
		}
	}
	return counts, !slices.ContainsFunc(reply.Uncounted, workload.Same)
}

func placementDifferences(said *timeline.Sentence, subject engine.Ref, counts map[string]int, actual string) []diag.Diagnostic {
	mentions := said.Placement.Nodes
	stated, at := []string{noNode}, said.Span
	if len(mentions) > 0 {
		stated, at = nil, mentions[0].Span
	}
	for _, mention := range mentions {
		stated = append(stated, mention.Node)
	}
	stated = slices.Compact(slices.Sorted(slices.Values(stated)))
	nodes := slices.Sorted(maps.Keys(counts))
	if slices.Equal(stated, nodes) {
		return nil
	}
	where := func(nodes []string) string {
		return strings.Replace("on "+cmp.Or(strings.Join(nodes, " and "), "no node"), "on "+noNode, "pending", 1)
	}
	found := diag.Newf(diag.StaleProse, at, "the pods of %s are %s, and the sentence has them %s", subject, where(nodes), where(stated))
	found.Stated, found.Actual = strings.Replace(strings.Join(stated, ", "), noNode, "pending", 1), actual
	if len(mentions) == 1 && len(nodes) == 1 && nodes[0] != noNode {
		found.Fix = &diag.Fix{Kind: diag.FixProse, Edits: []diag.Edit{{Span: at, Text: nodes[0]}}}
	} else {
		found.Help = rewrite.LeftAlone("sentence", "no one name can be changed to make it true")
	}
	return []diag.Diagnostic{found}
}

// inEveryBranch judges a sentence about nodes. It tells what the reader will find, so no tie may go against it.
func (c *checker) inEveryBranch(statement *timeline.Statement, r *run) Verdict {
	first := c.compare(statement, r.agreeing[0])
	for _, other := range r.agreeing[1:] {
		verdict := c.compare(statement, other)
		if verdict.Actual == first.Actual || verdict.Holds() && first.Holds() {
			continue
		}
		if len(verdict.Differences) == 0 {
			verdict = first
		}
		for i := range verdict.Differences {
			found := &verdict.Differences[i]
			found.Message = "in one of the ways that a tie can go, " + found.Message
			found.Fix, found.Help = nil, "the scheduler picks at random among the nodes that score best"
		}
		return verdict
	}
	if first.Holds() && r.isUntried(statement.Steps[0]) {
		first.Unchecked = tooManyTies
	}
	return first
}
