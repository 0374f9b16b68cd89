package reason_test

import (
	"os"
	"regexp"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/docproof/docproof/gen/internal/diag/reason"
)

var codeRow = regexp.MustCompile("(?m)^\\| `([a-z-]+)` \\| [^|]+ \\| [^|]+ \\|$")

func TestTheManualExplainsEachReasonOnce(t *testing.T) {
	page, err := os.ReadFile("../../../../content/manual/unchecked.md")
	require.NoError(t, err)
	var explained []reason.Code
	for _, row := range codeRow.FindAllSubmatch(page, -1) {
		explained = append(explained, reason.Code(row[1]))
	}
	assert.ElementsMatch(t, reason.Codes(), explained)
}
