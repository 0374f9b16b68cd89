package explain

import (
	"fmt"
	"strings"
	"text/tabwriter"

	"github.com/docproof/docproof/gen/internal/util/escape"
)

// Node is a part of an explanation in words: a line or a table, and the parts that belong under it.
// The terminal and the site both render these. Its strings hold users' text unescaped.
type Node struct {
	Text string `json:"text,omitempty"`
	// Heading is set for a line that starts a paragraph.
	Heading bool `json:"heading,omitempty"`
	// Header is empty for a table that needs none. The last cell of a short row spans the columns that remain.
	Header   []string   `json:"header,omitempty"`
	Rows     [][]string `json:"rows,omitempty"`
	Children []*Node    `json:"children,omitempty"`
}

func (n *Node) add(child *Node) *Node {
	n.Children = append(n.Children, child)
	return child
}

func (n *Node) line(format string, args ...any) *Node {
	return n.add(&Node{Text: fmt.Sprintf(format, args...)})
}

func (n *Node) heading(format string, args ...any) *Node {
	return n.add(&Node{Text: fmt.Sprintf(format, args...), Heading: true})
}

func (n *Node) table(header []string, rows [][]string) {
	if len(rows) > 0 {
		n.add(&Node{Header: header, Rows: rows})
	}
}

// write lays the node's children out for a terminal, with users' text escaped.
func (n *Node) write(out *strings.Builder, indent string) {
	for _, child := range n.Children {
		if child.Heading && out.Len() > 0 {
			out.WriteString("\n")
		}
		var aligned strings.Builder
		columns := tabwriter.NewWriter(&aligned, 0, 0, 2, ' ', 0)
		for _, row := range append([][]string{{child.Text}, child.Header}, child.Rows...) {
			cells := make([]string, len(row))
			for i, cell := range row {
				cells[i] = escape.Line(cell)
			}
			if line := strings.Join(cells, "\t"); line != "" {
				fmt.Fprintln(columns, line)
			}
		}
		columns.Flush()
		for line := range strings.Lines(aligned.String()) {
			out.WriteString(indent + escape.Start(strings.TrimRight(line, " \n")) + "\n")
		}
		child.write(out, indent+"  ")
	}
}
