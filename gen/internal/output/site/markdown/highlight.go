package markdown

import (
	"strings"
	"sync"

	"github.com/alecthomas/chroma/v2"
	"github.com/alecthomas/chroma/v2/lexers"
	"golang.org/x/net/html"
)

// Lexers backtrack, so their time can grow much faster than their input. Code past these sizes stays plain.
const (
	maxHighlightedPage  = 128 << 10
	maxHighlightedBlock = 32 << 10
	maxHighlightedLine  = 2 << 10
)

// Highlighter colours code, once for each distinct block. The zero value is ready, and safe for concurrent use.
type Highlighter struct {
	lexers sync.Map // language to chroma.Lexer
	blocks sync.Map // snippet to []string
}

type snippet struct{ language, code string }

// lines returns code as HTML, a string a line.
func (h *Highlighter) lines(language, code string) []string {
	key := snippet{language, code}
	if known, ok := h.blocks.Load(key); ok {
		return known.([]string)
	}
	var coloured strings.Builder
	for _, token := range h.tokens(language, code) {
		class := classOf(token.Type)
		for line := range strings.Lines(token.Value) {
			text := strings.TrimSuffix(line, "\n")
			if class == "" || strings.TrimSpace(text) == "" {
				coloured.WriteString(html.EscapeString(line))
			} else {
				coloured.WriteString(`<span class="` + class + `">` + html.EscapeString(text) + "</span>" + line[len(text):])
			}
		}
	}
	lines := strings.Split(strings.TrimSuffix(coloured.String(), "\n"), "\n")
	h.blocks.Store(key, lines)
	return lines
}

func (h *Highlighter) tokens(language, code string) []chroma.Token {
	plain := []chroma.Token{{Type: chroma.Text, Value: code}}
	if language == "" || len(code) > maxHighlightedBlock {
		return plain
	}
	for line := range strings.Lines(code) {
		if len(line) > maxHighlightedLine {
			return plain
		}
	}
	known, ok := h.lexers.Load(language)
	if !ok {
		if language == "yaml" || language == "yml" {
			known = newYAMLLexer()
		} else {
			known = lexers.Get(language)
		}
		h.lexers.Store(language, known)
	}
	lexer, ok := known.(chroma.Lexer)
	if !ok {
		return plain
	}
	tokens, err := chroma.Tokenise(chroma.Coalesce(lexer), &chroma.TokeniseOptions{State: "root"}, code)
	// The reader must see the very text that was checked, whatever a lexer makes of it.
	if err != nil || chroma.Stringify(tokens...) != code {
		return plain
	}
	return tokens
}

// classOf folds the lexers' many token types into the few that the theme colours.
func classOf(token chroma.TokenType) string {
	switch {
	case token.InCategory(chroma.Comment), token == chroma.GenericPrompt:
		return "c"
	case token == chroma.NameTag, token == chroma.NameAttribute, token == chroma.NameFunction, token == chroma.NameBuiltin:
		return "t"
	case token.InSubCategory(chroma.LiteralNumber), token == chroma.KeywordConstant, token == chroma.NameVariable:
		return "n"
	case token.InCategory(chroma.Keyword), token == chroma.GenericDeleted:
		return "k"
	case token.InSubCategory(chroma.LiteralString), token == chroma.GenericInserted:
		return "s"
	}
	return ""
}
