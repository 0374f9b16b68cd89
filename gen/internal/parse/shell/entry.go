package shell

import (
	"strings"

	"github.com/docproof/docproof/gen/internal/diag"
)

// maxParses bounds the lines of a compound command, which is parsed again for each.
const maxParses = 200

// readEntry reads a command from its first line, which has a prompt of some length, to its last.
func (r *reader) readEntry(whole line, promptLength int) {
	first := whole.from(promptLength)
	if first.text == "" || first.text[0] == '#' {
		return
	}
	r.margin = whole.indent()
	var source script
	resume := r.next
	commands, complete := r.extend(&source, first)
	if !complete {
		// An open quote would swallow the rest of the block.
		r.next = resume
		source = script{text: []byte(first.text)}
		commands = []Command{{Problem: "it does not end"}}
	}
	entry := Entry{
		Span: diag.Span{Start: first.offset, End: max(r.lines[r.next-1].end(), first.end())}, Text: string(source.text), Inputs: source.inputs,
		Prompted: promptLength > 0, Evident: promptLength > 0 || r.session.runsKnownProgram(first.text),
	}
	r.transcript.Entries = append(r.transcript.Entries, entry)
	for _, command := range commands {
		command.Entry = entry
		command.Host = hostIn(whole.text[:promptLength])
		command.Comment = strings.Join(r.comments, "\n")
		r.transcript.Commands = append(r.transcript.Commands, command)
	}
	r.comments = nil
}

func (r *reader) extend(source *script, next line) (commands []Command, complete bool) {
	var heredocs [][]string
	lineStart := 0
	for parses := 0; parses < maxParses; next = r.take() {
		// PowerShell and cmd have their own marks for a line that goes on.
		if strings.HasSuffix(next.text, " `") && strings.Count(next.text, "`")%2 == 1 || strings.HasSuffix(next.text, " ^") {
			next.text = next.text[:len(next.text)-1] + `\`
		}
		source.add(next)
		heredocs = append(heredocs, heredocsIn(next.text)...)
		if r.next < len(r.lines) && (strings.HasSuffix(next.text, `\`) || source.isInQuotes(next.text)) {
			continue
		}
		opener := strings.ReplaceAll(string(source.text[lineStart:]), "\n", " ")
		for _, start := range heredocs {
			r.skipHeredoc(source, start, opener)
		}
		heredocs = nil
		lineStart = len(source.text)
		parses++
		commands, complete = r.session.parse(source, r.text)
		if complete || r.next == len(r.lines) {
			return commands, complete
		}
	}
	return nil, false
}

// take returns the next line of a command, without the shell's second prompt. It keeps the line's indentation, which
// parts words.
func (r *reader) take() line {
	l := r.lines[r.next]
	r.next++
	if len(r.styles) > 0 {
		second := secondPrompt.FindString(l.text)
		if second != "" {
			return l.from(len(second))
		}
	}
	kept := max(l.indent()-r.margin, 0)
	return line{text: strings.Repeat(" ", kept) + l.text, start: l.start, offset: l.offset - kept}
}
