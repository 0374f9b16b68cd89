package verbs

import (
	"bytes"
	"regexp"
	"slices"

	"github.com/docproof/docproof/gen/internal/check"
	"github.com/docproof/docproof/gen/internal/diag"
	"github.com/docproof/docproof/gen/internal/parse/args"
	"github.com/docproof/docproof/gen/internal/plan"
	"github.com/docproof/docproof/gen/internal/util/spelling"
)

var warned = &check.Verb{
	Verb: plan.Verb{
		Name: "warned", Anchor: plan.BeforeBlock, Role: plan.Expect,
		Args:  []*args.Arg{args.Rule},
		Reads: check.NamedFields,
	},
	Title: "A warning about %s",
	Run:   run((*claim).warned),
}

func (c *claim) checkWarningRule() error {
	var warnings []string
	for _, rule := range c.Rules {
		// Links are checked only once a site is built.
		if rule.Severity == diag.Warning && rule.Name != diag.BrokenLink {
			warnings = append(warnings, string(rule.Name))
		}
	}
	if c.Args.Own(args.Rule) && !slices.Contains(warnings, c.Args.Rule) {
		return diag.Invalidf("rule: %q is unknown", c.Args.Rule).WithHelp(spelling.Hint(c.Args.Rule, warnings))
	}
	return need(c.Args.Rule != "", "`warned` needs a `rule`")
}

func (c *claim) warned() error {
	err := c.checkWarningRule()
	if err != nil {
		return err
	}
	spans, what := c.directivesAfter(), "directive"
	if fence := c.Directive.Fence; fence != nil {
		spans, what = append(spans, fence.Span), "block"
	}
	if len(spans) == 0 {
		return diag.Invalidf("`warned` must stand before a code block or a directive")
	}
	for _, found := range c.Findings {
		if string(found.Rule) == c.Args.Rule && slices.ContainsFunc(spans, func(span diag.Span) bool { return span.Contains(found.Span.Start) }) {
			c.Expected, c.Actual = append(c.Expected, found), oneCell(found.Message)
		}
	}
	if c.Expected == nil {
		c.Report(diag.Newf(diag.Diverged, c.Directive.Span, "the %s gets no %s warning", what, c.Args.Rule))
	}
	return nil
}

var blankLine = regexp.MustCompile(`\n[ \t>]*\r?\n|\r[ \t>]*\r`)

// directivesAfter returns the directives that come next, on lines of their own or in one paragraph.
func (c *claim) directivesAfter() (spans []diag.Span) {
	end := c.Directive.Span.End
	for _, next := range c.Page.Directives[slices.Index(c.Page.Directives, c.Directive)+1:] {
		between := c.Page.Source[end:next.Span.Start]
		if end == c.Directive.Span.End {
			between = bytes.TrimLeft(between, " \t\r\n>")
		}
		if blankLine.Match(between) {
			break
		}
		spans, end = append(spans, next.Span), next.Span.End
	}
	return spans
}
