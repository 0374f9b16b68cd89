package check

import (
	"bytes"
	"cmp"
	"encoding/base64"
	"slices"
	"strings"

	"github.com/docproof/docproof/gen/internal/check/pasted"
	"github.com/docproof/docproof/gen/internal/check/table"
	"github.com/docproof/docproof/gen/internal/diag"
	"github.com/docproof/docproof/gen/internal/scenario"
	"github.com/docproof/docproof/gen/internal/util/jsontree"
)

// Secrets are values that no claim may repeat, even one that names their field and gets it wrong. The longest comes first.
type Secrets []string

// SecretsAmong lists the values, as they are stored, of the Secrets that a page takes from files and does not show.
func SecretsAmong(fromFiles []*scenario.Source, page []byte) (secrets Secrets) {
	for _, source := range fromFiles {
		if source.Kind != "Secret" {
			continue
		}
		for _, value := range jsontree.At[jsontree.Map](source.Tree, "data") {
			stored, _ := value.(string)
			secrets = append(secrets, strings.TrimSpace(stored))
		}
		for _, value := range jsontree.At[jsontree.Map](source.Tree, "stringData") {
			plain, _ := value.(string)
			secrets = append(secrets, base64.StdEncoding.EncodeToString([]byte(plain)))
		}
	}
	slices.SortFunc(secrets, func(a, b string) int { return cmp.Or(len(b)-len(a), strings.Compare(a, b)) })
	return slices.DeleteFunc(secrets, func(secret string) bool { return bytes.Contains(page, []byte(secret)) })
}

func (s Secrets) outOf(text string) string {
	for _, secret := range s {
		text = strings.ReplaceAll(text, secret, pasted.Withheld)
	}
	return text
}

// OutOfFinding returns a finding without the values, and without its fix if that would write one into the page.
func (s Secrets) OutOfFinding(found diag.Diagnostic) diag.Diagnostic {
	found.Message, found.Actual = s.outOf(found.Message), s.outOf(found.Actual)
	if found.Fix != nil && slices.ContainsFunc(found.Fix.Edits, func(edit diag.Edit) bool { return s.outOf(edit.Text) != edit.Text }) {
		found.Fix = nil
	}
	return found
}

// OutOfResult returns a true result without the values.
func (s Secrets) OutOfResult(actual table.Text) table.Text {
	if len(s) == 0 {
		return actual
	}
	actual.Rows = slices.Clone(actual.Rows)
	for i, row := range actual.Rows {
		actual.Rows[i] = make([]string, len(row))
		for j, cell := range row {
			actual.Rows[i][j] = s.outOf(cell)
		}
	}
	return actual
}
