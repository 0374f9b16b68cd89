package explain

import (
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/docproof/docproof/gen/internal/engine"
)

// maxSpreadsShown keeps a wide tie from filling the screen.
const maxSpreadsShown = 12

func (n *Node) pods(pods *Pods, full bool) {
	section := n.heading("Pods of %s", nameOf(pods.Workload))
	shown := pods.Spreads
	if !full {
		shown = shown[:min(len(shown), maxSpreadsShown)]
	}
	var views [][]engine.NodeVerdict
	for _, spread := range shown {
		if spread.Nodes != nil {
			findOrAdd(&views, spread.Nodes, func(other []engine.NodeVerdict) bool { return reflect.DeepEqual(other, spread.Nodes) })
		}
	}
	if len(views) == 0 {
		views = append(views, pods.Nodes)
	}
	if pods.Scored {
		title := "The first pod finds"
		for _, view := range views {
			section.line("%s", title).nodes(view)
			title = "Or, after a tie among the other pods"
		}
	}
	section.spreads(pods, shown)
}

func (n *Node) nodes(verdicts []engine.NodeVerdict) {
	header := []string{"node", "total"}
	preferred := slices.ContainsFunc(verdicts, func(verdict engine.NodeVerdict) bool { return verdict.Weight != 0 })
	if preferred {
		header = append(header, "matched weight")
	}
	var nodes []candidate
	for _, verdict := range verdicts {
		figures := []string{fmt.Sprint(verdict.Total), fmt.Sprint(verdict.Weight)}
		nodes = append(nodes, candidate{
			name: verdict.Node, filteredBy: verdict.FilteredBy, reason: verdict.Reason, figures: figures[:len(header)-1], scores: verdict.Scores,
		})
	}
	n.candidates(header, nodes)
}

func (n *Node) spreads(pods *Pods, shown []engine.Spread) {
	var outcomes, reasons []string
	for _, spread := range shown {
		if text := describeSpread(pods.Nodes, spread); !slices.Contains(outcomes, text) {
			outcomes = append(outcomes, text)
		}
		for _, reason := range []string{"Pending: " + spread.PendingReason, "Not created: " + spread.Rejection} {
			if !strings.HasSuffix(reason, ": ") && !slices.Contains(reasons, reason) {
				reasons = append(reasons, reason)
			}
		}
	}
	var result *Node
	if len(outcomes) == 1 && !pods.Folded {
		result = n.line("Result: %s", outcomes[0])
	} else {
		result = n.line("Result: a tie, which kube-scheduler breaks at random")
		lead := "either"
		for _, outcome := range outcomes {
			result.line("%-6s %s", lead, outcome)
			lead = "or"
		}
	}
	if more := len(pods.Spreads) - len(shown); more > 0 {
		result.line("and %s", count(more, "more outcome"))
	}
	for _, group := range pods.Interchangeable {
		if pods.Folded {
			var names []string
			for _, node := range group {
				names = append(names, pods.Nodes[node].Node)
			}
			result.line("%-6s the same with any of these nodes swapped: %s", "or", strings.Join(names, ", "))
		}
	}
	if pods.Sampled {
		n.line("These outcomes were seen, and there may be others")
	}
	for _, reason := range reasons {
		n.line("%s", reason)
	}
}

func describeSpread(nodes []engine.NodeVerdict, spread engine.Spread) string {
	var parts []string
	add := func(pods int, where string) {
		if pods > 0 {
			parts = append(parts, fmt.Sprintf("%d %s", pods, where))
		}
	}
	for i, pods := range spread.Pods {
		add(pods, "on "+nodes[i].Node)
	}
	add(spread.Pending, "pending")
	add(spread.Uncreated, "not yet created")
	if len(parts) == 0 {
		return "no pods"
	}
	return strings.Join(parts, ", ")
}
