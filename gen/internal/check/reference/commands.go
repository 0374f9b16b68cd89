package reference

import (
	"strings"

	"github.com/docproof/docproof/gen/internal/check/reference/flagtext"
	"github.com/docproof/docproof/gen/internal/check/reference/prose"
	"github.com/docproof/docproof/gen/internal/diag"
	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/engine/kubectl/cmdline"
	"github.com/docproof/docproof/gen/internal/parse/shell"
)

// judgeCommandSpan looks at a code span that holds a command line, and reports whether it does.
func (j *judge) judgeCommandSpan(term *prose.Term) bool {
	if term.Style != prose.CodeSpan || !strings.Contains(term.Text, " ") {
		return false
	}
	inFile := func(span diag.Span) diag.Span { return term.Part(span.Start, span.End) }
	if strings.Contains(term.Text, "kubectl") || strings.Contains(term.Text, "karmadactl") || strings.HasPrefix(term.Text, "k ") && shell.OpensCommand(term.Text) {
		for _, command := range new(shell.Session).Read(term.Text + "\n").Commands {
			for _, call := range command.Calls {
				j.judgeCall(term, call)
			}
		}
		return true
	}
	command := flagtext.Commands(term.Text, isServer)[0]
	if command.Program == "" {
		return false
	}
	for _, f := range j.judgeServerFlags(programsByName()[command.Program], command.Flags, inFile) {
		j.report(f)
	}
	return true
}

func (j *judge) judgeCall(term *prose.Term, call shell.Call) {
	words := call.Arguments()
	invocation, isTool := cmdline.NewPlainSession().Parse(words)
	if !isTool {
		return
	}
	for _, mistake := range invocation.Faults {
		word := call.Words[mistake.Word].Span
		f := faultf(diag.Command, term.Part(word.Start, word.End), !mistake.Uncertain, "%s", mistake.Message)
		f.Help = mistake.Help
		f.mayBeNewer = invocation.Command.Tool == engine.Karmadactl && !mistake.Misspelt
		j.report(f)
	}
	program := programsByName()[string(invocation.Command.Tool)+" "+invocation.Command.Name()]
	if len(invocation.Faults) == 0 && program != nil {
		j.verify(term.Part(call.Words[0].Span.Start, call.Words[len(words)-1].Span.End), nil)
	}
}
