package tutorial

import (
	"context"
	"slices"

	"github.com/docproof/docproof/gen/internal/diag"
	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/parse/timeline"
	"github.com/docproof/docproof/gen/internal/scenario"
)

// Played is a timeline that has been judged, for a caller that wants to know how it ends.
type Played struct{ checker *checker }

// Play judges a page as Judge does.
func Play(ctx context.Context, page Page) (*Played, error) {
	c, err := judgeOnBestPremise(ctx, page)
	if err != nil {
		return nil, err
	}
	return &Played{c}, c.assume(diag.Span{Start: len(page.Source)})
}

// Verdict returns that on one of the page's statements. If it holds, asUsual is unset where that takes other
// settings, other room or more time than the page gives.
func (p *Played) Verdict(statement *timeline.Statement) (verdict Verdict, asUsual bool) {
	c := p.checker
	return c.verdicts[slices.Index(c.Statements, statement)], len(statement.Steps) == 0 || slices.Contains(c.held, statement)
}

// IsPlain reports whether the page agrees best with one cluster that has nothing of Karmada's.
func (p *Played) IsPlain() bool { return p.checker.isPlain() }

// Start returns what the page is taken to start from.
func (p *Played) Start() scenario.Start { return p.checker.start(assumptions{}) }

// Ending says how to run a timeline to its end.
type Ending struct {
	// Start has all the nodes that there are, with all their labels.
	Start scenario.Start
	// Dumped is as in engine.Propagate.
	Dumped []engine.Dumped
	// Steps are taken after the page's own.
	Steps []engine.Step
}

// End takes every step, with explanations, and keeps the branches that agree with the page's outputs. Among the steps are
// the waits that those have shown. Positions holds the index of the state after each of the timeline's, and then the ending's.
func (p *Played) End(ending Ending) (evidence *scenario.Evidence, positions []int, err error) {
	c := *p.checker
	c.Timeline = new(*c.Timeline)
	for _, step := range ending.Steps {
		c.Steps = append(slices.Clip(c.Steps), timeline.Step{Step: step})
	}
	c.needed = len(c.Steps)
	steps, positions := c.stepsFor(assumptions{}, c.waits)
	request := engine.Request{Propagate: &engine.Propagate{
		Workload: c.inputs.workload, Steps: steps, Dumped: ending.Dumped, Explain: true, Deliver: true,
		Read: []engine.Ref{{Kind: "PropagationPolicy"}, {Kind: "ClusterPropagationPolicy"}},
	}}
	if c.isPlain() {
		facts := engine.NodeFacts{Complete: true, AllLabels: true}
		request = engine.Request{Plain: &engine.Plain{Workload: c.inputs.workload, Steps: steps, Nodes: facts, EveryTie: true, Explain: true}}
	}
	runner := c.Runner
	runner.Settings = c.inputs.settings
	evidence, err = runner.Follow(c.ctx, ending.Start, request)
	if err != nil || evidence.Result.Problem != nil || len(evidence.Result.Trials) == 0 {
		return evidence, positions, err
	}
	r := runOf(evidence.Result, positions)
	c.narrow(r)
	trial := evidence.Result.Trials[0]
	agreeing := engine.Trial{UntriedFrom: trial.UntriedFrom}
	for i, taken := range trial.Branches {
		if slices.ContainsFunc(r.agreeing, func(o branch) bool { return len(o) == 0 || &o[0] == &r.branches[i][0] }) {
			agreeing.Branches = append(agreeing.Branches, taken)
		}
	}
	evidence.Result.Trials = []engine.Trial{agreeing}
	return evidence, positions, nil
}
