package report

import (
	"cmp"
	"fmt"
	"strings"
	"text/tabwriter"

	"github.com/docproof/docproof/gen/internal/check"
)

// behaviour prints the examples whose results a change alters.
func (w *textWriter) behaviour(run Run) {
	if run.Since == nil {
		return
	}
	for _, example := range run.Since.Examples {
		if example.Same() || example.Before == nil {
			continue
		}
		latest, verdict := example.Latest(), "the result changes"
		switch {
		case example.Broken:
			verdict = "the example no longer runs"
		case example.After == nil:
			verdict = "the example is removed"
		case example.Swept:
			verdict = "the result changes at replica counts that the page does not show"
		case example.Delivered:
			verdict = "what overrides give the clusters changes"
		}
		subject := subjectOf(example, func(text string) string { return text })
		if subject != "" {
			verdict += ", for " + subject
		}
		w.line(w.paint(bold, fmt.Sprintf("%s:%d:", example.File, latest.Line)), " ", w.paint(blue, "behaviour:"), " ", w.paint(bold, verdict))
		w.note("", note{"before", plainResult(example.Before)})
		if example.After != nil {
			w.note("", note{" after", plainResult(example.After)})
		}
		for _, passage := range example.Reread {
			w.note("", note{"reread", fmt.Sprintf("%s:%d: %s", example.File, passage.Line, passage.Text)})
		}
		w.line("")
	}
}

func plainResult(result *check.Result) string {
	if len(result.Actual.Rows) == 0 {
		return "no result: " + cmp.Or(result.Why(), "it cannot be run")
	}
	var out strings.Builder
	columns := tabwriter.NewWriter(&out, 0, 0, 2, ' ', 0)
	for _, row := range append([][]string{result.Actual.Header}, result.Actual.Rows...) {
		if len(row) > 0 {
			fmt.Fprintln(columns, strings.Join(row, "\t"))
		}
	}
	columns.Flush()
	return out.String()
}
