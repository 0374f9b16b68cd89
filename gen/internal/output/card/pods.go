package card

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/docproof/docproof/gen/internal/check"
)

// Past these, the table says it better than a drawing.
const (
	maxPodsOnANode = 12
	maxNodesDrawn  = 24
)

// PodMap draws a workload's pods on their nodes.
type PodMap struct {
	// Outcomes has several for a tie. More counts those that are left out.
	Outcomes [][]drawnNode `json:"outcomes"`
	More     int           `json:"more"`
	// Alike is set if each outcome also stands for those in which like nodes swap their pods.
	Alike bool `json:"alike"`
	// Spoken is the drawing in words.
	Spoken string `json:"spoken"`
}

// drawnNode is a node, or the place of the pods that have none. Drawn is how many of its pods there is room for.
type drawnNode struct {
	Name    string `json:"name"`
	Pending bool   `json:"pending"`
	Count   string `json:"count"`
	Drawn   int    `json:"drawn"`
	More    int    `json:"more"`
}

// PodMapOf takes the split of a `nodes` table. It returns nil if there are no nodes, or too many.
func PodMapOf(split *check.Split) *PodMap {
	if split == nil || len(split.Rows) == 0 || len(split.Places) == 0 || len(split.Places) > maxNodesDrawn {
		return nil
	}
	row := split.Rows[0]
	shown := min(len(row.Outcomes), maxChartOutcomes, maxNodesDrawn/len(split.Places))
	// The label is the count alone unless the outcomes are folded, and a record keeps no other sign of that.
	made := &PodMap{More: len(row.Outcomes) - shown, Alike: row.Label != strconv.Itoa(row.Replicas)}
	var spoken []string
	for _, outcome := range row.Outcomes[:shown] {
		nodes := drawNodes(split.Places, outcome.Shares)
		var words []string
		for _, node := range nodes {
			words = append(words, node.Name+": "+node.Count)
		}
		made.Outcomes = append(made.Outcomes, nodes)
		spoken = append(spoken, strings.Join(words, ", "))
	}
	made.Spoken = "Pods on their nodes. " + strings.Join(spoken, "; or ")
	return made
}

// drawNodes puts the pending pods last.
func drawNodes(places []string, shares []int) []drawnNode {
	var nodes, pending []drawnNode
	for i, pods := range shares {
		node := drawnNode{Name: places[i], Count: countOfPods(pods), Drawn: min(pods, maxPodsOnANode), More: max(pods-maxPodsOnANode, 0)}
		if node.Name == check.Pending {
			node.Name = "Pending"
			node.Pending = true
			pending = append(pending, node)
		} else {
			nodes = append(nodes, node)
		}
	}
	return append(nodes, pending...)
}

func countOfPods(pods int) string {
	switch pods {
	case 0:
		return "no pods"
	case 1:
		return "1 pod"
	}
	return fmt.Sprintf("%d pods", pods)
}
