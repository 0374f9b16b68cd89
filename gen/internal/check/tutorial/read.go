package tutorial

import (
	"crypto/sha256"
	"fmt"
	"path"
	"slices"

	"github.com/docproof/docproof/gen/internal/parse/args"
	"github.com/docproof/docproof/gen/internal/parse/manifest"
	"github.com/docproof/docproof/gen/internal/parse/page"
	"github.com/docproof/docproof/gen/internal/parse/timeline"
	"github.com/docproof/docproof/gen/internal/plan"
	"github.com/docproof/docproof/gen/internal/util/memo"
)

func pageOf(p *plan.Page) timeline.Page {
	read := timeline.Page{
		Source: p.Source, Nodes: p.Defaults.Nodes, File: p.ManifestsNamed, Text: p.TextOf,
		Block: func(fence *page.Fence) timeline.Block { return heldBy(p, fence) },
	}
	for _, place := range p.Defaults.Clusters {
		read.Clusters = append(read.Clusters, place.Name)
	}
	for _, claim := range slices.Concat(p.Givens, p.Claims) {
		for _, place := range claim.Args.Clusters {
			read.Clusters = append(read.Clusters, place.Name)
		}
		// The page has one cluster, so the last list of nodes counts for all of it.
		if claim.Args.Own(args.Nodes) && (claim.Verb.Role == plan.Insists || claim.Verb.Role == plan.SetDefaults) {
			read.Nodes = claim.Args.Nodes
		}
		if claim.Verb.Role == plan.Insists && claim.Fault == nil {
			read.Claims = append(read.Claims, &timeline.Claim{Directive: claim.Directive, Steps: claim.Steps, Object: claim.Args.Object})
		}
	}
	for _, b := range p.Blocks {
		if b.Include != nil {
			read.Includes = append(read.Includes, timeline.Include{Block: blockOf(b), Name: path.Base(b.Include.Path), Span: b.Include.Span})
		}
	}
	for _, name := range p.Defaults.Use {
		read.Start = append(read.Start, p.ManifestsOf(name)...)
	}
	for _, document := range read.Start {
		if document.IsCluster() {
			read.Clusters = append(read.Clusters, document.Name)
		}
	}
	return read
}

func blockOf(b *plan.Block) timeline.Block {
	return timeline.Block{Documents: b.Documents, Claimed: b.Owner != nil, Unreadable: b.CheckUsable() != nil, Faults: b.Diagnostics}
}

// heldBy returns the manifests of a fence. One that a step applies does not count as applied where it stands.
func heldBy(p *plan.Page, fence *page.Fence) (held timeline.Block) {
	for _, b := range p.Blocks {
		if b.Fence.Span == fence.Span && b.Include == nil {
			held = blockOf(b)
		}
	}
	for _, claim := range p.Claims {
		held.Skipped = held.Skipped || claim.Verb.Role == plan.Exempt && claim.Fence != nil && claim.Fence.Span == fence.Span
		held.Claimed = held.Claimed || slices.ContainsFunc(claim.Args.Steps, func(step args.Step) bool { return slices.Contains(step.Apply, fence.ID) })
	}
	return held
}

// timelineAlone is a page's timeline as it is with no file of the project at hand.
type timelineAlone struct {
	*timeline.Timeline
	// lookups tell whether a page has a file that was looked for in vain.
	lookups []func(timeline.Page) bool
}

// readOnce reads a page once for the versions in which it is unchanged, unless other files have a hand in it. The
// timeline is then shared, and the key is that of all it rests on.
func readOnce(p *plan.Page) (_ *timeline.Timeline, key *memo.Key) {
	read := pageOf(p)
	if len(read.Claims)+len(read.Includes)+len(read.Start)+len(read.Nodes) > 0 {
		return timeline.Read(read), nil
	}
	key = new(sha256.Sum256(fmt.Appendf(nil, "%q %x", read.Clusters, p.Digest)))
	shared, _ := memo.Get(p.Memo, *key, len(read.Source)/plan.PageLightness, func() (timelineAlone, error) { return readAlone(read), nil })
	if slices.ContainsFunc(shared.lookups, func(finds func(timeline.Page) bool) bool { return finds(read) }) {
		return timeline.Read(read), nil
	}
	return shared.Timeline, key
}

func readAlone(read timeline.Page) (alone timelineAlone) {
	read.File = func(name string, recursive bool) ([]*manifest.Document, error) {
		alone.lookups = append(alone.lookups, func(p timeline.Page) bool {
			documents, err := p.File(name, recursive)
			return documents != nil || err != nil
		})
		return nil, nil
	}
	read.Text = func(name string) (string, bool) {
		alone.lookups = append(alone.lookups, func(p timeline.Page) bool {
			_, found := p.Text(name)
			return found
		})
		return "", false
	}
	steps := timeline.Read(read)
	alone.Timeline = steps
	return alone
}
