package verbs

import (
	"github.com/docproof/docproof/gen/internal/check"
	"github.com/docproof/docproof/gen/internal/check/table"
	"github.com/docproof/docproof/gen/internal/diag"
	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/parse/args"
	"github.com/docproof/docproof/gen/internal/plan"
	"github.com/docproof/docproof/gen/internal/scenario"
)

var schedulingType = &check.Verb{
	Verb: plan.Verb{
		Name: "scheduling-type", Anchor: plan.AfterCode,
		Args:  args.InputsAnd(args.Replicas, args.Steps),
		Reads: []string{"replicaSchedulingType"},
	},
	Title: "Scheduling type of %s",
	Run:   run((*claim).schedulingType),
}

func (c *claim) schedulingType() error {
	written, err := c.Assemble()
	if err != nil {
		return err
	}
	subject, err := written.Pick("propagation policy", engine.Ref.IsPropagationPolicy)
	if err != nil {
		return err
	}
	var staged *scenario.Scenario
	if subject.IsPropagationPolicy() {
		if c.Args.Own(args.Steps) {
			return diag.Invalidf("with `steps`, `object` must name the workload")
		}
		if staged, err = written.Standalone(c.Context, subject); err == nil {
			c.Subject = staged.StandIns()[0].Ref
		}
	} else {
		staged, _, err = c.forKarmada()
	}
	if err != nil {
		return err
	}
	bindings, err := c.lastBindings(staged)
	var cells []table.Cell
	for _, binding := range bindings {
		if binding.SchedulingType == "" {
			return diag.Invalidf("no policy claims %s, so it has no scheduling type", c.Subject)
		}
		cells = append(cells, table.Cell{Text: binding.SchedulingType, Code: true})
	}
	if c.Subject = subject.Ref; err == nil {
		c.compareInline("the scheduling type of "+subject.String(), cells, "")
	}
	return err
}
