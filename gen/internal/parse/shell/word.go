package shell

import (
	"regexp"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

var (
	escaped       = regexp.MustCompile(`\\(.)`)
	escapedQuoted = regexp.MustCompile("\\\\([\"$`\\\\])")
	// Out of quotes, these are for the reader or the shell to fill in.
	unquotedHole = regexp.MustCompile(`\{[\pL_][\pL\d_-]*\}|\{[^{}]*(?:,|\.\.)[^{}]*\}|\.\.\.|…|\b[xX]{3,}\b`)
)

func (w *walker) words(nodes []*syntax.Word) []Word {
	var words []Word
	for _, node := range nodes {
		word := w.word(node)
		if _, bare := node.Parts[0].(*syntax.ParamExp); bare && len(node.Parts) == 1 && !word.Unknown {
			words = append(words, fields(word.Text, word)...)
		} else {
			words = append(words, word)
		}
	}
	return words
}

// fields splits the value of a variable or an alias into words that stand where it does.
func fields(value string, at Word) []Word {
	var words []Word
	for field := range strings.FieldsSeq(value) {
		words = append(words, Word{Text: field, Span: at.Span})
	}
	return words
}

func (w *walker) word(node *syntax.Word) Word {
	span := w.source.span(node)
	span.End = min(span.End, len(w.block))
	span.Start = min(span.Start, span.End)
	written := w.block[span.Start:span.End]
	value, known := w.value(node.Parts, false)
	if !known || placeholder.MatchString(written) {
		return Word{Text: written, Span: span, Unknown: true}
	}
	return Word{Text: value, Span: span}
}

func (w *walker) value(parts []syntax.WordPart, quoted bool) (string, bool) {
	var out strings.Builder
	for _, part := range parts {
		text, known := w.part(part, quoted)
		if out.WriteString(text); !known || out.Len() > maxScriptBytes {
			return "", false
		}
	}
	return out.String(), true
}

func (w *walker) part(part syntax.WordPart, quoted bool) (string, bool) {
	switch node := part.(type) {
	case *syntax.Lit:
		if !strings.Contains(node.Value, `\`) {
			return node.Value, quoted || !unquotedHole.MatchString(node.Value)
		}
		if quoted {
			return escapedQuoted.ReplaceAllString(node.Value, "$1"), true
		}
		return escaped.ReplaceAllString(node.Value, "$1"), !unquotedHole.MatchString(node.Value)
	case *syntax.SglQuoted:
		return node.Value, !node.Dollar
	case *syntax.DblQuoted:
		return w.value(node.Parts, true)
	case *syntax.ParamExp:
		if node.Param != nil && (node.Short || int(node.End().Offset()-node.Pos().Offset()) == len("${}"+node.Param.Value)) {
			value, set := w.variables[node.Param.Value]
			return value, set
		}
	}
	return "", false
}

// wrappers run the rest of their line as it is.
var wrappers = []string{"sudo", "watch", "time", "timeout", "env", "command", "minikube", "microk8s", "k3s"}

// unwrapped drops the wrappers, and replaces an alias. Nearly everyone has k for kubectl, so pages do not say so.
func (w *walker) unwrapped(words []Word) []Word {
	words = withoutWrappers(words)
	if len(words) == 0 {
		return nil
	}
	value, isAlias := w.aliases[words[0].Text]
	switch {
	case isAlias:
		return withoutWrappers(append(fields(value, words[0]), words[1:]...))
	case words[0].Text == "k":
		words[0].Text = "kubectl"
	}
	return words
}

func withoutWrappers(words []Word) []Word {
	for len(words) > 1 && slices.Contains(wrappers, words[0].Text) {
		rest := wrapped(words)
		if rest == nil {
			break
		}
		words = rest
	}
	return words
}

// wrapped returns the command that a wrapper runs, or nil if it does something else or the command takes a shell to read.
func wrapped(words []Word) []Word {
	wrapper := words[0].Text
	rest := words[1:]
	switch wrapper {
	case "minikube", "microk8s", "k3s":
		if rest[0].Text != "kubectl" {
			return nil
		}
		if len(rest) > 1 && rest[1].Text == "--" {
			return slices.Delete(rest, 1, 2)
		}
		return rest
	case "command":
		if rest[0].Text == "-v" {
			return nil
		}
	}
	for len(rest) > 1 && strings.IndexAny(rest[0].Text, "-0123456789") == 0 {
		if rest[0].Text == "-u" && len(rest) > 2 {
			rest = rest[1:]
		}
		rest = rest[1:]
	}
	if wrapper == "watch" && len(rest) == 1 && !rest[0].Unknown && !strings.ContainsAny(rest[0].Text, `|;&'"$<>`) {
		return fields(rest[0].Text, rest[0])
	}
	return rest
}
