package verbs

import (
	"cmp"
	"slices"

	"github.com/docproof/docproof/gen/internal/check"
	"github.com/docproof/docproof/gen/internal/check/rules"
	"github.com/docproof/docproof/gen/internal/diag"
	"github.com/docproof/docproof/gen/internal/parse/args"
	"github.com/docproof/docproof/gen/internal/parse/page"
	"github.com/docproof/docproof/gen/internal/util/spelling"
)

var warned = &check.Verb{
	Name: "warned", Title: "A warning about %s", Anchor: check.BeforeBlock, Role: check.Expect,
	Args:     []*args.Arg{args.Rule},
	Reads:    check.NamedFields,
	Validate: validateWarned,
	Run:      run((*claim).warned),
}

func validateWarned(directive *page.Directive, values args.Values) error {
	var warnings []string
	for _, rule := range rules.All {
		// Links are checked only once a site is built.
		if rule.Severity == diag.Warning && rule.Name != diag.BrokenLink {
			warnings = append(warnings, string(rule.Name))
		}
	}
	if values.Own(args.Rule) && !slices.Contains(warnings, values.Rule) {
		return diag.Invalidf("rule: %q is unknown", values.Rule).WithHelp(spelling.Hint(values.Rule, warnings))
	}
	return cmp.Or(need(directive.Fence != nil, "`warned` must stand before a code block"), need(values.Rule != "", "`warned` needs a `rule`"))
}

func (c *claim) warned() error {
	for _, found := range c.Findings {
		if string(found.Rule) == c.Args.Rule && c.Directive.Fence.Span.Contains(found.Span.Start) {
			c.Expected, c.Actual = append(c.Expected, found), oneCell(found.Message)
		}
	}
	if c.Expected == nil {
		c.Report(diag.Newf(diag.Diverged, c.Directive.Span, "the block gets no %s warning", c.Args.Rule))
	}
	return nil
}
