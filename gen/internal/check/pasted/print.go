package pasted

import (
	"fmt"
	"strings"

	"github.com/clipperhouse/displaywidth"
	"sigs.k8s.io/yaml"

	"github.com/docproof/docproof/gen/internal/engine"
)

// Printed writes a reply as a terminal would show it.
func Printed(reply engine.Reply) string {
	var out strings.Builder
	for i, table := range reply.Tables {
		if i > 0 {
			fmt.Fprintln(&out)
		}
		rows := [][]string{table.Columns}
		for _, r := range table.Rows {
			var texts []string
			for _, cell := range r.Cells {
				texts = append(texts, Readable(cell.Text))
			}
			rows = append(rows, texts)
		}
		out.WriteString(inColumns(rows, 0, columnGap))
	}
	for _, description := range reply.Descriptions {
		for _, field := range description.Fields {
			if depth := len(field.Path) - 1; field.Kind != engine.CellUnknown && field.Kind != engine.CellAge && depth >= 0 {
				fmt.Fprintln(&out, strings.TrimRight(strings.Repeat("  ", depth)+field.Path[depth]+":  "+field.Text, " "))
			}
		}
	}
	var events [][]string
	for _, event := range reply.Events {
		events = append(events, []string{event.Type, event.Reason, event.From, event.Message})
	}
	out.WriteString(inColumns(events, 0, columnGap))
	for _, document := range reply.Documents {
		text, _ := yaml.JSONToYAML(document.JSON) // the engine encoded it
		out.Write(text)
	}
	for _, line := range reply.Lines {
		fmt.Fprintln(&out, line.Text)
	}
	return strings.TrimSpace(Readable(out.String() + strings.Join(reply.Errors, "\n")))
}

// inColumns gives each column some least width, and a gap after its widest cell.
func inColumns(rows [][]string, least, gap int) string {
	var widths []int
	for _, cells := range rows {
		for i, cell := range cells {
			if i == len(widths) {
				widths = append(widths, least)
			}
			widths[i] = max(widths[i], displaywidth.String(cell)+gap)
		}
	}
	var out strings.Builder
	for _, cells := range rows {
		fmt.Fprintln(&out, aligned(cells, widths))
	}
	return out.String()
}
