package playground

import (
	"context"
	"slices"

	"github.com/docproof/docproof/gen/internal/check"
	"github.com/docproof/docproof/gen/internal/check/table"
	"github.com/docproof/docproof/gen/internal/command/explain"
	"github.com/docproof/docproof/gen/internal/diag"
	"github.com/docproof/docproof/gen/internal/driver"
	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/output/card"
	"github.com/docproof/docproof/gen/internal/output/report"
)

// Answer is what came of an example.
type Answer struct {
	// Text is what `docproof explain` would print.
	Text   string `json:"text"`
	Failed bool   `json:"failed"`
	Notes  []Note `json:"notes,omitempty"`
	// Outdated are the fields that were left out, since the manifests were written later and say otherwise.
	Outdated []Remark `json:"outdated,omitempty"`
	// Overrides say where the answer follows a field, and not the manifests.
	Overrides []Remark `json:"overrides,omitempty"`
	// Card is nil if nothing could be run.
	Card *Card `json:"card,omitempty"`
}

// Note is a finding, or the reason why there is no card.
type Note struct {
	Severity diag.Severity `json:"severity"`
	Message  string        `json:"message"`
	Help     string        `json:"help,omitempty"`
	// Line is 0 for a note about no line. File names one of Example.Files, or is empty for the manifests.
	Line int    `json:"line,omitempty"`
	File string `json:"file,omitempty"`
}

// Card is a result, in the parts that a page's card has.
type Card struct {
	engine.Versions
	Title    string   `json:"title"`
	Settings []string `json:"settings,omitempty"`
	// The table and the chart are absent unless the example places one workload on clusters. Summary has what they do not say.
	Header  []string          `json:"header,omitempty"`
	Rows    [][]string        `json:"rows,omitempty"`
	Chart   *card.Chart       `json:"chart,omitempty"`
	Summary []*explain.Node   `json:"summary,omitempty"`
	Inputs  []card.InputGroup `json:"inputs"`
	// Cases explain the rows, and Case is the index of the one to show first.
	Cases []card.Case `json:"cases"`
	Case  int         `json:"case"`
}

// Run answers an example as `docproof explain` does. Where a field and the manifests differ, the later one counts.
func Run(ctx context.Context, options driver.Options, example Example) Answer {
	example, outdated := example.withoutOutdated()
	answer := answerOf(ctx, options, example)
	answer.Outdated = outdated
	return answer
}

func answerOf(ctx context.Context, options driver.Options, example Example) Answer {
	arguments, err := example.arguments()
	if err != nil {
		return failure(err)
	}
	result, findings, err := driver.Run(ctx, options, explain.Playground, example.sources(), arguments)
	if err != nil {
		return failure(err)
	}
	answer := Answer{Text: string(report.Run{Report: &driver.Report{Files: []*driver.File{{Findings: findings}}}}.FindingsText())}
	for _, found := range findings {
		answer.Notes, answer.Failed = append(answer.Notes, noteOf(found)), answer.Failed || found.Severity == diag.Error
	}
	if result.Evidence != nil {
		explanation := explain.Of(result.Evidence).From(result.Versions)
		answer.Text += explanation.Text()
		answer.Card = cardOf(result, *explanation)
		answer.Overrides = example.overrides(result.Evidence)
	}
	return answer
}

func failure(err error) Answer {
	return Answer{Text: err.Error(), Failed: true, Notes: []Note{{Severity: diag.Error, Message: err.Error()}}}
}

func noteOf(found diag.Finding) Note {
	note := Note{found.Severity, found.Message, found.Help, found.Line, found.File}
	if note.File == manifestsName {
		note.File = ""
	}
	// What a page would report at the directive is reported at the start of the manifests.
	if (found.Rule == diag.Directive || found.Rule == diag.Limit) && note.File == "" && found.Line == 1 && found.Column == 1 {
		note.Line = 0
	}
	return note
}

func cardOf(result check.Result, explanation explain.Explanation) *Card {
	made := &Card{Versions: result.Versions, Title: "What happens", Settings: result.Settings.Describe(), Inputs: card.GroupInputs(result.Evidence)}
	made.Cases, made.Case = card.CasesOf(result)
	if result.Split != nil {
		result.Title = check.PlacementTitle
		text := result.Split.TableOf(columnsOf(result))
		made.Title, made.Header, made.Rows, made.Chart = card.Title(result), text.Header, text.Rows, card.ChartOf(result.Split)
		explanation.Answers = slices.DeleteFunc(slices.Clone(explanation.Answers), func(answer explain.Answer) bool {
			return answer.Object.Same(result.Subject) && len(answer.Causes) == 0
		})
	}
	made.Summary = explanation.Summary()
	return made
}

// columnsOf adds to the usual columns those that an author would ask for.
func columnsOf(result check.Result) []table.Column {
	split, hasSteps := result.Split, len(result.Evidence.Request.Propagate.Steps) > 0
	columns := split.FreshColumns(hasSteps)
	if hasSteps && split.Counted {
		columns = slices.Insert(columns, 1, check.ReplicasColumn)
	}
	if len(result.Propagated.Where(engine.Ref.IsPropagationPolicy)) > 1 {
		columns = append(columns, check.PolicyColumn)
	}
	if split.Any(func(outcome check.SplitBranch) bool { return outcome.Group != "" }) {
		columns = append(columns, check.GroupColumn)
	}
	return columns
}
