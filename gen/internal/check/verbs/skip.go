package verbs

import (
	"cmp"
	"strings"

	"github.com/docproof/docproof/gen/internal/check"
	"github.com/docproof/docproof/gen/internal/parse/args"
	"github.com/docproof/docproof/gen/internal/parse/page"
	"github.com/docproof/docproof/gen/internal/plan"
)

var skip = &check.Verb{
	Verb: plan.Verb{
		Name: "skip", Anchor: plan.BeforeBlock | plan.BeforeTable, Role: plan.Exempt, Block: plan.BlockIsText,
		Args: []*args.Arg{args.Reason},
		Validate: func(directive *page.Directive, values args.Values) error {
			return cmp.Or(need(directive.Fence != nil || directive.Table != nil || directive.Prose.End > 0, "`skip` must stand before a code block, a table, a paragraph or a list"),
				need(strings.TrimSpace(values.Reason) != "", "`skip` needs a `reason`"))
		},
	},
}
