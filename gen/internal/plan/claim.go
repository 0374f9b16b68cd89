package plan

import (
	"cmp"
	"context"
	"crypto/sha256"
	"slices"

	"github.com/docproof/docproof/gen/internal/diag"
	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/parse/args"
	"github.com/docproof/docproof/gen/internal/parse/page"
)

// MaxDirectives bounds a page's directives, each of which may have all the blocks above it for its example.
const MaxDirectives = 500

// Claim is a directive with all that it needs to be run.
type Claim struct {
	*page.Directive
	Verb *Verb
	Args args.Values
	// Fault is why it cannot be run.
	Fault error
	// Inputs are those of a verb that StatesResult.
	Inputs
	// Steps are those of a verb that Insists. StepsFault is why they cannot be taken; the claim keeps its statement then.
	Steps      []engine.Step
	StepsFault error
	// Implied is set if no page holds the directive, so that a missing input is nobody's fault.
	Implied bool
	// Loose are then the files that it starts from.
	Loose []*LooseFile

	// key is empty until it is asked for.
	key string
}

// planClaims reads a page's directives, and decides which blocks feed which claim. It runs no example.
func (p *Page) planClaims(ctx context.Context, pageDefaults args.Values) (claims []*Claim) {
	directives := p.Parsed.Directives
	if len(directives) > MaxDirectives {
		p.Report(diag.Newf(diag.Limit, directives[MaxDirectives].Span, "the page has more than %d directives", MaxDirectives))
		p.Blocks, directives = nil, nil
	}
	defaults, stepped := map[*page.Section]args.Values{}, map[*page.Section][]string{}
	defaultsIn := func(section *page.Section) args.Values {
		if values, ok := defaults[section]; ok {
			return values
		}
		return pageDefaults
	}
	exempting := slices.DeleteFunc(slices.Clone(directives), func(d *page.Directive) bool { return p.verbOf(d).Role != Exempt })
	for _, directive := range directives {
		planned := &Claim{Directive: directive, Verb: p.verbOf(directive)}
		if planned.Verb.Role != Exempt && slices.ContainsFunc(exempting, planned.isUnder) {
			continue
		}
		// A directive keeps its own block out of every example, even if the directive is at fault.
		for _, b := range p.Blocks {
			if b.Fence == directive.Fence && planned.Verb.Block != BlockIsExample {
				b.Owner = planned
				for _, source := range b.Sources {
					source.Counterexample = planned.Verb.Block == BlockIsCounterexample
				}
			}
		}
		switch planned.Args, planned.Fault = p.readArguments(ctx, planned, defaultsIn(directive.Section)); {
		case planned.Fault != nil:
			if planned.Verb.Role == SetDefaults {
				p.doubtRelease(directive.Arguments)
			}
		case planned.Verb.Role == SetDefaults:
			defaults[directive.Section], p.Givens = planned.Args, append(p.Givens, planned)
			continue
		case planned.Verb.Role == StatesResult || planned.Verb.Role == Insists:
			for _, step := range planned.Args.Steps {
				stepped[directive.Section] = append(stepped[directive.Section], step.Apply...)
			}
		}
		claims = append(claims, planned)
	}
	for _, planned := range claims {
		if planned.Fault == nil && planned.Verb.Role == StatesResult {
			planned.Inputs, planned.Fault = p.inputsOf(planned, stepped[planned.Section])
		}
	}
	for _, b := range p.Blocks {
		// A block is run alone with the arguments of the first claim whose example it is.
		first := slices.IndexFunc(claims, func(planned *Claim) bool {
			return planned.Verb.Block != BlockIsCounterexample && slices.Contains(planned.Blocks, b)
		})
		if b.Args = defaultsIn(b.Fence.Section); first >= 0 {
			b.Args = claims[first].Args
		}
	}
	for _, planned := range claims {
		if planned.Fault == nil && planned.Verb.Role == Insists {
			planned.Steps, planned.StepsFault = p.stepsOf(planned)
		}
	}
	return claims
}

// isUnder reports whether a claim is about the block or the table that another directive stands before, or is in that table.
func (cl *Claim) isUnder(other *page.Directive) bool {
	inTable := other.Table != nil && (other.Table == cl.Table || other.Table.Span.Contains(cl.Span.Start))
	return inTable || other.Fence != nil && other.Fence == cl.Fence
}

// readArguments lays a directive's arguments over its defaults, and makes sure that it can claim something.
func (p *Page) readArguments(ctx context.Context, cl *Claim, defaults args.Values) (args.Values, error) {
	values, err := defaults.With(cl.Arguments, cl.Verb.Args)
	if !slices.Contains(cl.Verb.Args, args.Steps) {
		values.Steps = nil
	}
	if err = cmp.Or(err, cl.checkAnchor()); err == nil && cl.Verb.Validate != nil {
		err = cl.Verb.Validate(cl.Directive, values)
	}
	err = cmp.Or(err, p.checkSettings(ctx, values))
	for i := 0; err == nil && cl.Verb.Role == SetDefaults && values.Own(args.Use) && i < len(values.Use); i++ {
		_, err = p.fetch(&Inputs{}, cl.Span, values.Use[i], true)
	}
	return values, err
}

func (cl *Claim) checkAnchor() error {
	switch anchor := cl.Verb.Anchor; {
	case anchor == AfterCode && cl.Code == nil:
		return diag.Invalidf("`%s` must follow a code span", cl.Verb.Name).WithHelp("write the value in backticks, and the directive right after it")
	case anchor&(BeforeTable|BeforeBlock) != 0 && !cl.Alone:
		return diag.Invalidf("`%s` must stand on a line of its own", cl.Verb.Name)
	case anchor == BeforeTable && cl.BrokenTable:
		return diag.Invalidf("what follows `%s` would not be shown as a table", cl.Verb.Name).
			WithHelp("its second line must have one cell of dashes for each header")
	}
	return nil
}

// Target is the table, the code span or the block that a claim is about.
func (cl *Claim) Target() diag.Span {
	switch anchor := cl.Verb.Anchor; {
	case anchor == AfterCode && cl.Code != nil:
		return cl.Code.Span
	case anchor&BeforeTable != 0 && cl.Table != nil:
		return cl.Table.Span
	case anchor&BeforeBlock != 0 && cl.Fence != nil:
		return cl.Fence.Span
	}
	return cl.Span
}

// Digest stands for a claim's example, so that like tables about unlike examples are not taken for copies.
func (cl *Claim) Digest() string {
	if !cl.HasExample() {
		return ""
	}
	sum := sha256.New()
	for _, source := range cl.Start {
		sum.Write(source.JSON)
	}
	return string(sum.Sum(nil))
}

// HasExample reports whether the claim states a result of its Inputs, and can be run.
func (cl *Claim) HasExample() bool { return cl.Fault == nil && cl.Verb.Role == StatesResult }

// ClaimsOn returns the claims whose example has a block, and that describe the same release as it does.
func (p *Page) ClaimsOn(b *Block) (claims []*Claim) {
	for _, cl := range p.Claims {
		if cl.Args.Release == b.Args.Release && slices.Contains(cl.Blocks, b) {
			claims = append(claims, cl)
		}
	}
	return claims
}
