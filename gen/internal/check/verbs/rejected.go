package verbs

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/docproof/docproof/gen/internal/check"
	"github.com/docproof/docproof/gen/internal/check/table"
	"github.com/docproof/docproof/gen/internal/diag"
	"github.com/docproof/docproof/gen/internal/diag/reason"
	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/parse/args"
	"github.com/docproof/docproof/gen/internal/parse/page"
	"github.com/docproof/docproof/gen/internal/plan"
	"github.com/docproof/docproof/gen/internal/scenario"
)

var rejected = &check.Verb{
	Verb: plan.Verb{
		Name: "rejected", Anchor: plan.BeforeBlock, Block: plan.BlockIsCounterexample,
		Args:  args.InputsAnd(args.Because),
		Reads: check.NamedFields,
		Validate: func(directive *page.Directive, values args.Values) error {
			if directive.Fence != nil && utf8.RuneCountInString(table.Squeeze(values.Because)) < table.MinQuoted {
				return diag.Invalidf("`rejected` needs a `because` of at least %d characters", table.MinQuoted).WithHelp("quote a part of the message")
			}
			return need(directive.Fence != nil, "`rejected` must stand before a code block")
		},
	},
	Title: "The server rejects %s",
	Run:   run((*claim).rejected),
}

func (c *claim) rejected() error {
	messages, err := c.rejections()
	if err != nil {
		return err
	}
	because := table.Squeeze(c.Args.Because)
	found := diag.Diagnostic{Rule: diag.Diverged, Span: c.Directive.Span, Stated: because}
	if at := slices.IndexFunc(messages, func(message string) bool { return strings.Contains(table.Squeeze(message), because) }); at >= 0 {
		c.Actual, c.Message = oneCell(messages[at]), messages[at]
		return nil
	}
	found.Message, found.Actual = "the block is accepted", "accepted"
	if len(messages) > 0 {
		found.Message, found.Actual = "the block is rejected for another reason", strings.Join(messages, "; ")
	}
	c.Actual, c.Message = oneCell(found.Actual), found.Actual
	c.Report(found)
	return nil
}

// rejections returns every message with which the block is rejected: as text, as new objects, or else once it
// is applied to the example.
func (c *claim) rejections() ([]string, error) {
	var (
		messages []string
		sources  []*scenario.Source
		objects  []*scenario.Object
		judged   bool
	)
	for _, found := range c.Block.Diagnostics {
		if found.Rule != diag.Syntax {
			c.Report(found.Moved(c.Directive.Fence.Text.Span))
			return nil, diag.ErrReported
		}
		messages, judged = append(messages, found.Message), true
	}
	unjudged := "the block has no apiVersion and kind"
	for _, document := range c.Block.Documents {
		sources = append(sources, &scenario.Source{Document: document, In: diag.Nowhere, Counterexample: true})
		object, err := c.Runner.Admit(c.Context, sources[len(sources)-1])
		if err != nil {
			return nil, err
		}
		for _, fault := range object.Faults {
			if fault.Kind == engine.TooLarge {
				c.Report(diag.Newf(diag.Limit, c.Directive.Fence.Text.Span(document.Span()), "%s", fault.Message))
				return nil, diag.ErrReported
			}
		}
		if unjudged = object.Admission.Unchecked.Text; unjudged == "" {
			judged = true
		}
		objects = append(objects, object)
	}
	if !judged {
		return nil, diag.Invalidf("whether the block is rejected is not known: %s", unjudged)
	}
	objects, err := c.admitBesideExample(objects)
	if err != nil {
		return nil, err
	}
	var assumed []engine.Ref
	for _, object := range objects {
		if assumed = append(assumed, object.Admission.Assumed...); len(messages) == 0 {
			c.Subject = object.Ref
		}
		messages = append(messages, rejecting(object.Faults)...)
	}
	if len(messages) == 0 {
		messages, err = c.rejectionsOnApply(sources)
	}
	if len(messages) == 0 && err == nil && len(assumed) > 0 {
		err = diag.Unchecked(reason.MissingInput.With("the block is accepted if " + assumed[0].String() + " exists, and the example does not say whether it does"))
	}
	return messages, err
}

// admitBesideExample admits new objects again after those of the example that admission plugins read.
func (c *claim) admitBesideExample(objects []*scenario.Object) ([]*scenario.Object, error) {
	var example []*scenario.Object
	if slices.ContainsFunc(c.Start, func(source *scenario.Source) bool { return source.AffectsAdmission() }) {
		written, err := c.Assemble()
		if err != nil {
			return nil, err
		}
		example = slices.DeleteFunc(slices.Clone(written.Objects), func(old *scenario.Object) bool {
			return slices.ContainsFunc(objects, func(object *scenario.Object) bool { return object.Same(old.Ref) })
		})
	}
	together, err := c.Runner.AdmitTogether(c.Context, append(example, objects...))
	if err != nil {
		return nil, err
	}
	together = together[len(example):]
	for i, object := range together {
		// The claim quotes the message, so it counts even where a part of the object is assumed.
		if object.Admission.Rejected() && !objects[i].Admission.Rejected() {
			object.Faults = object.Admission.Faults
		}
	}
	return together, nil
}

func rejecting(faults []engine.Fault) []string {
	var messages []string
	for _, fault := range faults {
		if fault.Kind.Rejects() {
			messages = append(messages, fault.Message)
		}
	}
	return messages
}

// rejectionsOnApply finds a change that update admission forbids, and an override that cannot be delivered.
func (c *claim) rejectionsOnApply(sources []*scenario.Source) ([]string, error) {
	overrides := slices.ContainsFunc(sources, func(source *scenario.Source) bool { return source.IsOverridePolicy() })
	if len(c.Start) == 0 && !overrides {
		return nil, nil
	}
	c.Args.Steps, c.Applied = []args.Step{{}}, [][]*scenario.Source{sources}
	staged, err := c.Assemble()
	if err != nil {
		return nil, err
	}
	if !overrides {
		staged = staged.WithFleet()
	} else if staged, err = staged.ForKarmada(c.Context); err != nil {
		return nil, err
	}
	evidence, err := staged.Propagate(c.Context, engine.Propagate{Deliver: overrides})
	if err != nil {
		return nil, err
	}
	var messages []string
	states := evidence.Result.Trials[0].Branches[0].States
	for _, rejection := range states[1].Rejections {
		messages = append(messages, rejecting(rejection.Faults)...)
	}
	earlier := deliveryFailures(states[0])
	return append(messages, slices.DeleteFunc(deliveryFailures(states[1]), func(message string) bool { return slices.Contains(earlier, message) })...), nil
}

func deliveryFailures(state engine.State) []string {
	var messages []string
	for _, binding := range state.Bindings {
		for _, delivery := range binding.Deliveries {
			if messages = append(messages, rejecting(delivery.Faults)...); delivery.Failure != "" {
				messages = append(messages, delivery.Failure)
			}
		}
	}
	return messages
}
