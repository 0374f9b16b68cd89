package pasted

import (
	"fmt"
	"strings"
	"text/tabwriter"

	"sigs.k8s.io/yaml"

	"github.com/docproof/docproof/gen/internal/engine"
)

// Printed writes a reply as a terminal would show it.
func Printed(reply engine.Reply) string {
	var out strings.Builder
	columns := tabwriter.NewWriter(&out, 0, 0, columnGap, ' ', 0)
	for i, table := range reply.Tables {
		if i > 0 {
			fmt.Fprintln(columns)
		}
		fmt.Fprintln(columns, strings.Join(table.Columns, "\t"))
		for _, r := range table.Rows {
			var texts []string
			for _, cell := range r.Cells {
				texts = append(texts, Readable(cell.Text))
			}
			fmt.Fprintln(columns, strings.Join(texts, "\t"))
		}
	}
	for _, event := range reply.Events {
		fmt.Fprintf(columns, "%s\t%s\t%s\t%s\n", event.Type, event.Reason, event.From, event.Message)
	}
	columns.Flush()
	for _, document := range reply.Documents {
		text, _ := yaml.JSONToYAML(document.JSON) // the engine encoded it
		out.Write(text)
	}
	for _, line := range reply.Lines {
		fmt.Fprintln(&out, line.Text)
	}
	return strings.TrimSpace(Readable(out.String() + strings.Join(reply.Errors, "\n")))
}
