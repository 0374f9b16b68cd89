package sentence

import (
	"slices"

	"github.com/docproof/docproof/gen/internal/diag"
)

// Placement is what a sentence says of where a workload's pods are.
type Placement struct {
	// Nodes have all of the pods, and each has some. With none, the pods are pending.
	Nodes []Mention
}

// Mention is a node's name where it is written.
type Mention struct {
	Node string
	Span diag.Span
}

// Words that leave open whether the pods are on the nodes that a sentence names.
var placementHedges = setOf("? ？ may might could can cannot possibly perhaps probably or either not no never nor neither longer don't doesn't " +
	"didn't won't can't isn't aren't instead rather than but except from off avoids avoid leaves away 不 没 未 或 可能 从")

// FindPlacements returns the sentences of a paragraph that name nodes, or call pods pending. Those that have counts have
// Shares, with a node in place of each cluster, and the others a Placement.
func FindPlacements(paragraph string, nodes []string) (found []Sentence) {
	for _, written := range split(paragraph) {
		words := tokenize(paragraph, written, nodes).withoutAsides()
		words.markCounts()
		named := words.all(cluster)
		isPending := slices.ContainsFunc(words, func(word token) bool { return word.text == "pending" })
		switch {
		case len(named) > 0 && words.count(count) > 0:
			found = append(found, read(written, words, scene{}))
		case len(named) > 0 || isPending:
			found = append(found, readPlacement(written, words, isPending))
		}
	}
	return found
}

func readPlacement(span diag.Span, words tokens, isPending bool) Sentence {
	s := Sentence{Span: span, Placement: &Placement{}}
	for _, word := range words {
		s.Words = append(s.Words, word.text)
	}
	for _, node := range words.all(cluster) {
		s.Placement.Nodes = append(s.Placement.Nodes, Mention{Node: node.text, Span: node.span})
	}
	switch hedge := words.find(placementHedges); {
	case hedge != "":
		s.Unclear = "it leaves open where the pods are (" + hedge + ")"
	case isPending && len(s.Placement.Nodes) > 0:
		s.Unclear = "it is not clear which pods are pending"
	}
	return s
}
