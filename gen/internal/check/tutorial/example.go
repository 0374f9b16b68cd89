package tutorial

import (
	"cmp"
	"errors"
	"slices"

	"github.com/docproof/docproof/gen/internal/diag"
	"github.com/docproof/docproof/gen/internal/diag/reason"
	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/parse/args"
	"github.com/docproof/docproof/gen/internal/parse/manifest"
	"github.com/docproof/docproof/gen/internal/parse/timeline"
	"github.com/docproof/docproof/gen/internal/scenario"
)

// byExample compares a sentence with its section's manifests, which are run on their own.
func (c *checker) byExample(statement *timeline.Statement) (Verdict, error) {
	verdict, err := c.runExample(statement)
	input, isOfInput := errors.AsType[*diag.InputError](err)
	switch {
	case !isOfInput:
		return verdict, err
	case input.Code == reason.FaultyExample:
		return Verdict{Unchecked: input.Reason()}, nil
	}
	return Verdict{Unchecked: reason.UnclearExample.With(input.Message)}, nil
}

func (c *checker) runExample(statement *timeline.Statement) (best Verdict, err error) {
	said, values, runner := statement.Sentence, c.argsOf(statement), c.Runner
	if runner.Settings, err = c.settingsWith(values.Settings); err != nil {
		return best, err
	}
	named := slices.DeleteFunc(refsOf(said.Example), func(ref engine.Ref) bool { return !ref.IsWorkload() || !slices.Contains(said.Words, ref.Name) })
	if len(named) == 1 && values.Object == (args.Name{}) {
		values.Object = args.Name{Kind: named[0].Kind, Name: named[0].Name}
	}
	values.Steps = nil
	if statement.Claim != nil {
		for _, step := range statement.Claim.Steps {
			values.Steps = append(values.Steps, args.Step{Change: resolved(step, refsOf(slices.Concat(c.Start, said.Example)), engine.Ref{})})
		}
	}
	values.Steps = append(values.Steps, args.Step{Change: timeline.ReadBindings()})
	sources := scenario.Sources{Applied: make([][]*scenario.Source, len(values.Steps))}
	for _, document := range slices.Concat(c.Start, c.Fleet, said.Example) {
		sources.Start = append(sources.Start, &scenario.Source{Document: document, In: diag.Nowhere})
	}
	example, err := runner.Assemble(c.ctx, values, sources)
	if err == nil {
		err = example.CheckAdmitted()
	}
	if err == nil {
		example, err = example.ForKarmada(c.ctx)
	}
	if err != nil {
		return best, err
	}
	workload, err := example.Workload()
	if err != nil {
		return best, err
	}
	counts, err := countsFor(said, workload.IsWritten())
	if err != nil {
		return best, err
	}
	evidence, err := example.Propagate(c.ctx, engine.Propagate{Workload: workload.Ref, Replicas: counts})
	if err != nil {
		return best, err
	}
	best = c.closestTrial(statement, example, evidence, counts)
	best.Settings = runner.Settings
	return best, nil
}

// closestTrial compares a sentence with each count that its example was run with, and each way that its ties go.
func (c *checker) closestTrial(statement *timeline.Statement, example *scenario.Scenario, evidence *scenario.Evidence, totals []int32) (best Verdict) {
	said, values := statement.Sentence, c.argsOf(statement)
	in := inputsOf(example, values)
	var objects []engine.Object
	for _, object := range example.Objects {
		objects = append(objects, object.Object)
	}
	why := c.whySentenceUnclear(statement, objects)
	if statement.Claim == nil {
		why = cmp.Or(in.whyExampleUnclear(said, example), why)
	}
	if !why.IsZero() {
		return Verdict{Unchecked: why}
	}
	noTotal := reason.UnclearExample.With("it does not say how many replicas there are in all")
	for _, trial := range evidence.Result.Trials {
		for _, taken := range trial.Branches {
			state := taken.States[len(taken.States)-1]
			counts := statedCounts{Sentence: said, named: example.Args.Object, isClaim: statement.Claim != nil}
			if state.Reply != nil && !in.hasCapacity {
				counts.divisions = state.Reply.Divisions
			}
			verdict := counts.compare(state)
			binding, _ := state.Binding(verdict.Subject)
			switch {
			case len(totals) < 2 || counts.isClaim:
			case len(binding.Targets) > len(said.Shares):
				verdict = Verdict{Subject: verdict.Subject, Unchecked: noTotal}
			default:
				verdict.Partial = cmp.Or(verdict.Partial, noTotal)
			}
			if best.Subject == (engine.Ref{}) || verdict.closerThan(best) {
				best = verdict
			}
		}
	}
	return best
}

func refsOf(documents []*manifest.Document) (refs []engine.Ref) {
	for _, document := range documents {
		refs = append(refs, document.Ref)
	}
	return refs
}

// countsFor returns the replica counts to run an example with. With no workload and no total, the sentence's
// counts add up to the total or, if replicas are duplicated, each is the total.
func countsFor(said *timeline.Sentence, hasWorkload bool) ([]int32, error) {
	total := 0
	for _, share := range said.Shares {
		total += min(share.Count, engine.MaxReplicas)
	}
	switch {
	case said.Total != nil:
		return []int32{int32(min(*said.Total, engine.MaxReplicas+1))}, nil
	case hasWorkload:
		return nil, nil
	case len(said.Shares) == 1:
		return nil, diag.Unchecked(reason.MissingInput.With("neither it nor its example says how many replicas there are in all"))
	}
	return []int32{int32(total), int32(min(said.Shares[0].Count, total))}, nil
}

// inputsOf tells what is known of an example's fleet.
func inputsOf(example *scenario.Scenario, values args.Values) *inputs {
	in := &inputs{isGiven: true, hasCapacity: true}
	for _, cluster := range example.Where(engine.Ref.IsCluster) {
		in.places = append(in.places, args.Place{Name: cluster.Name})
		in.isGiven = in.isGiven && cluster.Origin != scenario.Assumed
		in.hasTraits = in.hasTraits || cluster.Origin != scenario.Assumed && len(cluster.Traits) > 0
		in.hasCapacity = in.hasCapacity && (cluster.IsWritten() && len(cluster.Traits) > 0 ||
			slices.ContainsFunc(values.Clusters, func(place args.Place) bool { return place.Name == cluster.Name && len(place.Resources) > 0 }))
	}
	return in
}
