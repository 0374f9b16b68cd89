package shell

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/docproof/docproof/gen/internal/diag"
)

// line is a line with no white space around it.
type line struct {
	text string
	// start is where the line's indentation starts, and offset where its text does.
	start, offset int
}

func (l line) end() int    { return l.offset + len(l.text) }
func (l line) indent() int { return l.offset - l.start }

func (l line) from(index int) line {
	return line{text: l.text[index:], start: l.start, offset: l.offset + index}
}

func (l line) isComment() bool {
	return strings.HasPrefix(l.text, "#") && strings.Trim(l.text, "# ") != "..."
}

func splitLines(text string) []line {
	lines := make([]line, 0, strings.Count(text, "\n")+1)
	start := 0
	for whole := range strings.Lines(text) {
		whole = withPlainSpaces(whole)
		trimmed := strings.TrimSpace(whole)
		lines = append(lines, line{text: trimmed, start: start, offset: start + strings.Index(whole, trimmed)})
		start += len(whole)
	}
	return lines
}

// IsOddSpace reports whether a character only looks like a space, or like nothing. Browsers put these in copied text.
func IsOddSpace(r rune) bool {
	return r >= utf8.RuneSelf && (unicode.IsSpace(r) || r == '\u200b' || r == '\ufeff')
}

// withPlainSpaces replaces the odd spaces outside quotes, and keeps all offsets.
func withPlainSpaces(text string) string {
	if !strings.ContainsFunc(text, IsOddSpace) {
		return text
	}
	plain := []byte(text)
	var quote rune
	for at, r := range text {
		switch {
		case r == quote:
			quote = 0
		case quote != 0:
		case r == '"' || r == '\'':
			quote = r
		case IsOddSpace(r):
			copy(plain[at:at+utf8.RuneLen(r)], "   ")
		}
	}
	return string(plain)
}

// reader tells commands from output, a line at a time.
type reader struct {
	session *Session
	text    string
	lines   []line
	next    int
	// styles are those of the block's prompts. If it has any, a line with none is most likely output.
	styles []rune
	// margin is the indentation of the last command, or else of the first line.
	margin int
	// above is the first word of the line above the block's first prompt, if that opens the block.
	above      string
	comments   []string
	transcript Transcript
}

// survey finds the styles of the block's prompts.
func (r *reader) survey() {
	opening := slices.IndexFunc(r.lines, func(l line) bool { return l.text != "" && !l.isComment() })
	if opening >= 0 {
		r.margin = r.lines[opening].indent()
	}
	terminator := ""
	for i, l := range r.lines {
		if terminator != "" || l.text == "" || opening >= 0 && l.indent() > r.margin {
			if strings.TrimLeft(l.text, "> ") == terminator {
				terminator = ""
			}
			continue
		}
		found := r.session.findPrompt(l.text)
		if (found.sure || r.hasRootPrompt(i, found) || opening < 0 && r.session.runsTool(l.text[found.length:])) && !slices.Contains(r.styles, found.style) {
			if len(r.styles) == 0 && i == opening+1 && opening >= 0 && !looksLikeOutput(r.lines[opening].text) {
				r.above = strings.Fields(r.lines[opening].text)[0]
			}
			r.styles = append(r.styles, found.style)
		}
		start := heredocsIn(l.text)
		if start != nil {
			terminator = start[0][3]
		}
	}
}

// maxRootLines bounds the search for what shows # to be a prompt.
const maxRootLines = 10

// hasRootPrompt reports whether a line is a command after #. With no output or heredoc below it, it is a comment.
func (r *reader) hasRootPrompt(i int, found prompt) bool {
	command := r.lines[i].text[found.length:]
	if !r.lines[i].isComment() || found.length == 0 || !r.session.runsKnownProgram(command) {
		return false
	}
	for n := i + 1; n < min(i+maxRootLines, len(r.lines)); n++ {
		below := r.lines[n].text
		switch {
		case n == i+1 && heredocsIn(command) != nil:
			return !r.lines[n].isComment()
		case !r.session.runsTool(command):
			return false
		case below == "" || r.lines[n].isComment() || strings.HasSuffix(r.lines[n-1].text, `\`):
		case strings.HasPrefix(below, "apiVersion:"):
			// A manifest under a comment that says how to apply it is no output.
			return strings.Contains(command, " get ")
		case looksLikeOutput(below):
			return true
		case r.session.runsKnownProgram(below) || r.session.findPrompt(below).sure:
			return false
		case printsValues.MatchString(command) && (!isProgramLine(below) || !strings.Contains(below, " ")):
			return true
		}
	}
	return false
}

// promptAt returns the length of a line's prompt, or 0.
func (r *reader) promptAt(i int) int {
	text := r.lines[i].text
	found := r.session.findPrompt(text)
	rest := text[found.length:]
	switch {
	case found.length == 0 || found.sure:
		return found.length
	case !slices.Contains(r.styles, found.style):
	case !r.lines[i].isComment(), r.hasRootPrompt(i, found), len(r.styles) == 1 && r.session.runsTool(rest):
		return found.length
	}
	return 0
}

// isUpperLine reports whether a line is the first of a prompt that has two.
func (r *reader) isUpperLine(i int) bool {
	text := r.lines[i].text
	if len(r.styles) == 0 || !upperLine.MatchString(text) && strings.Fields(text)[0] != r.above {
		return false
	}
	return i+1 < len(r.lines) && r.promptAt(i+1) > 0 && !r.session.runsKnownProgram(text)
}

// last returns the last command, or nil.
func (r *reader) last() *Command {
	if len(r.transcript.Commands) == 0 {
		return nil
	}
	return &r.transcript.Commands[len(r.transcript.Commands)-1]
}

// output is the span that the next line of output joins.
func (r *reader) output() *diag.Span {
	last := r.last()
	if last != nil {
		return &last.Output
	}
	return &r.transcript.Output
}

func (r *reader) step() {
	i := r.next
	l := r.lines[i]
	r.next++
	if l.text == "" {
		return
	}
	nested := r.output().End > 0 && l.indent() > r.margin
	length := 0
	if !nested || r.last() != nil && !r.mayPrintCommands() && !printsNested.MatchString(r.last().Text) {
		length = r.promptAt(i)
	}
	switch {
	case length > 0:
		r.readEntry(l, length)
	case l.isComment():
		r.readComment(l)
	case r.isUpperLine(i):
	case !nested && r.isCommand(i):
		r.readEntry(l, 0)
	default:
		r.comments = nil
		extend(r.output(), l)
	}
}

func extend(span *diag.Span, l line) {
	if span.End == 0 {
		span.Start = l.start
	}
	span.End = l.end()
}

func (r *reader) readComment(l line) {
	r.comments = append(r.comments, strings.TrimLeft(l.text, "# "))
	last := r.last()
	if last != nil && last.Output.End == 0 && last.Span == r.transcript.Entries[len(r.transcript.Entries)-1].Span {
		extend(&last.Below, l)
	}
}

// mayPrintCommands reports whether the last entry can print any text.
func (r *reader) mayPrintCommands() bool {
	if len(r.transcript.Entries) == 0 {
		return false
	}
	text := r.transcript.Entries[len(r.transcript.Entries)-1].Text
	if r.session.runsTool(text) {
		return printsValues.MatchString(text)
	}
	return !silent.MatchString(text) && !feedsTool.MatchString(text)
}

// isCommand decides on a line with no prompt.
func (r *reader) isCommand(i int) bool {
	text := r.lines[i].text
	output := *r.output()
	switch {
	case len(r.styles) > 0:
		// Authors forget a prompt, but a script or a note that is printed has commands too.
		isPrinted := r.mayPrintCommands() && !keyLine.MatchString(r.text[output.Start:output.End]) && (output.End > 0 || r.lines[i-1].text != "")
		return r.session.runsTool(text) && (!isPrinted || i+1 < len(r.lines) && isToolOutput(r.lines[i+1].text))
	case r.session.runsKnownProgram(text):
		return true
	case output.End > 0 || !isProgramLine(text):
		return false
	}
	// A word alone, just below a command that prints values, is one of them.
	last := r.last()
	return last == nil || strings.Contains(text, " ") || r.lines[i-1].end() != last.Span.End || !r.session.runsTool(last.Text) || !r.mayPrintCommands()
}
