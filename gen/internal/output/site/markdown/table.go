package markdown

import (
	"strconv"

	east "github.com/yuin/goldmark/extension/ast"

	"github.com/docproof/docproof/gen/internal/diag"
)

// writeTable marks the cells that are at fault, and puts each message under its row.
func (r *rendering) writeTable(table *east.Table) {
	r.framed(Table, table.FirstChild().FirstChild().Pos(), func() {
		r.write(`<div class="table" tabindex="0"><table>` + "\n<thead>")
		for row := table.FirstChild(); row != nil; row = row.NextSibling() {
			tag := "td"
			if row == table.FirstChild() {
				tag = "th"
			}
			r.write("<tr>")
			for cell := row.FirstChild(); cell != nil; cell = cell.NextSibling() {
				r.writeCell(cell.(*east.TableCell), tag)
			}
			r.write("</tr>\n")
			if row == table.FirstChild() {
				r.write("</thead><tbody>\n")
			}
			if messages := r.host.Messages(row.FirstChild().Pos() + 1); messages != "" {
				r.write(`<tr class="messages"><td colspan="%s">`, strconv.Itoa(len(table.Alignments)))
				r.trusted(messages)
				r.write("</td></tr>\n")
			}
		}
		r.write("</tbody></table></div>\n")
	})
}

func (r *rendering) writeCell(cell *east.TableCell, tag string) {
	r.prose.WriteString(r.plainText(cell) + " ")
	r.write("<%s", tag)
	if cell.Alignment != east.AlignNone {
		r.write(` align="%s"`, cell.Alignment.String())
	}
	if cell.Lines().Len() > 0 {
		text := cell.Lines().At(0)
		flag := r.host.Flag(diag.Span{Start: text.Start, End: max(text.Stop, text.Start+1)})
		if flag != "" && flag != Sound {
			r.write(` class="wrong"`)
		}
	}
	r.write(">")
	r.children(cell)
	r.write("</%s>", tag)
}
