package pasted

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/docproof/docproof/gen/internal/engine"
)

func TestOpeningsRuleOutOnlyLinesThatCannotFit(t *testing.T) {
	printed := engine.Line{Text: "pod/web-" + engine.Masked + " created", Also: []string{`pod "web" created`}}
	for pasted, mayFit := range map[string]bool{
		"pod/web-bcdfg created": true,
		"pod/we":                true,
		`pod  "web"   created`:  true,
		"pod/<name> created":    true,
		"pod/xxx created":       true,
		"pod/*** created":       true,
		"pod/… created":         true,
		"pod/..":                true,
		"pod/db-bcdfg created":  false,
		`pod "db" created`:      false,
		"job/xxx created":       false,
	} {
		assert.Equal(t, mayFit, pastedOpening(pasted).mayFit(printedOpenings(printed)), pasted)
		assert.Equal(t, mayFit, printed.Matches(pasted+"..."), pasted)
	}
}
