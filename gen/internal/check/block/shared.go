package block

import (
	"crypto/sha256"
	"encoding/json"
	"slices"

	"github.com/docproof/docproof/gen/internal/check"
	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/parse/args"
	"github.com/docproof/docproof/gen/internal/parse/manifest"
	"github.com/docproof/docproof/gen/internal/plan"
	"github.com/docproof/docproof/gen/internal/util/memo"
)

// standalone is all that the check of a block by itself depends on. It is encoded whole to make the memo's key.
type standalone struct {
	Block *plan.Content
	// MayBeExcerpt is parallel to the block's documents.
	MayBeExcerpt []bool
	Args         args.Values
	// Fleet holds the clusters that `use` names.
	Fleet                []*manifest.Document
	Beside, Interpreters []*plan.Content
	// Workloads are those of the page's other blocks, the nearest above first. They are listed only for a site.
	Workloads            []*manifest.Document
	Covered              coverage
	Rules                []*check.Rule
	KeepResults, ForSite bool
	Live                 string
	Engine               engine.Versions
	// FieldsOnly is set if the engine is of another release than the block, and Next if the block is of the next.
	FieldsOnly, Next bool
}

// maxBesideInKey bounds the blocks of a section for which a key costs less than the check that it may spare.
const maxBesideInKey = 100

// checkStandalone checks a block once for all its copies, unless a CRD may have a hand in it. Holders are the
// page's blocks that have objects. What it returns is shared.
func checkStandalone(pass *check.Pass, b *plan.Block, holders []*plan.Block, covered coverage) (_ *checked, err error) {
	p := pass.Page
	backend := p.Backend(b.Args.Release)
	input := standalone{
		Block: b.Content, Args: b.Args, Covered: covered, Rules: pass.WantedRules(), KeepResults: pass.KeepResults, ForSite: p.ForSite, Live: p.Scope.Live,
		Engine: backend.Engine.Versions(), FieldsOnly: !backend.Runs, Next: backend.Release == engine.Next,
	}
	// A record holds where the workloads go, which must then be computed to be compared.
	input.KeepResults = input.KeepResults || backend.VerifiesRecord
	// Copies in versions that one engine judges alike share a key.
	input.Args.Release = ""
	compute := func() (*checked, error) { return input.check(pass, p.Runner(b.Args, b.Offset(), nil)) }
	if !hasObjects(b) {
		return compute()
	}
	for _, source := range b.Sources {
		input.MayBeExcerpt = append(input.MayBeExcerpt, source.MayBeExcerpt)
	}
	if !covered.ByTable {
		input.Fleet, err = p.UsedFleet(b)
		if err != nil {
			return nil, err
		}
	}
	for _, other := range holders {
		if other == b || other.Owner != nil {
			continue
		}
		if other.Fence.Section == b.Fence.Section {
			input.Beside = append(input.Beside, other.Content)
		}
		if other.HasInterpreter {
			input.Interpreters = append(input.Interpreters, other.Content)
		}
	}
	if p.ForSite && !covered.ByTable {
		input.Workloads = workloadsAround(b, holders)
	}
	if len(input.Beside) > maxBesideInKey || mayNeedCRD(p, b, holders) {
		return compute()
	}
	key, err := json.Marshal(input)
	if err != nil {
		return nil, err
	}
	return memo.Get(p.Memo, sha256.Sum256(key), len(b.Text.String), compute)
}

func mayNeedCRD(p *plan.Page, b *plan.Block, holders []*plan.Block) bool {
	return p.CRDs.MayConcern(b.Text.String) ||
		slices.ContainsFunc(b.Parts, func(part *manifest.Document) bool { return p.CRDs[part.Group()] != nil }) ||
		slices.ContainsFunc(holders, func(other *plan.Block) bool { return other.HasCRD })
}
