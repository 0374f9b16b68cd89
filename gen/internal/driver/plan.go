package driver

import (
	"cmp"
	"context"
	"slices"

	"github.com/docproof/docproof/gen/internal/check"
	"github.com/docproof/docproof/gen/internal/diag"
	"github.com/docproof/docproof/gen/internal/parse/args"
	"github.com/docproof/docproof/gen/internal/parse/page"
)

// MaxDirectives bounds a page's directives, each of which may have all the blocks above it for its example.
const MaxDirectives = 500

// claim is a directive with all that it needs to be run.
type claim struct {
	*page.Directive
	verb *check.Verb
	args args.Values
	inputs
	// fault is why it cannot be run.
	fault error
}

// plan reads a page's directives, and decides which blocks feed which claim. It runs no example.
func (c *checker) plan(ctx context.Context, pageDefaults args.Values) (claims []*claim) {
	directives := c.page.Directives
	if len(directives) > MaxDirectives {
		c.report(diag.Newf(diag.Limit, directives[MaxDirectives].Span, "the page has more than %d directives", MaxDirectives))
		c.blocks, directives = nil, nil
	}
	defaults, stepped := map[*page.Section]args.Values{}, map[*page.Section][]string{}
	defaultsIn := func(section *page.Section) args.Values {
		if values, ok := defaults[section]; ok {
			return values
		}
		return pageDefaults
	}
	exempting := slices.DeleteFunc(slices.Clone(directives), func(d *page.Directive) bool { return verbOf(d).Role != check.Exempt })
	for _, directive := range directives {
		planned := &claim{Directive: directive, verb: verbOf(directive)}
		if planned.verb.Role != check.Exempt && slices.ContainsFunc(exempting, planned.isUnder) {
			continue
		}
		// A directive keeps its own block out of every example, even if the directive is at fault.
		for _, b := range c.blocks {
			if b.fence == directive.Fence && planned.verb.Block != check.BlockIsExample {
				b.owner = planned
				for _, source := range b.sources {
					source.Counterexample = planned.verb.Block == check.BlockIsCounterexample
				}
			}
		}
		switch planned.args, planned.fault = c.readArguments(ctx, planned, defaultsIn(directive.Section)); {
		case planned.fault != nil:
			if planned.verb.Role == check.SetDefaults {
				c.doubtRelease(directive.Arguments)
			}
		case planned.verb.Role == check.SetDefaults:
			defaults[directive.Section], c.givens = planned.args, append(c.givens, planned)
			continue
		case planned.verb.Role == check.Claim || planned.verb.Role == check.Statement:
			for _, step := range planned.args.Steps {
				stepped[directive.Section] = append(stepped[directive.Section], step.Apply...)
			}
		}
		claims = append(claims, planned)
	}
	for _, planned := range claims {
		if planned.fault == nil && planned.verb.Role == check.Claim {
			planned.inputs, planned.fault = c.inputsOf(planned, stepped[planned.Section])
		}
	}
	for _, b := range c.blocks {
		// A block is run alone with the arguments of the first claim whose example it is.
		first := slices.IndexFunc(claims, func(planned *claim) bool {
			return planned.verb.Block != check.BlockIsCounterexample && slices.Contains(planned.blocks, b)
		})
		if b.args = defaultsIn(b.fence.Section); first >= 0 {
			b.args = claims[first].args
		}
	}
	return claims
}

// isUnder reports whether a claim is about the block or the table that another directive stands before, or is in that table.
func (cl *claim) isUnder(other *page.Directive) bool {
	inTable := other.Table != nil && (other.Table == cl.Table || other.Table.Span.Contains(cl.Span.Start))
	return inTable || other.Fence != nil && other.Fence == cl.Fence
}

// readArguments lays a directive's arguments over its defaults, and makes sure that it can claim something.
func (c *checker) readArguments(ctx context.Context, cl *claim, defaults args.Values) (args.Values, error) {
	values, err := defaults.With(cl.Arguments, cl.verb.Args)
	if !slices.Contains(cl.verb.Args, args.Steps) {
		values.Steps = nil
	}
	if err = cmp.Or(err, cl.checkAnchor()); err == nil && cl.verb.Validate != nil {
		err = cl.verb.Validate(cl.Directive, values)
	}
	err = cmp.Or(err, c.checkSettings(ctx, values))
	for i := 0; err == nil && cl.verb.Role == check.SetDefaults && values.Own(args.Use) && i < len(values.Use); i++ {
		_, err = c.fetch(&inputs{}, cl.Span, values.Use[i], true)
	}
	return values, err
}

func (cl *claim) checkAnchor() error {
	switch anchor := cl.verb.Anchor; {
	case anchor == check.AfterCode && cl.Code == nil:
		return diag.Invalidf("`%s` must follow a code span", cl.Verb).WithHelp("write the value in backticks, and the directive right after it")
	case anchor&(check.BeforeTable|check.BeforeBlock) != 0 && !cl.Alone:
		return diag.Invalidf("`%s` must stand on a line of its own", cl.Verb)
	case anchor == check.BeforeTable && cl.BrokenTable:
		return diag.Invalidf("what follows `%s` would not be shown as a table", cl.Verb).
			WithHelp("its second line must have one cell of dashes for each header")
	}
	return nil
}

// target is the table, the code span or the block that a claim is about.
func (cl *claim) target() diag.Span {
	switch anchor := cl.verb.Anchor; {
	case anchor == check.AfterCode && cl.Code != nil:
		return cl.Code.Span
	case anchor&check.BeforeTable != 0 && cl.Table != nil:
		return cl.Table.Span
	case anchor&check.BeforeBlock != 0 && cl.Fence != nil:
		return cl.Fence.Span
	}
	return cl.Span
}
