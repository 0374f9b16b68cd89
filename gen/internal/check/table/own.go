package table

import (
	"regexp"
	"strings"

	"github.com/docproof/docproof/gen/internal/check/rewrite"
	"github.com/docproof/docproof/gen/internal/parse/page"
)

// An author's own text is whatever a cell holds beside its value: a link, a footnote mark, a comment or a remark.
// No edit may drop it.

// A remark follows a value in brackets. One that offers another value is a part of the claim.
var (
	remark       = regexp.MustCompile(`^(.+?)\s*[(（]([^()（）]+)[)）]$`)
	anotherValue = regexp.MustCompile(`(?i)\bor\b|或|^\d+$`)
	// plainValue is what a remark may follow: one word, or the values of a tie.
	plainValue = regexp.MustCompile(`^([\w.:/?()-]*|[–—…])( or [\w.:/-]+)*$|^(\d+( to \d+)?|-|no|yes)(, (\d+( to \d+)?|-|no|yes))*$`)
	oneWord    = regexp.MustCompile(`^(?:[\w.:/-]*\w|\(pending\))$`)
	// generatedLabel is a wording that docproof gives a step.
	generatedLabel = regexp.MustCompile(`^(start|scale to \d+|(apply|delete|taint|untaint|wait|patch|down|up|healthy|unhealthy) \S+)?$`)
)

// Value returns a stated cell's text without the remark after it.
func Value(cell page.Cell) string {
	if match := remark.FindStringSubmatch(cell.Text); match != nil && !anotherValue.MatchString(match[2]) && plainValue.MatchString(match[1]) {
		return match[1]
	}
	return cell.Text
}

func (c Cell) holdsFor(stated page.Cell) bool { return c.Holds(stated.Text) || c.Holds(Value(stated)) }

// takes reports whether a text is a value of the column, and nothing more. The truth may be the zero Cell.
func (c Column) takes(text string, truth Cell) bool {
	switch {
	case c == Authors:
		return text == ""
	case c.Place || c.Numeric:
		return rewrite.IsCount(text)
	case c.Message:
		return rewrite.IsCount(text) || rewrite.IsMessage(text, truth.Text)
	case c.Free && c.Input:
		return generatedLabel.MatchString(text)
	case c.Free:
		return truth.MayReplace(text)
	}
	return rewrite.IsCount(text) || oneWord.MatchString(text) || strings.Contains(truth.Text, " or ") && plainValue.MatchString(text)
}

// isBare reports whether a cell has nothing but its text, in emphasis or code marks at most.
func isBare(cell page.Cell) bool {
	const marks = "*_` "
	return strings.Trim(strings.ReplaceAll(cell.Markdown, `\`, ""), marks) == strings.Trim(strings.ReplaceAll(cell.Text, `\`, ""), marks)
}

// corrected returns a cell's Markdown with only its value changed, if the value can be told from the rest.
func (c Cell) corrected(stated page.Cell, column Column) (string, bool) {
	wrong := Value(stated)
	switch {
	case !column.takes(wrong, c):
		return "", false
	case isBare(stated) && wrong == stated.Text:
		return c.markdown(stated.Markdown), true
	}
	// The right place is the one at which the cell then reads true.
	for _, written := range []string{wrong, page.CellOfText(wrong)} {
		for at := range len(stated.Markdown) - len(written) + 1 {
			rest, found := strings.CutPrefix(stated.Markdown[at:], written)
			if !found {
				continue
			}
			for _, right := range []string{c.markdown(""), strings.ReplaceAll(c.Text, "|", `\|`)} {
				if cell := page.ReadCell(stated.Markdown[:at] + right + rest); c.holdsFor(cell) {
					return cell.Markdown, true
				}
			}
		}
	}
	return "", false
}

// OwnText returns a cell of a row that holds an author's own text, if there is one.
func (d *Diff) OwnText(row *page.Row) (page.Cell, bool) {
	for i, cell := range row.Cells {
		if !d.Columns[i].takes(cell.Text, Cell{}) || !isBare(cell) {
			return cell, true
		}
	}
	return page.Cell{}, false
}

// isProse recognises a sentence that follows a table with no blank line, and that Markdown shows as a row.
func (d *Diff) isProse(row page.Row) bool {
	first := Value(row.Cells[0])
	switch {
	case row.Opened || row.Closed:
		return false
	case len(row.Cells) == 1 && len(d.table.Header.Cells) > 1:
		return !rewrite.IsCount(first)
	}
	return d.table.Header.Opened && !plainValue.MatchString(first)
}
