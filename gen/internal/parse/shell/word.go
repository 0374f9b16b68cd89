package shell

import (
	"regexp"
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

// unwrapped replaces an alias, and drops sudo and watch, which run the rest as it is.
func (w *walker) unwrapped(words []Word) []Word {
	if len(words) == 0 {
		return nil
	}
	if value, isAlias := w.aliases[words[0].Text]; isAlias {
		words = append(fields(value, words[0]), words[1:]...)
	}
	for len(words) > 1 && (words[0].Text == "sudo" || words[0].Text == "watch") {
		words = words[1:]
		for len(words) > 1 && strings.IndexAny(words[0].Text, "-0123456789") == 0 {
			words = words[1:]
		}
	}
	return words
}
