package reference

import (
	"slices"
	"strings"

	"github.com/docproof/docproof/gen/internal/check/reference/prose"
	"github.com/docproof/docproof/gen/internal/engine/catalog"
)

// kindScope knows which kinds each part of a page is about.
type kindScope struct {
	page      *prose.Page
	own       *kindIndex
	ofKarmada bool
	// inCode holds the kinds in each section's code, and onPage all that the page names or shows.
	inCode map[*prose.Section][]*catalog.Kind
	named  map[*prose.Sentence][]*catalog.Kind
	onPage []*catalog.Kind
	// shown holds the kinds in any code.
	shown []*catalog.Kind
	// strangers holds the names of the kinds in code that have no schema here, and strange their documents.
	strangers []string
	strange   []document
}

type document struct {
	text    string
	section *prose.Section
}

func newKindScope(page *prose.Page, own *kindIndex, ofKarmada bool) *kindScope {
	s := &kindScope{page: page, own: own, ofKarmada: ofKarmada, inCode: map[*prose.Section][]*catalog.Kind{}, named: map[*prose.Sentence][]*catalog.Kind{}}
	for _, section := range page.Sections {
		for _, code := range section.Code {
			for text := range strings.SplitSeq(code.Text.String, "\n---") {
				s.readCode(document{text, section})
			}
		}
	}
	s.onPage = appendNew(s.inPassage(page.Title), s.shown...)
	for _, section := range page.Sections {
		for _, passage := range section.Passages {
			s.onPage = appendNew(s.onPage, s.inPassage(passage)...)
		}
	}
	return s
}

// typeLine returns the value of a line that has a key, and the key's column.
func typeLine(line, key string) (value string, column int) {
	bare := strings.TrimLeft(line, ` -"`)
	value, found := strings.CutPrefix(bare, key)
	if !found || !strings.HasPrefix(strings.TrimPrefix(value, `"`), ":") {
		return "", 0
	}
	value, _, _ = strings.Cut(strings.TrimLeft(value, `": `), " ")
	return strings.Trim(value, `"',`), len(line) - len(bare)
}

// readCode goes by lines, since a block that cannot be parsed says as well as any what a page is about.
func (s *kindScope) readCode(code document) {
	if !strings.Contains(code.text, "kind") {
		return
	}
	lines := strings.Split(code.text, "\n")
	for i, line := range lines {
		name, column := typeLine(line, "kind")
		if !isIdentifier(name) {
			continue
		}
		apiVersion := ""
		for _, at := range []int{i - 1, i + 1, i - 2, i + 2} {
			if apiVersion == "" && at >= 0 && at < len(lines) {
				value, beside := typeLine(lines[at], "apiVersion")
				if beside == column {
					apiVersion = value
				}
			}
		}
		kinds := s.ofType(name, apiVersion)
		s.inCode[code.section] = appendNew(s.inCode[code.section], kinds...)
		s.shown = appendNew(s.shown, kinds...)
		if len(kinds) == 0 && (apiVersion != "" || column == 0) {
			s.strangers = appendNew(s.strangers, strings.ToLower(name))
		}
		// Further in, a kind is only referred to.
		if len(kinds) == 0 && column <= len(`  "`) && !strings.Contains(line[:column], "-") {
			s.strange = appendNew(s.strange, code)
		}
	}
}

func groupOf(apiVersion string) string { return apiVersion[:max(strings.Index(apiVersion, "/"), 0)] }

func (s *kindScope) ofType(name, apiVersion string) []*catalog.Kind {
	if apiVersion == "" {
		return s.called(name)
	}
	lower := strings.ToLower(name)
	return slices.DeleteFunc(slices.Concat(s.own.byName[lower], linkedKinds().byName[lower]), func(kind *catalog.Kind) bool {
		// Kubernetes has moved kinds between its own groups, which have no dots.
		return groupOf(kind.APIVersion) != groupOf(apiVersion) && (strings.Contains(apiVersion, ".") || kind.Origin != catalog.Kubernetes)
	})
}

// called returns the kinds that a word may name on this page.
func (s *kindScope) called(word string) []*catalog.Kind {
	lower := strings.ToLower(word)
	own, linked := s.own.byName[lower], linkedKinds().byName[lower]
	if len(own)+len(linked) == 0 {
		return nil
	}
	return slices.DeleteFunc(slices.Concat(own, linked), func(kind *catalog.Kind) bool {
		switch {
		case slices.Contains(s.shown, kind):
			return false
		case slices.Contains(s.strangers, strings.ToLower(kind.Name)):
			return true
		case kind.Origin == catalog.Project || isCompound(kind.Name):
			return false
		case kind.Origin == catalog.Karmada:
			return !s.ofKarmada
		}
		return strings.Contains(kind.APIVersion, "alpha")
	})
}

// ofTerm returns the kinds that a term names, alone or with the next words, as in "Propagation Policy".
func (s *kindScope) ofTerm(term *prose.Term) []*catalog.Kind {
	word, _, _ := strings.Cut(term.Text, "/")
	// The project's name is also that of its operator's kind.
	if strings.EqualFold(word, "karmada") && term.Style != prose.CodeSpan {
		return nil
	}
	kinds := s.called(word)
	if term.Style == prose.CodeSpan || !isUpper(term.Text[0]) {
		return kinds
	}
	for next, count := term.Next(), 0; next != nil && count < 2 && isUpper(next.Text[0]); next, count = next.Next(), count+1 {
		word += next.Text
		kinds = append(kinds, s.called(word)...)
	}
	return kinds
}

func (s *kindScope) inSentence(sentence *prose.Sentence) []*catalog.Kind {
	kinds, done := s.named[sentence]
	if !done {
		for _, term := range sentence.Terms {
			kinds = appendNew(kinds, s.ofTerm(term)...)
		}
		s.named[sentence] = kinds
	}
	return kinds
}

func (s *kindScope) inPassage(passage *prose.Passage) (kinds []*catalog.Kind) {
	for _, sentence := range passage.Sentences {
		kinds = appendNew(kinds, s.inSentence(sentence)...)
	}
	return kinds
}

// near returns the kinds of a sentence, of what it stands under, of the code beside it, and of the title, in that order.
func (s *kindScope) near(sentence *prose.Sentence) []*catalog.Kind {
	kinds := slices.Clone(s.inSentence(sentence))
	for _, above := range sentence.Around() {
		kinds = appendNew(kinds, s.inPassage(above)...)
	}
	kinds = appendNew(kinds, s.inCode[sentence.Section]...)
	return appendNew(kinds, s.inPassage(s.page.Title)...)
}

// isFirm reports whether a kind is near a sentence in more than a word of English, such as "deployment".
func (s *kindScope) isFirm(kind *catalog.Kind, sentence *prose.Sentence) bool {
	terms := slices.Concat(sentence.Terms, s.page.Title.Terms())
	for _, above := range sentence.Around() {
		terms = append(terms, above.Terms()...)
	}
	return slices.Contains(s.inCode[sentence.Section], kind) ||
		slices.ContainsFunc(terms, func(term *prose.Term) bool { return isUpper(term.Text[0]) && slices.Contains(s.ofTerm(term), kind) })
}

// around returns the kinds that are near a sentence, and then the rest of the page's.
func (s *kindScope) around(sentence *prose.Sentence) []*catalog.Kind {
	return appendNew(s.near(sentence), s.onPage...)
}

// all returns every kind that has a schema.
func (s *kindScope) all() []*catalog.Kind { return slices.Concat(s.own.kinds, linkedKinds().kinds) }

// isKnownWord reports whether a word is a kind, a field, a value or a name in Go anywhere.
func (s *kindScope) isKnownWord(word string) bool {
	lower := strings.ToLower(word)
	return catalog.GoNames()[word] || slices.ContainsFunc([]*kindIndex{s.own, linkedKinds()}, func(index *kindIndex) bool {
		return index.words[lower] || index.byName[lower] != nil
	})
}

// strangerHas reports whether the code of a kind with no schema has a word.
func (s *kindScope) strangerHas(word string) bool {
	return slices.ContainsFunc(s.strange, func(code document) bool { return hasWord(code.text, word) })
}

// besideStranger reports whether a sentence may be about a kind with no schema.
func (s *kindScope) besideStranger(sentence *prose.Sentence) bool {
	for _, term := range slices.Concat(sentence.Terms, sentence.Section.Heading.Terms()) {
		if slices.Contains(s.strangers, strings.ToLower(term.Text)) || isCompound(term.Text) && isUpper(term.Text[0]) && !s.isKnownWord(term.Text) {
			return true
		}
	}
	inSection := slices.ContainsFunc(s.strange, func(code document) bool { return code.section == sentence.Section })
	hasTopic := slices.ContainsFunc(s.inPassage(s.page.Title), func(kind *catalog.Kind) bool { return kind.Origin != catalog.Kubernetes && isCompound(kind.Name) })
	return inSection || len(s.strange) > 0 && len(s.inCode[sentence.Section]) == 0 && !hasTopic
}

// hasWord reports whether a text has a word that is no part of a longer name.
func hasWord(text, word string) bool {
	isPart := func(at int) bool {
		return at >= 0 && at < len(text) && (text[at] == '-' && at > 0 && text[at-1] != '-' && text[at-1] != ' ' || isIdentifier("a"+text[at:at+1]))
	}
	for from := 0; ; from++ {
		at := strings.Index(text[from:], word)
		if at < 0 {
			return false
		}
		from += at
		if !isPart(from-1) && !isPart(from+len(word)) {
			return true
		}
	}
}

func codeHas(sections []*prose.Section, word string) bool {
	return slices.ContainsFunc(sections, func(section *prose.Section) bool {
		return slices.ContainsFunc(section.Code, func(code *prose.Code) bool { return !code.IsHTML && hasWord(code.Text.String, word) })
	})
}
