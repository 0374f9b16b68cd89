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

func (w *writer) pods(pods *Pods) {
	w.heading(0, "Pods of %s", nameOf(pods.Workload))
	shown := pods.Spreads
	if !w.full {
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
			w.line(1, "%s", title)
			w.nodes(2, view)
			title = "Or, after a tie among the other pods"
		}
	}
	w.spreads(1, pods, shown)
}

func (w *writer) nodes(depth int, verdicts []engine.NodeVerdict) {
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
	w.candidates(depth, header, nodes)
}

func (w *writer) spreads(depth int, pods *Pods, shown []engine.Spread) {
	var outcomes, reasons []string
	for _, spread := range shown {
		if text := describeSpread(pods.Nodes, spread); !slices.Contains(outcomes, text) {
			outcomes = append(outcomes, text)
		}
		if spread.PendingReason != "" && !slices.Contains(reasons, spread.PendingReason) {
			reasons = append(reasons, spread.PendingReason)
		}
	}
	if len(outcomes) == 1 {
		w.line(depth, "Result: %s", outcomes[0])
	} else {
		w.line(depth, "Result: a tie, which kube-scheduler breaks at random")
		lead := "either"
		for _, outcome := range outcomes {
			w.line(depth+1, "%-6s %s", lead, outcome)
			lead = "or"
		}
	}
	if more := len(pods.Spreads) - len(shown); more > 0 {
		w.line(depth+1, "and %s", count(more, "more outcome"))
	}
	if pods.Sampled {
		w.line(depth, "These outcomes were seen, and there may be others")
	}
	for _, reason := range reasons {
		w.line(depth, "Pending: %s", reason)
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
