package verify

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"slices"
	"strconv"

	"github.com/docproof/docproof/gen/internal/claim"
	"github.com/docproof/docproof/gen/internal/diag"
	"github.com/docproof/docproof/gen/internal/example"
	"github.com/docproof/docproof/gen/internal/parse/manifest"
	"github.com/docproof/docproof/gen/internal/parse/page"
	"github.com/docproof/docproof/gen/internal/util/jsontree"
)

// MaxObjects bounds the manifests of one file, all of which one example may hold.
const MaxObjects = 2_000

// block is a fence that holds YAML, or a whole YAML file.
type block struct {
	*content
	// fence is nil for a file.
	fence   *page.Fence
	text    page.Text
	sources []*example.Source
	// taken is the verb of the directive that makes the block its own, so that it is no example: skip,
	// rejected or manifest.
	taken page.Verb
	// arguments are those of the first directive whose example has the block, else its section's defaults.
	arguments *example.Arguments
	// claimed is set once a directive has given its arguments.
	claimed bool
	covered coverage

	status claim.Status
	reason string
}

func (c *checker) readFence(fence *page.Fence) {
	form := manifest.FormOf(fence.Language)
	at := ""
	if fence.IsYAML() {
		at = fence.At
	}
	switch {
	case fence.QuotesMarkup():
	case fence.Unclosed:
		c.addBlock(fence, fence.Text, noContent)
	case at != "" && !isPolicyPath(at):
		c.addBlock(fence, fence.Text, noContent)
		c.note(diag.Newf(diag.Directive, fence.Opening, "at=%s is not a place in a PropagationPolicy", at).
			WithHelp("give a path like at=spec.placement; a list's index must be 0"))
	case manifest.MayHoldObjects(fence.Text.String, form):
		if held := c.Cache.read(fence.Text.String, form, at); !held.IsEmpty() || fence.IsYAML() {
			c.addBlock(fence, fence.Text, c.withPagePatches(held, fence.Title))
		}
	}
}

func isPolicyPath(text string) bool {
	path, err := jsontree.ParsePath(text)
	return err == nil && len(path) < manifest.MaxDepth && (path[0] == "spec" || path[0] == "metadata") &&
		!slices.ContainsFunc(path, func(element string) bool { index, _ := strconv.Atoi(element); return index != 0 })
}

func (c *checker) addBlock(fence *page.Fence, text page.Text, held *content) *block {
	b := &block{content: held, fence: fence, text: text}
	b.sources = sourcesOf(held.Block, func(note diag.Diagnostic) {
		if b.taken == "" {
			c.note(b.moved(note))
		}
	})
	c.blocks = append(c.blocks, b)
	return b
}

// hasTooManyObjects drops all blocks of a file that is past MaxObjects.
func (c *checker) hasTooManyObjects() bool {
	count := 0
	for _, b := range c.blocks {
		if count += len(b.Documents); count > MaxObjects {
			first := b.Documents[len(b.Documents)-(count-MaxObjects)]
			c.note(diag.Newf(diag.Limit, b.text.Span(first.Span()), "the file has more than %d objects", MaxObjects))
			c.blocks = nil
			return true
		}
	}
	return false
}

func (b *block) moved(note diag.Diagnostic) diag.Diagnostic {
	if b.text.String == "" && b.fence != nil {
		note.Span = b.fence.Opening
		return note
	}
	return note.Moved(b.text.Span)
}

func (b *block) offset() int { return b.text.Offset(0) }

// checkBlocks checks every block that no directive has taken, as if it stood alone.
func (c *checker) checkBlocks(ctx context.Context) error {
	holders := slices.DeleteFunc(slices.Clone(c.blocks), func(b *block) bool { return len(b.Documents) == 0 })
	for _, b := range c.blocks {
		if b.taken == page.Rejected {
			c.file.Counts.Objects += len(b.Documents)
		}
		if b.taken != "" {
			continue
		}
		result, err := c.checkAlone(ctx, b, holders)
		if err = cmp.Or(err, ctx.Err()); err != nil {
			return err
		}
		c.file.Counts.add(result.counts)
		b.status, b.reason = result.status, result.reason
		for _, note := range result.notes {
			c.note(b.moved(note))
		}
		for _, unchecked := range result.unchecked {
			c.leaveUnchecked(b.text.Span(unchecked.Span), unchecked.Reason, false)
		}
		for _, proof := range result.results {
			at := b.text.Span(proof.Target)
			if proof.Target, proof.Versions = at, c.engine.Versions(); b.fence != nil {
				proof.Target, proof.Heading = b.fence.Span, b.fence.Section.Heading
			}
			c.record(at, proof)
		}
	}
	return nil
}

// checkAlone works out a block's outcome once for all its copies, unless a directive or a CRD has a hand in it.
// Holders are the page's blocks that have objects.
func (c *checker) checkAlone(ctx context.Context, b *block, holders []*block) (*outcome, error) {
	if len(b.Documents) == 0 {
		holders = nil
	}
	a := &alone{lab: c.lab(*b.arguments, b.offset(), nil), arguments: *b.arguments, keep: c.Keep, covered: b.covered}
	key := sha256.New()
	fmt.Fprint(key, b.digest, c.Keep, c.scope.Live, b.arguments.Settings, b.arguments.Clusters, b.arguments.Object)
	shared := b.covered.tabled == nil && !b.covered.reviewed && !c.crds.mayConcern(b.text.String)
	var err error
	if a.fleet, err = c.usedFleet(b); err != nil {
		return nil, err
	}
	for _, cluster := range a.fleet {
		key.Write(cluster.JSON)
	}
	for _, other := range holders {
		shared = shared && !other.hasCRD
		if other == b || other.taken != "" {
			continue
		}
		if other.fence.Section == b.fence.Section {
			a.around.Beside = append(a.around.Beside, other.Documents...)
			key.Write(other.digest[:])
		}
		if other.hasInterpreter {
			a.around.Interpreters = append(a.around.Interpreters, other.Documents...)
			fmt.Fprint(key, "interpreter", other.digest)
		}
	}
	compute := func() (*outcome, error) {
		err := a.check(ctx, b.Block)
		return new(a.outcome), err
	}
	if !shared {
		return compute()
	}
	return c.Cache.outcomes.get(digest(key.Sum(nil)), len(b.text.String), compute)
}

func (c *checker) outcomeOf(b *block) Block {
	outcome := Block{Span: b.fence.Span, Status: cmp.Or(b.status, claim.Unchecked), Reason: b.reason, Versions: c.engine.Versions()}
	if b.status == "" {
		outcome.Reason = "the block is empty"
	}
	if slices.ContainsFunc(c.notes, func(note diag.Diagnostic) bool { return note.IsError() && b.fence.Span.Contains(note.Span.Start) }) {
		outcome.Status, outcome.Reason = claim.Failed, ""
	}
	return outcome
}
