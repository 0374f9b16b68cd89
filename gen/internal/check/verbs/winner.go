package verbs

import (
	"github.com/docproof/docproof/gen/internal/check"
	"github.com/docproof/docproof/gen/internal/check/table"
	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/parse/args"
	"github.com/docproof/docproof/gen/internal/plan"
)

var winner = &check.Verb{
	Verb: plan.Verb{
		Name: "winner", Anchor: plan.AfterCode,
		Args:  args.InputsAnd(args.Replicas, args.Steps),
		Reads: []string{"resourceSelectors", "priority", "preemption"},
	},
	Title: "The policy that claims %s",
	Run:   run((*claim).winner),
}

func (c *claim) winner() error {
	staged, workload, err := c.forKarmada()
	if err != nil {
		return err
	}
	bindings, err := c.lastBindings(staged)
	var cells []table.Cell
	for _, binding := range bindings {
		name, kind := table.None, ""
		if binding.Policy != nil {
			name, kind = check.PolicyName(*binding.Policy, staged.Where(engine.Ref.IsPropagationPolicy)), binding.Policy.Kind
		}
		cells = append(cells, table.Cell{Text: name, Code: true, Accepts: func(stated string) bool { return check.NamesPolicy(stated, name, kind) }})
	}
	if err == nil {
		c.compareInline("the policy that claims "+workload.String(), cells, "")
	}
	return err
}
