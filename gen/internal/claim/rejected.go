package claim

import (
	"context"
	"slices"
	"strings"

	"github.com/docproof/docproof/gen/internal/diag"
	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/example"
)

func (t *trial) rejected(ctx context.Context) error {
	messages, err := t.refusals(ctx)
	if err != nil {
		return err
	}
	because := squeeze(t.Arguments.Because)
	note := diag.Diagnostic{Rule: diag.Diverged, Span: t.Directive.Span, Stated: because}
	if at := slices.IndexFunc(messages, func(message string) bool { return strings.Contains(squeeze(message), because) }); at >= 0 {
		t.Actual = oneCell(messages[at])
		return nil
	}
	note.Message, note.Actual = "the block is accepted", "accepted"
	if len(messages) > 0 {
		note.Message, note.Actual = "the block is refused for another reason", strings.Join(messages, "; ")
	}
	t.Actual = oneCell(note.Actual)
	t.note(note)
	return nil
}

// refusals returns every message with which the block is refused: as text, as new objects, or else once it
// is applied to the example.
func (t *trial) refusals(ctx context.Context) ([]string, error) {
	var (
		messages []string
		sources  []*example.Source
		judged   bool
	)
	for _, note := range t.Block.Diagnostics {
		if note.Rule != diag.Syntax {
			t.note(note.Moved(t.Directive.Fence.Text.Span))
			return nil, errNoted
		}
		messages, judged = append(messages, note.Message), true
	}
	unjudged := "the block has no apiVersion and kind"
	for _, document := range t.Block.Documents {
		sources = append(sources, &example.Source{Document: document, Report: func(diag.Diagnostic) {}})
		member, err := t.Lab.Admit(ctx, sources[len(sources)-1])
		if err != nil {
			return nil, err
		}
		for _, fault := range member.Faults {
			if fault.Kind == engine.TooLarge {
				t.note(diag.Newf(diag.Limit, t.Directive.Fence.Text.Span(document.Span()), "%s", fault.Message))
				return nil, errNoted
			}
		}
		if unjudged = member.Admission.Unchecked; unjudged == "" {
			judged = true
		}
		if len(messages) == 0 {
			t.Subject = member.Ref
		}
		messages = append(messages, refusing(member.Faults)...)
	}
	switch {
	case !judged:
		return nil, example.Lacks("whether the block is refused is not known: %s", unjudged)
	case len(messages) > 0:
		return messages, nil
	}
	return t.refusalsOnApply(ctx, sources)
}

func refusing(faults []engine.Fault) []string {
	var messages []string
	for _, fault := range faults {
		if fault.Kind.Refuses() {
			messages = append(messages, fault.Message)
		}
	}
	return messages
}

// refusalsOnApply finds a change that update admission forbids, and an override that cannot be delivered.
func (t *trial) refusalsOnApply(ctx context.Context, sources []*example.Source) ([]string, error) {
	overrides := slices.ContainsFunc(sources, func(source *example.Source) bool { return source.IsOverridePolicy() })
	if len(t.Start) == 0 && !overrides {
		return nil, nil
	}
	t.Arguments.Steps, t.Applied = []example.Step{{}}, [][]*example.Source{sources}
	staged, err := t.assemble(ctx)
	if err != nil {
		return nil, err
	}
	if !overrides {
		staged = staged.WithFleet()
	} else if staged, err = staged.ForKarmada(ctx); err != nil {
		return nil, err
	}
	evidence, err := staged.Propagate(ctx, engine.Propagate{Deliver: overrides})
	if err != nil {
		return nil, err
	}
	var messages []string
	states := evidence.Result.Trials[0].Histories[0].States
	for _, refusal := range states[1].Refusals {
		messages = append(messages, refusing(refusal.Faults)...)
	}
	earlier := deliveryFailures(states[0])
	return append(messages, slices.DeleteFunc(deliveryFailures(states[1]), func(message string) bool { return slices.Contains(earlier, message) })...), nil
}

func deliveryFailures(state engine.State) []string {
	var messages []string
	for _, binding := range state.Bindings {
		for _, delivery := range binding.Deliveries {
			if messages = append(messages, refusing(delivery.Faults)...); delivery.Failure != "" {
				messages = append(messages, delivery.Failure)
			}
		}
	}
	return messages
}
