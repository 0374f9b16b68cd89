package nodes

import (
	corev1 "k8s.io/api/core/v1"

	"github.com/docproof/docproof/gen/internal/engine"
)

// Limits on one placement. They count work and not time, so that an example passes or fails alike on every machine.
const (
	// MaxWork bounds the search over ties. A scheduling cycle costs cycleCost, nodeCost for each node
	// and 1 for each pod that is already placed, all multiplied by the pods' complexity.
	MaxWork = 2_000_000
	// MaxOutcomes bounds the number of ways in which a tie can end, counting once those that only swap interchangeable nodes.
	MaxOutcomes = 1_000
)

// Costs, in units of about what the plugins spend on one placed pod.
const (
	cycleCost     = 150
	nodeCost      = 15
	admissionCost = 2_000
)

// complexity is 1 for ordinary pods, and grows with the rules that the plugins match against every node and pod.
func complexity(batches []*batch) int {
	const bytesPerUnit = 250
	largest := 0
	for _, pods := range batches {
		rules := corev1.PodSpec{
			Affinity:                  pods.pod.Spec.Affinity,
			TopologySpreadConstraints: pods.pod.Spec.TopologySpreadConstraints,
			Tolerations:               pods.pod.Spec.Tolerations,
		}
		largest = max(largest, rules.Size())
	}
	return 1 + largest/bytesPerUnit
}

var errTooMuchWork = problemf(engine.OverLimit, nil, "",
	"there are too many ways to place these pods to try them all: use fewer pods or nodes, or nodes that are alike or do not tie")

type budget struct{ spent int }

func (b *budget) spend(cost int) error {
	if b.spent += cost; b.spent > MaxWork {
		return errTooMuchWork
	}
	return nil
}
