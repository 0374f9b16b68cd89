package explain

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/scenario"
)

func (n *Node) answers(e *Explanation) {
	if len(e.Answers)+len(e.Omitted)+len(e.Notes)+len(e.Commands) == 0 {
		return
	}
	section := n.heading("Answer")
	left := notRun(e.Commands)
	// That no command was run bears on all that follows.
	if len(left) == 1 && len(left[0]) == len(e.Commands) {
		section.line("%s not run, so this answer is for the manifests alone", linesOf(e.Commands)).line("%s", left[0][0].NotRun)
		left = nil
	}
	for _, answer := range e.Answers {
		section.answer(answer)
	}
	for _, omitted := range e.Omitted {
		section.line("%s: no answer", nameOf(omitted.Object)).line("%s", omitted.Reason)
	}
	for _, group := range left {
		text := joinEach(group, func(command scenario.Command) string { return command.Text })
		section.line("%s not run: %s", linesOf(group), shortened(text)).line("%s", group[0].NotRun)
	}
	for _, command := range e.Commands {
		section.fault(command)
	}
	for _, note := range e.Notes {
		section.line("%s", note)
	}
}

func (n *Node) answer(answer Answer) {
	subject := answer.When
	if answer.Object != (engine.Ref{}) {
		subject = strings.TrimSuffix(nameOf(answer.Object)+", "+answer.When, ", ")
	}
	line := n.line("%s", strings.TrimPrefix(subject+": "+answer.Outcome, ": "))
	for _, cause := range answer.Causes {
		line.line("%s", cause)
	}
}

// notRun groups the commands that were not run by the reason for that.
func notRun(commands []scenario.Command) (groups [][]scenario.Command) {
	for _, command := range commands {
		if command.NotRun != "" {
			group := findOrAdd(&groups, nil, func(other []scenario.Command) bool { return other[0].NotRun == command.NotRun })
			*group = append(*group, command)
		}
	}
	return groups
}

func linesOf(commands []scenario.Command) string {
	lines := joinEach(commands, func(command scenario.Command) string { return strconv.Itoa(command.Line) })
	if len(commands) == 1 {
		return "Line " + lines + " was"
	}
	return "Lines " + lines + " were"
}

// fault tells of a command whose pasted output is not what happens, or that fails.
func (n *Node) fault(command scenario.Command) {
	var line *Node
	reasons := command.Reasons
	switch {
	case command.Output == scenario.Differs:
		line = n.line("The output under line %d differs from what happens: %s", command.Line, shortened(command.Text))
	case len(command.Errors) > 0:
		line = n.line("Line %d fails: %s", command.Line, shortened(command.Text))
		reasons = command.Errors
	default:
		return
	}
	for _, reason := range reasons {
		line.line("%s", reason)
	}
}

// maxCommandShown is in characters, and maxLinesShown is of what one command prints.
const (
	maxCommandShown = 100
	maxLinesShown   = 20
)

func shortened(text string) string {
	if letters := []rune(text); len(letters) > maxCommandShown {
		return string(letters[:maxCommandShown]) + "…"
	}
	return text
}

func (n *Node) commands(commands []scenario.Command) {
	if len(commands) == 0 {
		return
	}
	section := n.heading("Commands")
	for _, command := range commands {
		line := section.line("line %d: %s", command.Line, shortened(command.Text))
		switch {
		case command.NotRun != "":
			line.line("not run")
		case command.Actual != "":
			printed := line.line("the pasted output differs, and it prints:")
			lines := strings.Split(strings.TrimRight(command.Actual, "\n"), "\n")
			for _, text := range lines[:min(len(lines), maxLinesShown)] {
				printed.line("%s", text)
			}
			if len(lines) > maxLinesShown {
				printed.line("and %s", count(len(lines)-maxLinesShown, "more line"))
			}
		case command.Output != "":
			line.line("%s", strings.TrimSuffix(fmt.Sprintf("output %s: %s", command.Output, strings.Join(command.Reasons, "; ")), ": "))
		}
	}
}

// Causes has those lines of the answer that name a cause, for a reader who is shown the outcome in another way.
func (e *Explanation) Causes() []*Node {
	var answers []Answer
	for _, trial := range e.Trials {
		for _, stage := range trial.Stages {
			answers = append(answers, stage.answers...)
		}
	}
	if e.Pods != nil {
		answers = append(answers, answerOfPods(e.Pods))
	}
	section := &Node{Text: "Cause", Heading: true}
	for _, answer := range answers {
		if len(answer.Causes) > 0 {
			section.answer(answer)
		}
	}
	if len(section.Children) == 0 {
		return nil
	}
	return []*Node{section}
}
