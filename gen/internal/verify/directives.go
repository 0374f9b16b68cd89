package verify

import (
	"context"
	"errors"
	"slices"

	"github.com/docproof/docproof/gen/internal/advice"
	"github.com/docproof/docproof/gen/internal/claim"
	"github.com/docproof/docproof/gen/internal/diag"
	"github.com/docproof/docproof/gen/internal/example"
	"github.com/docproof/docproof/gen/internal/parse/manifest"
	"github.com/docproof/docproof/gen/internal/parse/page"
)

// MaxDirectives bounds a page's directives, each of which may have all the blocks above it for its example.
const MaxDirectives = 500

// directive is one that is well formed, makes a claim, and is not skipped.
type directive struct {
	*page.Directive
	arguments example.Arguments
	// stepped holds what the steps of its section's directives apply.
	stepped map[string]bool
}

// readDirectives applies each `given` and `skip`, and returns the claims.
func (c *checker) readDirectives(ctx context.Context, pageDefaults example.Arguments) ([]directive, error) {
	var (
		claims   []directive
		defaults = map[*page.Section]*example.Arguments{}
		stepped  = map[*page.Section]map[string]bool{}
		all      = c.page.Directives
	)
	if len(all) > MaxDirectives {
		c.note(diag.Newf(diag.Limit, all[MaxDirectives].Span, "the page has more than %d directives", MaxDirectives))
		c.blocks, all = nil, nil
	}
	for _, d := range all {
		if defaults[d.Section] == nil {
			defaults[d.Section], stepped[d.Section] = &pageDefaults, map[string]bool{}
		}
		c.take(d)
		if d.Verb != page.Skip && isSkipped(d, all) {
			continue
		}
		arguments, err := claim.ReadArguments(d, *defaults[d.Section])
		if err == nil && (arguments.Own("gates") || arguments.Own("flags") || arguments.Own("profile")) {
			err = c.lab(arguments, 0, nil).CheckSettings(ctx)
		}
		for i := 0; err == nil && d.Verb == page.Given && arguments.Own("use") && i < len(arguments.Use); i++ {
			_, err = c.fetch(&scope{}, d.Span, arguments.Use[i], true)
		}
		switch {
		case err != nil:
			if err := c.stop(d, err); err != nil {
				return nil, err
			}
		case d.Verb == page.Given:
			defaults[d.Section] = &arguments
		case d.Verb == page.Skip:
			c.leaveUnchecked(d.Span, arguments.Reason, true)
			c.conclude(d, claim.Skipped, arguments.Reason)
		default:
			claims = append(claims, directive{Directive: d, arguments: arguments, stepped: stepped[d.Section]})
			for _, step := range arguments.Steps {
				for _, id := range step.Apply {
					stepped[d.Section][id] = true
				}
			}
		}
	}
	for _, b := range c.blocks {
		if b.arguments = defaults[b.fence.Section]; b.arguments == nil {
			b.arguments = &pageDefaults
		}
	}
	return claims, nil
}

func isSkipped(d *page.Directive, all []*page.Directive) bool {
	return slices.ContainsFunc(all, func(skip *page.Directive) bool {
		inTable := skip.Table != nil && (skip.Table == d.Table || skip.Table.Span.Contains(d.Span.Start))
		return skip.Verb == page.Skip && (inTable || skip.Fence != nil && skip.Fence == d.Fence)
	})
}

func (c *checker) blockOf(fence *page.Fence) *block {
	if i := slices.IndexFunc(c.blocks, func(b *block) bool { return b.fence == fence }); i >= 0 {
		return c.blocks[i]
	}
	return &block{content: noContent}
}

// take keeps a directive's own block out of every example, even if the directive is at fault.
func (c *checker) take(d *page.Directive) {
	if b := c.blockOf(d.Fence); takesBlock(d.Verb) && b.taken != page.Skip {
		b.taken = d.Verb
	}
}

func takesBlock(verb page.Verb) bool {
	return verb == page.Skip || verb == page.Rejected || verb == page.Manifest
}

// stop ends a directive that cannot be judged.
func (c *checker) stop(d *page.Directive, err error) error {
	if obstacle, ok := errors.AsType[*example.Obstacle](err); ok && d.Verb != page.Given {
		if _, isFault := obstacle.Note(d.Span); isFault {
			c.conclude(d, claim.Failed, "")
		} else {
			c.conclude(d, claim.Unchecked, obstacle.Message)
		}
	}
	return c.noteObstacle(err, d.Span)
}

func (c *checker) conclude(d *page.Directive, status claim.Status, reason string) {
	proof := claim.NewProof(d)
	proof.Status, proof.Reason, proof.Versions = status, reason, c.engine.Versions()
	c.enter(d, proof)
}

// enter counts a directive's proof, and passes its status on to the directive's own block.
func (c *checker) enter(d *page.Directive, proof claim.Proof) {
	if proof.Status == claim.Verified {
		c.file.Counts.Claims++
	}
	if b := c.blockOf(d.Fence); takesBlock(d.Verb) {
		b.status, b.reason = proof.Status, proof.Reason
	}
	c.record(d.Span, proof)
}

func (c *checker) checkClaim(ctx context.Context, d directive) error {
	if d.Verb == page.Warned {
		return nil
	}
	scope, err := c.scopeOf(d)
	if err != nil {
		return c.stop(d.Directive, err)
	}
	verdict, err := claim.Check(ctx, claim.Case{
		Page: c.page, Directive: d.Directive, Arguments: d.arguments,
		Lab:   c.lab(d.arguments, d.Span.Start, scope.fromFiles),
		Start: scope.start, Applied: scope.applied, Block: c.blockOf(d.Fence).Block,
		ForSite: c.Keep >= KeepEvidence,
	})
	if err != nil {
		return err
	}
	c.notes = append(c.notes, verdict.Diagnostics...)
	if c.enter(d.Directive, verdict.Proof); verdict.Status == claim.Unchecked {
		c.leaveUnchecked(d.Span, verdict.Reason, false)
	}
	overLimit := slices.ContainsFunc(verdict.Diagnostics, func(note diag.Diagnostic) bool { return note.Rule == diag.Limit })
	for _, b := range scope.blocks {
		if overLimit {
			b.covered.reviewed, b.covered.overLimit = true, true
		}
		if !b.claimed && d.Verb != page.Rejected {
			b.claimed, b.arguments = true, &d.arguments
		}
	}
	if verdict.Propagated == nil {
		return nil
	}
	placements, err := advice.Review(ctx, verdict.Propagated, verdict.Subject, advice.Surroundings{})
	if _, stopped := errors.AsType[*example.Obstacle](err); stopped {
		return nil // the claim met it first, or did not need what is in the way
	}
	for _, b := range scope.blocks {
		if b.covered.reviewed = true; d.Verb == page.Placement {
			b.noteTabled(placements)
		}
	}
	return err
}

func (b *block) noteTabled(placements []advice.Placement) {
	if b.covered.tabled == nil {
		b.covered.tabled = map[*manifest.Document]bool{}
	}
	for _, source := range b.sources {
		b.covered.tabled[source.Document] = b.covered.tabled[source.Document] || slices.ContainsFunc(placements, func(placed advice.Placement) bool {
			return placed.Policy.Source == source && placed.Binding.Stalled == nil
		})
	}
}

// checkWarned turns the warnings that a block is there to show into a claim.
func (c *checker) checkWarned(d directive) {
	if d.Verb != page.Warned {
		return
	}
	proof := claim.NewProof(d.Directive)
	proof.Status, proof.Versions = claim.Verified, c.engine.Versions()
	c.notes = slices.DeleteFunc(c.notes, func(note diag.Diagnostic) bool {
		shown := note.Rule == d.arguments.Rule && d.Fence.Span.Contains(note.Span.Start)
		if shown {
			proof.Actual = claim.Table{Rows: [][]string{{note.Message}}}
		}
		return shown
	})
	if proof.Actual.Rows == nil {
		proof.Status = claim.Failed
		c.note(diag.Newf(diag.Diverged, d.Span, "the block gets no %s warning", d.arguments.Rule))
	}
	c.enter(d.Directive, proof)
}
