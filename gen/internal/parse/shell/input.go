package shell

import (
	"regexp"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// Input is a text that a command holds: the body of a heredoc, or what echo or printf is given in quotes.
type Input struct {
	Lines   []InputLine
	Heredoc bool
	// Line is the command line that a heredoc belongs to, or what follows the quotes.
	Line string
	// Substituted is set if the shell fills in variables and commands there.
	Substituted bool
	// at is where a heredoc has been left out of its script.
	at int
}

// InputLine is a line as the program gets it, without the shell's second prompt.
type InputLine struct {
	Text   string
	Offset int
}

func (l InputLine) without(prefix string) InputLine {
	rest := strings.TrimPrefix(l.Text, prefix)
	return InputLine{Text: rest, Offset: l.Offset + len(l.Text) - len(rest)}
}

func (l InputLine) indent() string { return l.Text[:len(l.Text)-len(strings.TrimLeft(l.Text, " "))] }

func (in Input) String() string {
	var text strings.Builder
	for _, l := range in.Lines {
		text.WriteString(l.Text + "\n")
	}
	return text.String()
}

// The groups of heredocStart hold the dash that strips tabs, the quote and the terminator.
var heredocStart = regexp.MustCompile(`(?:^|[^<])<<(-?)\s*(['"\\]?)([A-Za-z_][\w-]*)`)

func heredocsIn(line string) [][]string {
	if !strings.Contains(line, "<<") {
		return nil
	}
	return heredocStart.FindAllStringSubmatch(line, -1)
}

// skipHeredoc leaves a heredoc's body out of the script, which is parsed again for each line.
func (r *reader) skipHeredoc(source *script, start []string, opener string) {
	terminator := start[3]
	body := Input{Heredoc: true, Line: opener, Substituted: start[2] == "", at: len(source.text)}
	prompted := r.next < len(r.lines) && strings.HasPrefix(r.lines[r.next].text, ">")
	closers := ""
	for r.next < len(r.lines) {
		l := r.takeInput(prompted)
		if start[1] == "-" {
			l = l.without(l.Text[:len(l.Text)-len(strings.TrimLeft(l.Text, "\t"))])
		}
		// One that is indented further belongs to a script in the text.
		rest, ends := strings.CutPrefix(strings.TrimSpace(l.Text), terminator)
		if ends && strings.Trim(rest, `)"' `) == "" && (len(body.Lines) == 0 || len(l.indent()) <= len(body.Lines[0].indent()) || !r.hasLine(terminator)) {
			closers = rest
			break
		}
		if body.Substituted {
			l.Text = r.continued(l.Text, prompted)
		}
		body.Lines = append(body.Lines, l)
	}
	source.inputs = append(source.inputs, body)
	source.text = append(source.text, terminator+"\n"+closers...)
}

// hasLine reports whether a text is one of the lines that are still to be read.
func (r *reader) hasLine(text string) bool {
	return slices.ContainsFunc(r.lines[r.next:], func(l line) bool { return strings.TrimLeft(l.text, "> ") == text })
}

func (r *reader) takeInput(prompted bool) InputLine {
	next := r.lines[r.next]
	r.next++
	whole, _, _ := strings.Cut(r.text[next.start:], "\n")
	l := InputLine{Text: whole, Offset: next.start}
	if prompted {
		return l.without(l.indent()).without(">").without(" ")
	}
	return l
}

// continued joins a heredoc's line with those that follow an escaped line feed.
func (r *reader) continued(text string, prompted bool) string {
	var before strings.Builder
	for escapesLineFeed(text) && r.next < len(r.lines) {
		before.WriteString(strings.TrimSuffix(text, `\`))
		text = r.takeInput(prompted).Text
	}
	return before.String() + text
}

func escapesLineFeed(text string) bool { return (len(text)-len(strings.TrimRight(text, `\`)))%2 == 1 }

// readQuoted adds the text that echo or printf is given. One with escaped quotes is left alone, since only a shell knows its value.
func (w *walker) readQuoted(call Call) {
	span := call.Words[len(call.Words)-1].Span
	written := w.block[span.Start:span.End]
	if program := call.Program(); program != "echo" && program != "printf" || len(written) < 2 || !strings.ContainsAny(written[:1], `'"`) {
		return
	}
	inside, after, _ := strings.Cut(written[1:], written[:1])
	if after != "" || strings.Contains(inside[strings.LastIndexByte(inside, '\n')+1:], `\`) {
		return
	}
	quoted := Input{Substituted: written[0] == '"'}
	quoted.Line, _, _ = strings.Cut(w.block[span.End:], "\n")
	offset := span.Start + 1
	for text := range strings.SplitSeq(inside, "\n") {
		quoted.Lines = append(quoted.Lines, InputLine{Text: text, Offset: offset})
		offset += len(text) + 1
	}
	// The body of a loop is visited many times.
	if !slices.ContainsFunc(w.source.inputs, func(other Input) bool { return slices.Equal(other.Lines, quoted.Lines) }) {
		w.source.inputs = append(w.source.inputs, quoted)
	}
}

// The groups of expansion hold a variable's name.
var expansion = regexp.MustCompile("\\\\[$`\\\\]|\\$([A-Za-z_]\\w*)|\\$\\{([A-Za-z_]\\w*)\\}")

// maxInput bounds a heredoc with its variables filled in.
const maxInput = 1 << 20

func (w *walker) readHeredoc(call *Call, redirection *syntax.Redirect) {
	call.Heredoc = true
	at := slices.IndexFunc(w.source.inputs, func(in Input) bool { return in.at > int(redirection.Pos().Offset()) })
	if at < 0 {
		return
	}
	call.Input = w.source.inputs[at].String()
	if !w.source.inputs[at].Substituted {
		return
	}
	room := maxInput
	call.Input = expansion.ReplaceAllStringFunc(call.Input, func(written string) string {
		if written[0] == '\\' {
			return written[1:]
		}
		value, set := w.variables[strings.Trim(written, "${}")]
		room -= len(value)
		if !set || room < 0 || written == "$HOME" || written == "${HOME}" {
			return written
		}
		call.Expanded = true
		return value
	})
}
