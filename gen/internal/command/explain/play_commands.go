//go:build !js

package explain

import (
	"slices"
	"strings"

	"github.com/docproof/docproof/gen/internal/check/pasted"
	"github.com/docproof/docproof/gen/internal/diag"
	"github.com/docproof/docproof/gen/internal/diag/reason"
	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/parse/timeline"
	"github.com/docproof/docproof/gen/internal/scenario"
)

// This file says what came of each of a report's commands. The first of told.Commands are parallel to those of its timeline.

// ofReport rewords what is written for the author of a page.
var ofReport = strings.NewReplacer("the page", "the report", "The page", "The report")

// maxDifferences is how many are listed for one output.
const maxDifferences = 3

func (p *player) listCommands() {
	for _, command := range p.Report.Commands {
		listed := scenario.Command{File: p.file.Path, Line: p.file.Lines.Number(command.Span.Start), Text: command.Text, NotRun: ofReport.Replace(command.NotRun)}
		if command.Output != nil && command.NotRun == "" {
			p.compare(&listed, command.Output)
		}
		p.told.Commands = append(p.told.Commands, listed)
		if strings.HasPrefix(listed.NotRun, "the report does not show") && slices.ContainsFunc(p.Steps, func(step timeline.Step) bool { return step.Implied }) {
			p.note("The manifests that no command is seen to apply are taken as applied all the same")
		}
	}
}

func (p *player) compare(listed *scenario.Command, output *timeline.Statement) {
	verdict, asUsual := p.played.Verdict(output)
	add := func(text string) { listed.Reasons = appendNew(listed.Reasons, ofReport.Replace(text)) }
	switch {
	case verdict.Unchecked.Code == reason.TakenAsGiven:
		listed.Output = scenario.TakenAsGiven
	case !verdict.Unchecked.IsZero():
		listed.Output = scenario.NotCompared
		add(verdict.Unchecked.Text)
	case len(verdict.Differences) > 0:
		listed.Output = scenario.Differs
		listed.Actual = verdict.Actual
		for _, difference := range verdict.Differences[:min(len(verdict.Differences), maxDifferences)] {
			if difference.Actual != "" && !strings.Contains(difference.Message, difference.Actual) && !strings.Contains(difference.Actual, "\n") {
				difference.Message += ": " + strings.Join(strings.Fields(difference.Actual), " ")
			}
			add(difference.Message)
		}
	case !asUsual && verdict.Partial.Code != reason.AmbiguousCluster && verdict.Partial.Code != reason.AmbiguousCommand:
		listed.Output = scenario.Differs
		add("it is what happens on other assumptions than those of this answer: " + verdict.Partial.Text)
	case !verdict.Partial.IsZero():
		listed.Output = scenario.AgreesInPart
		add(verdict.Partial.Text)
	default:
		listed.Output = scenario.Agrees
	}
}

// noteFailures marks the commands that the engine could not run, or that end in an error.
func (p *player) noteFailures(evidence *scenario.Evidence, positions []int) error {
	branches := evidence.Result.Trials[0].Branches
	reached := len(slices.MinFunc(branches, func(a, b engine.Branch) int { return len(a.States) - len(b.States) }).States)
	problem := evidence.Result.Problem
	if problem != nil && problem.Step > 0 {
		reached = min(reached, problem.Step)
	}
	for i := range branches {
		branches[i].States = branches[i].States[:reached]
	}
	for i, step := range p.Steps {
		if positions[i] >= reached {
			return p.stopAt(i, evidence)
		}
		reply := branches[0].States[positions[i]].Reply
		if reply == nil || step.Reads() || len(reply.Errors) == 0 && reply.Unsupported == "" {
			continue
		}
		var errors []string
		for _, message := range reply.Errors {
			errors = append(errors, pasted.Readable(message))
		}
		at := p.commandAt(i)
		if at < 0 {
			p.note("%s fails: %s", capital(p.describe(i)), strings.TrimSpace(reply.Unsupported+" "+strings.Join(errors, " ")))
			continue
		}
		p.told.Commands[at].NotRun = ofReport.Replace(reply.Unsupported)
		p.told.Commands[at].Errors = errors
	}
	return p.stopAt(len(p.Steps), evidence)
}

// stopAt deals with the problem of a run, if it has one, that keeps a step and all later ones from being taken.
func (p *player) stopAt(step int, evidence *scenario.Evidence) error {
	why := "its clusters, nodes or namespaces are rejected"
	switch problem := evidence.Result.Problem; {
	case problem != nil:
		why = problem.Message
	case step > 0:
		return nil
	}
	if step == len(p.Steps) || !p.changes() {
		return diag.Invalidf("%s", why) // the steps of the argument are at fault
	}
	evidence.Result.Problem = nil
	for i, command := range p.Report.Commands {
		if command.Step >= step {
			p.told.Commands[i].NotRun = ofReport.Replace(why)
		}
	}
	if step > 0 {
		p.note("The answer is for the moment before line %d, which could not be run: %s", p.Steps[step].Line, ofReport.Replace(why))
	}
	return nil
}

func (p *player) commandAt(step int) int {
	return slices.IndexFunc(p.Report.Commands, func(command timeline.ReportCommand) bool { return command.Step == step })
}

func (p *player) describe(step int) string {
	at := p.commandAt(step)
	switch {
	case at >= 0:
		return p.Report.Commands[at].Text
	case len(p.Steps[step].Makes()) > 0:
		return "applying " + joinEach(p.Steps[step].Makes(), engine.Object.String)
	}
	return describeStep(p.Steps[step].Step)
}

// keepChanges takes the commands that only read and the assumed namespaces out of the evidence, and describes the report's other steps.
func (p *player) keepChanges(evidence *scenario.Evidence, positions []int) {
	trial := evidence.Result.Trials[0]
	all := evidence.Request.Steps()[:len(trial.Branches[0].States)-1]
	var steps []engine.Step
	kept := []int{0}
	for i, step := range all {
		next, isOwn := slices.BinarySearch(positions, i+1)
		if step.Reads() {
			continue
		}
		steps = append(steps, step)
		kept = append(kept, i+1)
		switch {
		case next >= len(p.Steps):
		case isOwn:
			p.told.Played = append(p.told.Played, p.describe(next))
		default:
			p.told.Played = append(p.told.Played, describeStep(step))
			p.note("The output under line %d is that of a later moment, so %s are taken to pass before it", p.Steps[next].Line, count(int(*step.WaitSeconds), "second"))
		}
	}
	if evidence.Request.Propagate == nil {
		return // only the last state of a plain cluster is explained
	}
	evidence.Request.Propagate.Steps = steps
	assumed := p.played.Start().Namespaces
	isAssumed := func(binding engine.Binding) bool {
		return binding.Object.Kind == "Namespace" && slices.Contains(assumed, binding.Object.Name)
	}
	for i, branch := range trial.Branches {
		trial.Branches[i].States = nil
		for _, at := range kept {
			state := branch.States[at]
			state.Bindings = slices.DeleteFunc(slices.Clone(state.Bindings), isAssumed)
			trial.Branches[i].States = append(trial.Branches[i].States, state)
		}
	}
}

func capital(text string) string { return strings.ToUpper(text[:1]) + text[1:] }
