package explain

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/scenario"
)

// Text writes the explanation as plain lines that are safe to print on a terminal.
func (e *Explanation) Text() string { return e.text(false) }

// FullText is Text with every routine default and every outcome of a wide tie.
func (e *Explanation) FullText() string { return e.text(true) }

func (e *Explanation) text(full bool) string {
	root := &Node{}
	root.answers(e)
	root.commands(e.Commands)
	root.inputs(e.Inputs)
	if settings := e.Settings.Describe(); len(settings) > 0 {
		root.heading("Settings: %s", strings.Join(settings, ", "))
	}
	root.Children = slices.Concat(root.Children, e.Admission(full), e.Scheduling(full))
	var out strings.Builder
	root.write(&out, "")
	return out.String()
}

// Summary says where each object ends up, and what decided that.
func (e *Explanation) Summary() []*Node {
	n := &Node{}
	n.answers(e)
	return n.Children
}

// Admission says what the server rejected and filled in.
func (e *Explanation) Admission(full bool) []*Node {
	n := &Node{}
	n.admission(e.Inputs, full)
	return n.Children
}

// Scheduling says where things land, and why.
func (e *Explanation) Scheduling(full bool) []*Node {
	n := &Node{}
	for _, trial := range e.Trials {
		n.trial(trial, len(e.Trials) > 1)
	}
	if e.Pods != nil {
		n.pods(e.Pods, full)
	}
	for _, pods := range e.OtherPods {
		n.pods(&pods, full)
	}
	if e.Problem != nil {
		n.heading("No answer: %s", e.Problem.Message)
	}
	return n.Children
}

var originNotes = map[scenario.Origin]string{
	scenario.Completed: "(partly assumed)",
	scenario.Assumed:   "(assumed)",
}

func (n *Node) inputs(inputs []Input) {
	var rows [][]string
	for _, input := range inputs {
		rows = append(rows, []string{nameOf(input.Object), strings.TrimSpace(originNotes[input.Origin] + " " + strings.Join(input.Traits, ", "))})
	}
	if len(rows) > 0 {
		n.heading("Inputs").table(nil, rows)
	}
}

func (n *Node) admission(inputs []Input, full bool) {
	routine := 0
	for _, input := range inputs {
		defaults := slices.DeleteFunc(slices.Clone(input.Defaults), func(d Default) bool { return !full && isRoutine(input.Object, d) })
		routine += len(input.Defaults) - len(defaults)
		if input.Unchecked == "" && len(input.Faults)+len(defaults) == 0 {
			continue
		}
		section := n.heading("Admission of %s", nameOf(input.Object))
		if input.Unchecked != "" {
			section.line("not checked: %s", input.Unchecked)
		}
		section.faults("refused", input.Faults)
		var rows [][]string
		for _, filled := range defaults {
			value := filled.After
			if filled.Before != "" {
				value += " (written as " + filled.Before + ")"
			}
			rows = append(rows, []string{cmp.Or(string(filled.By), "admission") + " sets", filled.Field + ": " + value})
		}
		section.table(nil, rows)
	}
	if routine > 0 {
		n.heading("Not shown: %s that the API server fills in", count(routine, "routine default"))
	}
}

// affectsPlacement matches the fields of Kubernetes' own kinds whose defaults can change where something lands.
var affectsPlacement = regexp.MustCompile(`\b(replicas|parallelism|completions|podManagementPolicy|resources|hostPort|affinity)\b`)

// isRoutine picks out the dozen defaults of every workload that would bury the answer.
func isRoutine(object engine.Ref, filled Default) bool {
	if object.IsCluster() {
		return strings.HasPrefix(filled.Field, "spec.resourceModels")
	}
	return filled.By == engine.SetByServer && !object.IsKarmada() && !affectsPlacement.MatchString(filled.Field)
}

func (n *Node) faults(refused string, faults []engine.Fault) {
	for _, fault := range faults {
		if fault.Kind.Rejects() {
			n.line("%s: %s", refused, fault.Message)
		} else {
			n.line("warning: %s", fault.Message)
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
