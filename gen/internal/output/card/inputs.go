package card

import (
	"slices"
	"strconv"

	"github.com/docproof/docproof/gen/internal/scenario"
)

// InputGroup is the inputs of one sort, such as the clusters.
type InputGroup struct {
	Name  string  `json:"name"`
	Items []input `json:"items"`
	// More counts the items that there is no room for.
	More int `json:"more"`
}

type input struct {
	Name   string          `json:"name"`
	Origin scenario.Origin `json:"origin"`
	Traits []string        `json:"traits"`
}

const maxInputsShown = 12

// GroupInputs lists what was run.
func GroupInputs(evidence *scenario.Evidence) []InputGroup {
	workloads, policies := &InputGroup{Name: "Workload"}, &InputGroup{Name: "Policy"}
	clusters, nodes, later := &InputGroup{Name: "Clusters"}, &InputGroup{Name: "Nodes"}, &InputGroup{Name: "Applied later"}
	add := func(group *InputGroup, item input) {
		if len(group.Items) == maxInputsShown {
			group.More++
		} else {
			group.Items = append(group.Items, item)
		}
	}
	for _, in := range evidence.InputsAsRun() {
		group, name := workloads, in.String()
		switch {
		case in.IsCluster():
			group, name = clusters, in.Name
		case in.IsNode():
			group, name = nodes, in.Name
		case in.IsKarmada():
			group = policies
		case in.IsCRD():
			continue
		}
		add(group, input{name, in.Origin, in.Traits})
	}
	if propagate := evidence.Request.Propagate; propagate != nil {
		for i, step := range propagate.Steps {
			for _, object := range step.Apply {
				add(later, input{object.String(), scenario.Written, []string{"step " + strconv.Itoa(i+1)}})
			}
		}
	}
	groups := []InputGroup{*workloads, *policies, *clusters, *nodes, *later}
	return slices.DeleteFunc(groups, func(group InputGroup) bool { return len(group.Items) == 0 })
}
