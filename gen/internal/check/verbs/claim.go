package verbs

import (
	"github.com/docproof/docproof/gen/internal/check"
	"github.com/docproof/docproof/gen/internal/check/table"
	"github.com/docproof/docproof/gen/internal/diag"
	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/parse/args"
	"github.com/docproof/docproof/gen/internal/scenario"
)

// claim is one directive while it is being checked. Its methods are what several verbs share.
type claim struct {
	*check.VerbPass
	check.Result
}

// run makes a verb's Run of a method, which fills in the result as far as it gets.
func run(method func(*claim) error) func(*check.VerbPass) (check.Result, error) {
	return func(pass *check.VerbPass) (check.Result, error) {
		c := &claim{VerbPass: pass}
		err := method(c)
		return c.Result, err
	}
}

// need is an error unless a directive has what it needs.
func need(has bool, message string) error {
	if has {
		return nil
	}
	return diag.Invalidf("%s", message)
}

func (c *claim) table() table.Claim {
	return table.Claim{Page: c.Page, Directive: c.Directive, Names: c.Args.Columns, Report: c.Report}
}

func (c *claim) compare(diff *table.Diff) {
	c.Actual = diff.Actual()
	diff.Compare()
}

// forKarmada assembles the example with its assumed inputs, and picks the workload.
func (c *claim) forKarmada(overridden ...string) (*scenario.Scenario, *scenario.Object, error) {
	written, err := c.Assemble(overridden...)
	if err != nil {
		return nil, nil, err
	}
	staged, err := written.ForKarmada(c.Context)
	if err != nil {
		return nil, nil, err
	}
	workload, err := staged.Workload()
	if err == nil {
		c.Subject, c.Propagated = workload.Ref, staged
	}
	return staged, workload, err
}

// oneCount returns the replicas for a claim that has room for only one count. A default that lists
// several is meant for tables.
func (c *claim) oneCount() ([]int32, error) {
	switch {
	case len(c.Args.Replicas) <= 1:
		return c.Args.Replicas, nil
	case c.Args.Own(args.Replicas):
		return nil, diag.Invalidf("replicas must be one number here")
	}
	return nil, nil
}

// branches runs the example once for a claim about its last state.
func (c *claim) branches(staged *scenario.Scenario, question engine.Propagate) ([]engine.Branch, error) {
	counts, err := c.oneCount()
	if err != nil {
		return nil, err
	}
	question.Workload, question.Replicas, question.Explain = c.Subject, counts, c.ForSite
	evidence, err := staged.Propagate(c.Context, question)
	if diag.IsInputError(err) && len(counts) > 0 && !c.Args.Own(args.Replicas) {
		// The default count may be meant for another kind.
		question.Replicas = nil
		evidence, err = staged.Propagate(c.Context, question)
	}
	if err != nil {
		return nil, err
	}
	if c.ForSite {
		c.Evidence = evidence
	}
	return evidence.Result.Trials[0].Branches, nil
}

// lastBindings returns the subject's binding after the last step, in each outcome.
func (c *claim) lastBindings(staged *scenario.Scenario) (bindings []engine.Binding, err error) {
	branches, err := c.branches(staged, engine.Propagate{})
	for _, branch := range branches {
		binding, _ := check.BindingOf(branch.States[len(branch.States)-1], staged, c.Subject)
		bindings = append(bindings, binding)
	}
	return bindings, err
}

func oneCell(text string) table.Text { return table.Text{Rows: [][]string{{text}}} }
