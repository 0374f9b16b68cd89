package behaviour

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/docproof/docproof/gen/internal/check"
	"github.com/docproof/docproof/gen/internal/engine"
)

// proofs reads "verb/heading/subject/result" for each example.
func proofs(text string) []check.Result {
	var proofs []check.Result
	for _, example := range strings.Fields(text) {
		parts := strings.Split(example, "/")
		proof := check.Result{Verb: parts[0], Heading: parts[1], Subject: engine.Ref{Name: parts[2]}}
		if parts[3] != "" {
			proof.Actual.Rows = [][]string{{parts[3]}}
		}
		proofs = append(proofs, proof)
	}
	return proofs
}

func TestCompare(t *testing.T) {
	result := func(proof *check.Result) string {
		if !hasResult(proof) {
			return ""
		}
		return proof.Actual.Rows[0][0]
	}
	for name, test := range map[string]struct{ before, after, want string }{
		"a new result":        {"/A/web/1", "/A/web/2", "1>2"},
		"one put in before":   {"/A/web/1", "/A/web/2 /A/web/1", ">2"},
		"sections swapped":    {"/A/web/1 /B/web/2", "/B/web/3 /A/web/1", "2>3"},
		"a heading reworded":  {"/A/web/1 /B/web/2", "/C/web/2", "1>"},
		"an object renamed":   {"/A/web/1", "/A/api/2", "1>2"},
		"a table added":       {"/A/web/1", "placement/A/web/1", ""},
		"verbs are not mixed": {"value/A/web/1", "nodes/A/web/1", ">1 1>"},
		"no longer runs":      {"/A/web/1 skip/A//", "/A/web/ skip/A//", "1>"},
	} {
		var got []string
		for _, example := range Compare("a.md", proofs(test.before), proofs(test.after)) {
			got = append(got, result(example.Before)+map[bool]string{true: "=", false: ">"}[example.Same()]+result(example.After))
		}
		assert.Equal(t, test.want, strings.Join(got, " "), name)
	}
}
