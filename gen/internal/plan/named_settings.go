package plan

import (
	"context"
	"slices"

	"github.com/docproof/docproof/gen/internal/diag"
	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/parse/args"
	"github.com/docproof/docproof/gen/internal/parse/timeline"
	"github.com/docproof/docproof/gen/internal/util/memo"
)

// maxTried bounds the gates and flags that are tried on a page's rejected blocks.
const maxTried = 60

// liftRejections gives a block the gates and flags that the page names and that it is rejected without, and gives
// them to the claims about that block too. What a directive or the configuration sets by name holds.
func (p *Page) liftRejections(ctx context.Context) error {
	if len(p.Blocks) == 0 {
		return nil
	}
	const weight = 256
	named, _ := memo.Get(p.Memo, p.Digest, weight, func() ([]engine.Settings, error) { return namedSettings(p.Source), nil })
	if len(named) == 0 {
		return nil
	}
	for _, b := range p.Blocks {
		if b.Owner != nil {
			continue
		}
		needed, err := p.neededBy(ctx, b, named)
		if err != nil {
			return err
		}
		p.needed = append(p.needed, needed...)
		for _, cl := range p.ClaimsOn(b) {
			cl.Args = with(cl.Args, needed)
		}
		b.Args = with(b.Args, needed)
	}
	return nil
}

// WithNeeded adds to some arguments the settings that the page names, and without which one of its blocks is rejected.
func (p *Page) WithNeeded(values args.Values) args.Values { return with(values, p.needed) }

func with(values args.Values, settings []engine.Settings) args.Values {
	for _, one := range settings {
		values.Settings = values.Settings.Over(one)
	}
	return values
}

// namedSettings has each gate twice, since a page seldom says whether it is Karmada's or Kubernetes'.
func namedSettings(source []byte) (each []engine.Settings) {
	for _, flag := range timeline.NamedSwitches(source) {
		each = append(each, engine.Settings{Flags: map[string]string{flag: "true"}})
	}
	for _, gate := range timeline.NamedGates(source) {
		each = append(each, engine.Settings{Gates: map[string]bool{gate: true}}, engine.Settings{KubernetesGates: []string{gate}})
	}
	return each[:min(len(each), maxTried)]
}

// neededBy returns those of some settings that each take a fault away from a block.
func (p *Page) neededBy(ctx context.Context, b *Block, named []engine.Settings) (needed []engine.Settings, _ error) {
	faults, _, err := p.faultsOf(ctx, b, b.Args)
	if err != nil || len(faults) == 0 {
		return nil, err
	}
	for _, setting := range named {
		left, ran, err := p.faultsOf(ctx, b, with(b.Args, append(slices.Clone(needed), setting)))
		if err != nil {
			return nil, err
		}
		if ran && slices.ContainsFunc(faults, func(fault string) bool { return !slices.Contains(left, fault) }) {
			needed = append(needed, setting)
			faults = left
		}
	}
	return needed, nil
}

// faultsOf returns the messages with which a block's objects are rejected. It has not run if the engine lacks a setting.
func (p *Page) faultsOf(ctx context.Context, b *Block, values args.Values) (faults []string, ran bool, _ error) {
	runner := p.Runner(values, b.Offset(), nil)
	for _, source := range slices.Concat(b.newSources(), SourcesOf(b.Parts, b.In)) {
		object, err := runner.Admit(ctx, source)
		if diag.IsInputError(err) {
			return nil, false, nil
		}
		if err != nil {
			return nil, false, err
		}
		for _, found := range object.Diagnostics() {
			if p.Project.Severities[found.Rule] == diag.Error {
				faults = append(faults, object.String()+": "+found.Message)
			}
		}
	}
	return faults, true, nil
}
