package explain

import (
	"strings"

	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/example"
)

// Text writes the explanation as plain lines that are safe to print on a terminal.
func (e *Explanation) Text() string {
	w := &writer{}
	w.inputs(e.Inputs)
	if settings := describeSettings(e.Settings); len(settings) > 0 {
		w.heading(0, "Settings: %s", strings.Join(settings, ", "))
	}
	w.admission(e.Inputs)
	for _, trial := range e.Trials {
		w.trial(trial, len(e.Trials) > 1)
	}
	if e.Pods != nil {
		w.pods(e.Pods)
	}
	if e.Problem != nil {
		w.heading(0, "No answer: %s", e.Problem.Message)
	}
	return w.String()
}

var originNotes = map[example.Origin]string{
	example.Completed: "(partly assumed)",
	example.Assumed:   "(assumed)",
}

func (w *writer) inputs(inputs []Input) {
	var rows [][]string
	for _, input := range inputs {
		rows = append(rows, []string{nameOf(input.Object), strings.TrimSpace(originNotes[input.Origin] + " " + strings.Join(input.Traits, ", "))})
	}
	w.heading(0, "Inputs")
	w.table(1, rows...)
}

func (w *writer) admission(inputs []Input) {
	for _, input := range inputs {
		if input.Unchecked == "" && len(input.Faults)+len(input.Defaults) == 0 {
			continue
		}
		w.heading(0, "Admission of %s", nameOf(input.Object))
		if input.Unchecked != "" {
			w.line(1, "not checked: %s", input.Unchecked)
		}
		w.faults(1, "refused", input.Faults)
		if len(input.Defaults) == 0 {
			continue
		}
		rows := [][]string{{"set by", "default"}}
		for _, filled := range input.Defaults {
			value := filled.After
			if filled.Before != "" {
				value += " (written as " + filled.Before + ")"
			}
			rows = append(rows, []string{string(filled.By), filled.Field + ": " + value})
		}
		w.table(1, rows...)
	}
}

func (w *writer) faults(depth int, refused string, faults []engine.Fault) {
	for _, fault := range faults {
		if fault.Kind.Refuses() {
			w.line(depth, "%s: %s", refused, fault.Message)
		} else {
			w.line(depth, "warning: %s", fault.Message)
		}
	}
}

// nameOf is Kind/name, with the namespace where it is not the default one.
func nameOf(object engine.Ref) string {
	if object.Namespace == "" || object.Namespace == engine.DefaultNamespace {
		return object.String()
	}
	return object.String() + " in " + object.Namespace
}
