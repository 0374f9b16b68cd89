package pasted

import (
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/docproof/docproof/gen/internal/engine"
)

func TestAnyTextGetsAVerdictWithSpansInsideIt(t *testing.T) {
	parts := []string{
		"\n", "\n", "\n", "  ", " ", "\t", "\r\n", "\u00a0", "...", "…", "<a>", "xxx", "- ", ": ", "{", "}", "[", "]", "\xff", "# ", "Warning: ", "error: ", "* ",
		"NAME  READY", "web", "2/2", "Name:", "Args:", "Events:", "Data\n====", "spec:", "clusters:", "name", "&a ", "*a", "No resources found",
		"Normal  Scheduled  5s  scheduler  ", `The Job "a" is invalid:`, "pod/web created", "0/1 nodes are available: ",
	}
	reply := tableOf("NAME|READY", "web|2/2")
	reply.Lines = []engine.Line{{Text: "pod/web created", Ordered: true}, {Text: "web-" + engine.Masked, Ordered: true}}
	reply.Documents = []engine.Document{{JSON: []byte(`{"spec": {"clusters": [{"name": "web"}]}}`)}}
	reply.Descriptions = []engine.Description{{Fields: []engine.Field{{Path: []string{"Name"}, Cell: engine.Cell{Text: "web"}}, {Path: []string{"Args"}}, {}}}}
	reply.Divisions = divided
	commands := []engine.Command{printing(""), printing("yaml"), printing("jsonpath"), {Verb: engine.VerbDescribe}, {Verb: engine.VerbDrain}}
	random := rand.New(rand.NewPCG(1, 2))
	for range 5000 {
		var text strings.Builder
		for range random.IntN(12) {
			text.WriteString(parts[random.IntN(len(parts))])
		}
		pasted := output(text.String(), commands[random.IntN(len(commands))])
		pasted.Cut = random.IntN(4) == 0
		reply.Errors = []string{`The Job "a" is invalid: web`}[:random.IntN(4)/3]
		var compared Comparison
		require.NotPanics(t, func() { compared = Compare(pasted, reply) }, "%q", pasted.Text)
		for _, found := range compared.Differences {
			require.True(t, found.Span.Start <= found.Span.End && found.Span.End <= len(pasted.Text), "%q", pasted.Text)
		}
	}
}
