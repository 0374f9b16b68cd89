package driver

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/json"
	"slices"
	"strconv"

	"github.com/docproof/docproof/gen/internal/check"
	"github.com/docproof/docproof/gen/internal/diag"
	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/parse/args"
	"github.com/docproof/docproof/gen/internal/parse/manifest"
	"github.com/docproof/docproof/gen/internal/parse/page"
	"github.com/docproof/docproof/gen/internal/project/inclusion"
	"github.com/docproof/docproof/gen/internal/scenario"
	"github.com/docproof/docproof/gen/internal/util/jsontree"
)

// MaxObjects bounds the manifests of one file, all of which one example may hold.
const MaxObjects = 2_000

// block is a fence that holds YAML, or a whole YAML file.
type block struct {
	*content
	// fence is nil for a file.
	fence *page.Fence
	// shown is set if includes give the block's text, and failure is then its first error. If that is one
	// file's text, include is set too.
	shown   *inclusion.Text
	include *page.Include
	failure string
	text    page.Text
	sources []*scenario.Source
	in      diag.TextID
	// misplaced is set if at= names no place in a policy, which is a fault unless a directive owns the block.
	misplaced bool
	// owner is the directive that makes the block its own, so that it is no example.
	owner *claim
	// args are those that the block is run alone with.
	args args.Values

	status   check.Status
	reason   string
	versions engine.Versions
}

func (c *checker) readFence(fence *page.Fence) {
	form := manifest.FormOf(fence.Language)
	at := ""
	if fence.IsYAML() {
		at = fence.At
	}
	switch {
	case fence.QuotesMarkup(), !fence.Unclosed && onlyIncludes(fence):
	case fence.Unclosed:
		c.addBlock(fence, fence.Text, noContent)
	case at != "" && !isPolicyPath(at):
		c.addBlock(fence, fence.Text, noContent).misplaced = true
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
	b.in = c.texts.add(func(diagnostic diag.Diagnostic) {
		if diagnostic = diagnostic.Moved(text.Span); text.String == "" && fence != nil {
			diagnostic.Span = fence.Opening
		}
		if b.owner == nil {
			c.report(diagnostic)
		}
	})
	b.sources, c.blocks = b.newSources(), append(c.blocks, b)
	return b
}

func (b *block) newSources() []*scenario.Source {
	isWholeFile := b.fence == nil || b.include != nil && b.include.IsWhole()
	sources := sourcesOf(b.Documents, b.in)
	for _, source := range sources {
		source.MayBeExcerpt = !isWholeFile && !source.Applied
	}
	return sources
}

// inFile translates a span of the block's text to the file that is being checked.
func (b *block) inFile(span diag.Span) diag.Span {
	if b.include != nil {
		return b.include.Span
	}
	return b.text.Span(span)
}

func (b *block) offset() int { return b.inFile(diag.Span{}).Start }

func sourcesOf(documents []*manifest.Document, in diag.TextID) (sources []*scenario.Source) {
	for _, document := range documents {
		sources = append(sources, &scenario.Source{Document: document, In: in})
	}
	return sources
}

// reportIn reports diagnostics that count in a text, unless they name another.
func (c *checker) reportIn(text diag.TextID, diagnostics ...diag.Diagnostic) {
	for _, diagnostic := range diagnostics {
		diagnostic.In = cmp.Or(diagnostic.In, text)
		c.report(diagnostic)
	}
}

func (c *checker) blockOf(fence *page.Fence) *block {
	if i := slices.IndexFunc(c.blocks, func(b *block) bool { return b.fence == fence }); i >= 0 && fence != nil {
		return c.blocks[i]
	}
	return &block{content: noContent}
}

// hasTooManyObjects drops all blocks of a file that is past MaxObjects.
func (c *checker) hasTooManyObjects() bool {
	count := 0
	for _, b := range c.blocks {
		if count += len(b.Documents); count > MaxObjects {
			first := b.Documents[len(b.Documents)-(count-MaxObjects)]
			c.report(diag.Newf(diag.Limit, b.inFile(first.Span()), "the file has more than %d objects", MaxObjects))
			c.blocks = nil
			return true
		}
	}
	return false
}

// checkBlocks checks every block that no directive owns, as if it stood alone.
func (c *checker) checkBlocks(ctx context.Context, verdicts []verdict) error {
	holders := slices.DeleteFunc(slices.Clone(c.blocks), func(b *block) bool { return len(b.Documents) == 0 })
	for _, b := range c.blocks {
		if b.owner != nil {
			if b.owner.verb.Block == check.BlockIsCounterexample {
				c.file.Counts.Objects += len(b.Documents)
			}
			continue
		}
		if b.misplaced {
			c.report(diag.Newf(diag.Directive, b.fence.Opening, "at=%s is not a place in a PropagationPolicy", b.fence.At).
				WithHelp("give a path like at=spec.placement; a list's index must be 0"))
		}
		checked, err := c.judgeBlock(ctx, b, holders, verdicts)
		if err = cmp.Or(err, ctx.Err()); err != nil {
			return err
		}
		diagnostics, err := c.confirmInFile(ctx, b, checked.diagnostics)
		if err != nil {
			return err
		}
		c.file.Counts.add(checked.counts)
		b.status, b.reason = checked.status, checked.reason
		c.reportIn(b.in, diagnostics...)
		for _, unchecked := range checked.unchecked {
			c.leaveUnchecked(b.inFile(unchecked.Span), unchecked.Reason, false)
		}
		for _, result := range checked.results {
			at := b.inFile(result.Target)
			if result.Target = at; b.fence != nil {
				result.Target, result.Heading = b.fence.Span, b.fence.Section.Heading
			}
			result.Versions = b.versions
			c.record(at, result)
		}
	}
	return nil
}

// checkBlock checks a block as an excerpt, and again as a whole if a command turns out to apply it.
func (c *checker) checkBlock(ctx context.Context, b *block, holders []*block, covered coverage) (*blockResult, error) {
	checked, err := c.checkStandalone(ctx, b, holders, covered)
	if err == nil && checked.hasExcerpt && c.requireWhole(b) {
		checked, err = c.checkStandalone(ctx, b, holders, covered)
	}
	if j := c.judgeOf(b.args); err == nil && !j.runs && len(b.Documents)+len(b.Parts) > 0 {
		return c.asOtherRelease(b, *checked, j), nil
	}
	return checked, err
}

// checkStandalone checks a block once for all its copies, unless a CRD may have a hand in it. Holders are the
// page's blocks that have objects.
func (c *checker) checkStandalone(ctx context.Context, b *block, holders []*block, covered coverage) (*blockResult, error) {
	input := standalone{Block: b.content, Args: b.args, Covered: covered, Keep: c.Keep, Live: c.scope.Live}
	// Copies in versions that one engine judges alike share a key.
	j := c.judgeOf(b.args)
	input.Args.Release, input.Engine, input.FieldsOnly, input.Next = "", j.engine.Versions(), !j.runs, j.release == engine.Next
	compute := func() (*blockResult, error) { return input.check(ctx, c.runner(b.args, b.offset(), nil)) }
	if len(b.Documents)+len(b.Parts) == 0 {
		return compute()
	}
	for _, source := range b.sources {
		input.MayBeExcerpt = append(input.MayBeExcerpt, source.MayBeExcerpt)
	}
	var err error
	if input.Fleet, err = c.usedFleet(b, covered); err != nil {
		return nil, err
	}
	shared := !c.crds.MayConcern(b.text.String) && !slices.ContainsFunc(b.Parts, func(part *manifest.Document) bool { return c.crds[part.Group()] != nil })
	for _, other := range holders {
		if shared = shared && !other.hasCRD; other == b || other.owner != nil {
			continue
		}
		if other.fence.Section == b.fence.Section {
			input.Beside = append(input.Beside, other.content)
		}
		if other.hasInterpreter {
			input.Interpreters = append(input.Interpreters, other.content)
		}
	}
	if !shared {
		return compute()
	}
	key, err := json.Marshal(input)
	if err != nil {
		return nil, err
	}
	return c.Cache.blocks.get(sha256.Sum256(key), len(b.text.String), compute)
}

func (c *checker) statusOf(b *block) Block {
	shown := Block{Span: b.fence.Span, Status: cmp.Or(b.status, check.Unchecked), Reason: b.reason, Versions: cmp.Or(b.versions, c.engine.Versions())}
	if b.status == "" {
		shown.Reason = "the block is empty"
	}
	if at := slices.IndexFunc(c.diagnostics, func(found diag.Diagnostic) bool { return isError(found) && b.fence.Span.Contains(found.Span.Start) }); at >= 0 {
		shown.Status, shown.Reason = check.Failed, c.diagnostics[at].Message
	} else if b.failure != "" {
		shown.Status, shown.Reason = check.Failed, b.failure
	}
	return shown
}
