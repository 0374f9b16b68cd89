package claim

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/docproof/docproof/gen/internal/diag"
	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/example"
	"github.com/docproof/docproof/gen/internal/parse/page"
	"github.com/docproof/docproof/gen/internal/util/jsontree"
)

func (t *trial) value(ctx context.Context) error {
	member, renditions, err := t.renditions(ctx)
	if err != nil {
		return err
	}
	path := t.Arguments.Field
	check := checkWritten
	if !jsontree.Equal(lookUp(renditions[0].tree, path), lookUp(member.Tree, path)) {
		check = checkKnown // the value is not the assumed one, so something else gave it
	}
	if err := check(member, path); err != nil {
		return err
	}
	var cells []cell
	for _, one := range renditions {
		cells = append(cells, valueCell(lookUp(one.tree, path)))
	}
	about := fmt.Sprintf("%s of %s", path, member.Ref)
	if t.Arguments.Cluster != "" {
		about += " on " + t.Arguments.Cluster
	}
	t.judgeInline(about, cells, cmp.Or(renditions[0].absence, absenceHelp(renditions[0].tree, path)))
	return nil
}

func (t *trial) schedulingType(ctx context.Context) error {
	written, err := t.assemble(ctx)
	if err != nil {
		return err
	}
	subject, err := written.Pick("propagation policy", engine.Ref.IsPropagationPolicy)
	if err != nil {
		return err
	}
	var staged *example.Example
	if subject.IsPropagationPolicy() {
		if t.Arguments.Own("steps") {
			return example.Lacks("with `steps`, `object` must name the workload")
		}
		if staged, err = written.Alone(ctx, subject); err == nil {
			t.Subject = staged.StandIns()[0].Ref
		}
	} else {
		staged, _, err = t.forKarmada(ctx)
	}
	if err != nil {
		return err
	}
	bindings, err := t.lastBindings(ctx, staged)
	var cells []cell
	for _, binding := range bindings {
		if binding.SchedulingType == "" {
			return example.Lacks("no policy claims %s, so it has no scheduling type", t.Subject)
		}
		cells = append(cells, cell{text: binding.SchedulingType, code: true})
	}
	if t.Subject = subject.Ref; err == nil {
		t.judgeInline("the scheduling type of "+subject.String(), cells, "")
	}
	return err
}

func (t *trial) winner(ctx context.Context) error {
	staged, workload, err := t.forKarmada(ctx)
	if err != nil {
		return err
	}
	bindings, err := t.lastBindings(ctx, staged)
	var cells []cell
	for _, binding := range bindings {
		name, kind := none, ""
		if binding.Policy != nil {
			name, kind = policyName(*binding.Policy, staged.Where(engine.Ref.IsPropagationPolicy)), binding.Policy.Kind
		}
		cells = append(cells, cell{text: name, code: true, accepts: func(stated string) bool { return namesPolicy(stated, name, kind) }})
	}
	if err == nil {
		t.judgeInline("the policy that claims "+workload.String(), cells, "")
	}
	return err
}

// lastBindings returns the subject's binding after the last step, in each outcome.
func (t *trial) lastBindings(ctx context.Context, staged *example.Example) ([]engine.Binding, error) {
	histories, err := t.histories(ctx, staged, false)
	var bindings []engine.Binding
	for _, history := range histories {
		binding, _ := bindingOf(history.States[len(history.States)-1], staged, t.Subject)
		bindings = append(bindings, binding)
	}
	return bindings, err
}

// judgeInline compares the directive's code span with its value in each outcome.
func (t *trial) judgeInline(about string, outcomes []cell, help string) {
	// For numbers, longer first and then later first is larger first.
	slices.SortFunc(outcomes, func(a, b cell) int {
		return cmp.Or(cmp.Compare(len(b.text), len(a.text)), cmp.Compare(b.text, a.text))
	})
	outcomes = slices.CompactFunc(outcomes, func(a, b cell) bool { return a.text == b.text })
	truth, code := outcomes[0], t.Directive.Code
	for _, other := range outcomes[1:] {
		truth = cell{text: truth.text + " or " + other.text, code: true}
	}
	stated, write := code.Text, page.CodeSpan
	if code.InTable {
		stated, write = code.CellText(), page.CellOfCode
	}
	if t.Actual = oneCell(truth.text); truth.holds(stated) {
		return
	}
	note := diag.Diagnostic{
		Rule: diag.Diverged, Span: code.Span, Stated: stated, Actual: truth.text, Help: help,
		Message: fmt.Sprintf("%s is %s, not %s", about, quoted(truth.text), quoted(stated)),
		Fix:     &diag.Fix{Kind: diag.FixProse, Edits: []diag.Edit{{Span: code.Span, Text: write(truth.text)}}},
	}
	if len(outcomes) > 1 {
		note.Message += "; it is a tie"
	} else if truth.text == none {
		note.Message = fmt.Sprintf("%s is absent, not %s", about, quoted(stated))
	}
	t.note(note)
}
