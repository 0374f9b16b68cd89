package explain

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/example"
)

// Text writes the explanation as plain lines that are safe to print on a terminal.
func (e *Explanation) Text() string { return e.write(&writer{}) }

// FullText is Text with every routine default and every outcome of a wide tie.
func (e *Explanation) FullText() string { return e.write(&writer{full: true}) }

func (e *Explanation) write(w *writer) string {
	w.inputs(e.Inputs)
	if settings := e.Settings.Describe(); len(settings) > 0 {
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
	routine := 0
	for _, input := range inputs {
		defaults := slices.DeleteFunc(slices.Clone(input.Defaults), func(d Default) bool { return !w.full && isRoutine(input.Object, d) })
		routine += len(input.Defaults) - len(defaults)
		if input.Unchecked == "" && len(input.Faults)+len(defaults) == 0 {
			continue
		}
		w.heading(0, "Admission of %s", nameOf(input.Object))
		if input.Unchecked != "" {
			w.line(1, "not checked: %s", input.Unchecked)
		}
		w.faults(1, "refused", input.Faults)
		var rows [][]string
		for _, filled := range defaults {
			value := filled.After
			if filled.Before != "" {
				value += " (written as " + filled.Before + ")"
			}
			rows = append(rows, []string{cmp.Or(string(filled.By), "admission") + " sets", filled.Field + ": " + value})
		}
		w.table(1, rows...)
	}
	if routine > 0 {
		w.heading(0, "Not shown: %s that the API server gives to Kubernetes' own kinds", count(routine, "routine default"))
	}
}

// telling matches the fields of Kubernetes' own kinds whose defaults can change where something lands.
var telling = regexp.MustCompile(`\b(replicas|parallelism|completions|podManagementPolicy|resources|hostPort|affinity)\b`)

// isRoutine picks out the dozen defaults of every workload that would bury the answer.
func isRoutine(object engine.Ref, filled Default) bool {
	return filled.By == engine.SetByServer && !object.IsKarmada() && !telling.MatchString(filled.Field)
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
