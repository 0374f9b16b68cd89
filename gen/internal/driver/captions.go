package driver

import (
	"slices"

	"github.com/docproof/docproof/gen/internal/check"
	"github.com/docproof/docproof/gen/internal/check/caption"
	"github.com/docproof/docproof/gen/internal/check/rewrite"
	"github.com/docproof/docproof/gen/internal/diag"
	"github.com/docproof/docproof/gen/internal/parse/page"
)

// checkCaptions compares each caption with the example of the table above it. A table's own result does not rest on that.
func (c *checker) checkCaptions(verdicts []verdict) {
	if len(c.page.Captions) == 0 && !c.Captions || c.AnyRelease {
		return
	}
	orphaned := slices.Clone(c.page.Captions)
	for _, v := range verdicts {
		if v.verb.Role != check.Claim || v.verb.Anchor != check.BeforeTable || v.Table == nil {
			continue
		}
		stated := c.page.CaptionOf(v.Table)
		orphaned = slices.DeleteFunc(orphaned, func(other *page.Caption) bool { return other == stated })
		if v.Status == check.Verified && (stated != nil || c.Captions) {
			c.checkCaption(v, stated)
		}
	}
	for _, stated := range orphaned {
		c.report(diag.Newf(diag.Directive, stated.Span, "this caption is not right under a checked table, so nothing keeps it true").
			WithHelp("move it under its table, or remove it"))
	}
}

func (c *checker) checkCaption(v verdict, stated *page.Caption) {
	// Trying a page on some other control plane does not change which release it is about.
	if v.Versions.Live && v.args.Release == "" && c.scope.Live == "" && !c.Captions {
		return
	}
	actual := caption.Of(caption.Example{Result: v.Result, Args: v.args, Sources: v.Sources, FromFiles: v.fromFiles})
	found := diag.Newf(diag.Diverged, v.Table.Span, "the table has no caption")
	if stated != nil {
		if stated.Text == actual {
			return
		}
		found = diag.Newf(diag.Diverged, stated.Span, "the caption does not say what the table is computed from")
		found.Stated = stated.Text
	}
	found.Actual = actual
	switch {
	case stated != nil && caption.OwnText(stated) != "":
		found.Help = rewrite.LeftAlone("caption", rewrite.WouldDrop(caption.OwnText(stated)))
	case !v.Versions.Recorded:
		// As with its tables, a page of another release is rewritten only from a live control plane.
		found.Fix = diag.ResultFix(c.page.WriteCaption(v.Table, actual))
	}
	c.report(found)
}
