package shell

import (
	"regexp"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// heredoc is a body that has been left out of a script, at some offset in it.
type heredoc struct {
	at   int
	body string
}

// skipHeredoc leaves a heredoc's body out of the script, which is parsed again for each line.
func (r *reader) skipHeredoc(source *script, terminator string) {
	length := slices.IndexFunc(r.lines[r.next:], func(l line) bool { return strings.TrimLeft(l.text, "> ") == terminator })
	if length < 0 {
		length = len(r.lines) - r.next - 1
	}
	var body strings.Builder
	for _, l := range r.lines[r.next : r.next+max(length, 0)] {
		text := r.text[l.start:l.end()]
		if strings.HasPrefix(r.lines[r.next].text, ">") {
			text = strings.TrimPrefix(strings.TrimPrefix(text, ">"), " ")
		}
		body.WriteString(text + "\n")
	}
	r.next += length + 1
	source.heredocs = append(source.heredocs, heredoc{at: len(source.text), body: body.String()})
	source.text = append(source.text, terminator+"\n"...)
}

var (
	leadingTabs = regexp.MustCompile(`(?m)^\t+`)
	// The groups hold a variable's name.
	expansion = regexp.MustCompile("\\\\[$`\\\\]|\\$([A-Za-z_]\\w*)|\\$\\{([A-Za-z_]\\w*)\\}")
)

// maxInput bounds a heredoc with its variables filled in.
const maxInput = 1 << 20

func (w *walker) readHeredoc(call *Call, redirection *syntax.Redirect) {
	call.Heredoc = true
	at := slices.IndexFunc(w.source.heredocs, func(h heredoc) bool { return h.at > int(redirection.Pos().Offset()) })
	if at < 0 {
		return
	}
	call.Input = w.source.heredocs[at].body
	if redirection.Op == syntax.DashHdoc {
		call.Input = leadingTabs.ReplaceAllString(call.Input, "")
	}
	if terminator := redirection.Word.Lit(); terminator == "" || strings.Contains(terminator, `\`) {
		return // it is quoted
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
