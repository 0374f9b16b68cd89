// Package shell reads a block of commands, or a pasted terminal session, as data. It executes nothing.
// All spans are offsets in the block's text.
package shell

import (
	"path"
	"slices"
	"strings"

	"github.com/docproof/docproof/gen/internal/diag"
)

// Transcript is what a block holds.
type Transcript struct {
	// Output is what stands before the first command: the output of a command in an earlier block, or of none.
	Output diag.Span
	// Entries include those that only set a variable or an alias, and so have no Commands.
	Entries  []Entry
	Commands []Command
}

// Entry is what a reader types at one prompt.
type Entry struct {
	// Span runs from the first word to the end of the last heredoc.
	Span diag.Span
	// Text has the continued lines, and not the heredocs, which are among the Inputs.
	Text   string
	Inputs []Input
	// Evident is set if it is Prompted or runs a well-known program. Any other may be a stray line of text.
	Prompted, Evident bool
}

// Line returns the entry as its block has it, on one line and without its heredocs.
func (e Entry) Line(block string) string {
	text := strings.ReplaceAll(block[e.Span.Start:e.Span.End], "\\\n", " ")
	if slices.ContainsFunc(e.Inputs, func(input Input) bool { return input.Heredoc }) {
		text, _, _ = strings.Cut(text, "\n")
	}
	return strings.Join(strings.Fields(text), " ")
}

// Command is one pipeline, and what the block shows it to print.
type Command struct {
	// Entry is shared by the commands of a list or a loop.
	Entry
	// Host is the machine that the prompt names, and Comment is the comment lines just above.
	Host, Comment string
	// Calls are the programs of the pipeline. There are none if Problem is set.
	Calls []Call
	// Problem says why the command cannot be read.
	Problem string
	// Output is empty if none is shown. Of the commands that share a line, the last has it.
	Output diag.Span
	// Below holds the comments between it and its output or the next command, where some authors put what it prints.
	Below diag.Span
}

// Call is one program with its arguments.
type Call struct {
	// Words has variables and aliases replaced, and no wrapper such as sudo.
	Words []Word
	// Kubeconfig is the value of KUBECONFIG for this call.
	Kubeconfig string
	// Heredoc is set when the call reads one, and Input is then its text. Expanded is set if that has had a variable of the page.
	Heredoc, Expanded bool
	Input             string
	// Reads and Writes are the files that its standard input and output are redirected to.
	Reads, Writes string
	Appends       bool
}

// Word is one argument.
type Word struct {
	// Text is the value, or the word as written if that is Unknown.
	Text string
	Span diag.Span
	// Unknown is set when the value turns on a placeholder, another command, or a variable that the page does not set.
	Unknown bool
}

// Program is the name of the program, without its folder.
func (c Call) Program() string { return path.Base(c.Words[0].Text) }

// Arguments returns the text of all words, the program's included.
func (c Call) Arguments() []string {
	texts := make([]string, len(c.Words))
	for i, word := range c.Words {
		texts[i] = word.Text
	}
	return texts
}

// Session is one terminal, in which variables and aliases last from block to block. The zero value is ready to use.
type Session struct {
	variables, aliases map[string]string
}

// Read splits a block, whose lines end in line feeds, into commands and output.
func (s *Session) Read(text string) Transcript {
	r := reader{session: s, text: text, lines: splitLines(text)}
	r.survey()
	for r.next < len(r.lines) {
		r.step()
	}
	return r.transcript
}
