package shell

import (
	"bytes"
	"maps"
	"regexp"
	"slices"
	"strings"
	"sync"

	"mvdan.cc/sh/v3/syntax"

	"github.com/docproof/docproof/gen/internal/diag"
)

// script is the lines of one command as the parser is given them.
type script struct {
	text []byte
	// moves say how far the text from some offset on has moved from its place in the block.
	moves  []move
	inputs []Input
	// quote is the one that the parser last found to be open, or "".
	quote string
}

type move struct{ from, by int }

var placeholder = regexp.MustCompile(`<[\pL_][\pL\d_ ./:|-]*[\pL\d_]>`)

func (s *script) add(l line) {
	s.moves = append(s.moves, move{from: len(s.text), by: l.offset - len(s.text)})
	// To a shell, <name> is two redirections. A variable of the same length is as unknown, and parses.
	text := placeholder.ReplaceAllStringFunc(l.text, func(hole string) string { return "${" + strings.Repeat("_", len(hole)-3) + "}" })
	s.text = append(s.text, text+"\n"...)
}

// isInQuotes reports whether a line leaves a quote open, so that parsing again would be in vain.
func (s *script) isInQuotes(added string) bool {
	return s.quote != "" && !strings.Contains(added, s.quote)
}

var openQuote = regexp.MustCompile("without closing quote `?(['\"])")

func (s *script) span(node syntax.Node) diag.Span {
	place := func(position syntax.Pos) int {
		offset := int(position.Offset())
		after, _ := slices.BinarySearchFunc(s.moves, offset+1, func(m move, offset int) int { return m.from - offset })
		return offset + s.moves[after-1].by
	}
	return diag.Span{Start: place(node.Pos()), End: place(node.End())}
}

// Limits on what one command line may grow to.
const (
	maxScriptBytes = 32 << 10
	maxCommands    = 100
)

// parsers holds idle ones, since a page has many short lines and each parser has large buffers.
var parsers = sync.Pool{New: func() any { return syntax.NewParser() }}

// parse reads a script. It changes the session only if the script is complete.
func (s *Session) parse(source *script, block string) (commands []Command, complete bool) {
	if len(source.text) > maxScriptBytes {
		return []Command{{Problem: "it is too long"}}, true
	}
	parser := parsers.Get().(*syntax.Parser)
	defer parsers.Put(parser)
	file, err := parser.Parse(bytes.NewReader(source.text), "")
	source.quote = ""
	if err != nil {
		open := openQuote.FindStringSubmatch(err.Error())
		if open != nil {
			source.quote = open[1]
		}
		return []Command{{Problem: "it is not valid shell"}}, !syntax.IsIncomplete(err)
	}
	if s.variables == nil {
		s.variables, s.aliases = map[string]string{"HOME": "~"}, map[string]string{}
	}
	w := walker{Session: s, source: source, block: block}
	w.statements(file.Stmts)
	if w.visited > maxCommands {
		return []Command{{Problem: "it runs too many commands"}}, true
	}
	return w.commands, true
}

// walker turns a syntax tree into commands, in the order that they would run.
type walker struct {
	*Session
	source   *script
	block    string
	commands []Command
	visited  int
}

func (w *walker) statements(statements []*syntax.Stmt) {
	for _, statement := range statements {
		w.statement(statement)
	}
}

func (w *walker) statement(statement *syntax.Stmt) {
	if w.visited++; w.visited > maxCommands {
		return
	}
	switch node := statement.Cmd.(type) {
	case *syntax.DeclClause:
		w.assign(node.Args)
	case *syntax.ForClause:
		w.loop(node)
	case *syntax.Block:
		w.group(statement, node.Stmts)
	case *syntax.Subshell:
		w.group(statement, node.Stmts)
	case *syntax.TimeClause:
		if node.Stmt != nil {
			w.statement(node.Stmt)
		}
	case *syntax.BinaryCmd:
		switch node.Op {
		case syntax.AndStmt:
			w.statements([]*syntax.Stmt{node.X, node.Y})
		case syntax.OrStmt:
			// A page shows the run in which the first command works.
			w.statement(node.X)
		default:
			w.pipeline(statement)
		}
	default:
		w.pipeline(statement)
	}
}

// group reads the commands in braces or parentheses, unless their output is sent elsewhere.
func (w *walker) group(whole *syntax.Stmt, statements []*syntax.Stmt) {
	if len(whole.Redirs) > 0 {
		w.pipeline(whole)
		return
	}
	_, isSubshell := whole.Cmd.(*syntax.Subshell)
	if isSubshell {
		outer := maps.Clone(w.variables)
		defer func() { w.variables = outer }()
	}
	w.statements(statements)
}

func (w *walker) loop(clause *syntax.ForClause) {
	iteration, ok := clause.Loop.(*syntax.WordIter)
	if !ok {
		w.commands = append(w.commands, Command{Problem: "it is a loop"})
		return
	}
	for _, item := range w.words(iteration.Items) {
		w.set(iteration.Name.Value, item)
		w.statements(clause.Do)
	}
}

func (w *walker) pipeline(statement *syntax.Stmt) {
	calls, ok := w.calls(statement)
	switch {
	case !ok:
		w.commands = append(w.commands, Command{Problem: "it is a compound command"})
	case len(calls) > 0:
		w.commands = append(w.commands, Command{Calls: calls})
	}
}

func (w *walker) calls(statement *syntax.Stmt) ([]Call, bool) {
	switch node := statement.Cmd.(type) {
	case *syntax.BinaryCmd:
		left, leftOK := w.calls(node.X)
		right, rightOK := w.calls(node.Y)
		return append(left, right...), leftOK && rightOK
	case *syntax.CallExpr:
		if call := w.call(node); len(call.Words) > 0 {
			w.redirect(&call, statement.Redirs)
			w.readQuoted(call)
			return []Call{call}, true
		}
		return nil, true
	}
	return nil, false
}

// call returns no words for a command that only changes the session.
func (w *walker) call(node *syntax.CallExpr) Call {
	if len(node.Args) == 0 {
		w.assign(node.Assigns)
		return Call{}
	}
	call := Call{Words: w.unwrapped(w.words(node.Args)), Kubeconfig: w.variables[kubeconfig]}
	for _, assignment := range node.Assigns {
		if assignment.Name.Value == kubeconfig && assignment.Value != nil {
			call.Kubeconfig = w.word(assignment.Value).Text
		}
	}
	// These are left of `env NAME=value program`.
	for len(call.Words) > 1 && strings.Contains(call.Words[0].Text, "=") {
		value, sets := strings.CutPrefix(call.Words[0].Text, kubeconfig+"=")
		if sets {
			call.Kubeconfig = value
		}
		call.Words = w.unwrapped(call.Words[1:])
	}
	if len(call.Words) == 0 || call.Program() != "alias" && call.Program() != "unset" {
		return call
	}
	for _, word := range call.Words[1:] {
		if name, value, defines := strings.Cut(word.Text, "="); defines {
			w.aliases[name] = value
		} else if call.Program() == "unset" {
			delete(w.variables, name)
		}
	}
	return Call{}
}

const kubeconfig = "KUBECONFIG"

func (w *walker) redirect(call *Call, redirections []*syntax.Redirect) {
	for _, redirection := range redirections {
		switch redirection.Op {
		case syntax.Hdoc, syntax.DashHdoc:
			w.readHeredoc(call, redirection)
		case syntax.RdrIn:
			call.Reads = w.word(redirection.Word).Text
		case syntax.RdrOut, syntax.AppOut:
			if redirection.N == nil || redirection.N.Value == "1" {
				call.Writes = w.word(redirection.Word).Text
				call.Appends = redirection.Op == syntax.AppOut
			}
		}
	}
}

func (w *walker) assign(assignments []*syntax.Assign) {
	for _, assignment := range assignments {
		if assignment.Name != nil && assignment.Value != nil {
			w.set(assignment.Name.Value, w.word(assignment.Value))
		}
	}
}

func (w *walker) set(name string, value Word) {
	// Even an unknown path tells by its last part which cluster it is for.
	if value.Unknown && name != kubeconfig {
		delete(w.variables, name)
		return
	}
	w.variables[name] = value.Text
}
