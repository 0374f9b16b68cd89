package manifest

import (
	"cmp"
	"encoding/json"
	"regexp"
	"strings"
	"unicode/utf8"

	"github.com/docproof/docproof/gen/internal/diag"
)

// masked is a document prepared for a YAML parser: elisions are blanked, and placeholders are escaped.
// Every character keeps its line and column.
type masked struct {
	lines    []string
	elisions []elision
	// templated is set when a line holds nothing but a template action.
	templated bool
	// braces is the first template action that stands where YAML takes its braces for a mapping.
	braces diag.Span
	// lookalike is the first character that only looks like the one that YAML needs.
	lookalike *diag.Diagnostic
}

// privateUse is added to the punctuation of a placeholder. In that plane of Unicode it means nothing to YAML.
const privateUse = 0xF0000

func maskText(text string) string {
	return strings.Map(func(r rune) rune {
		if strings.ContainsRune("{}[],:#\"'`@", r) {
			return r + privateUse
		}
		return r
	}, text)
}

// padding keeps the place of a character that something else has consumed before YAML is read.
const padding = privateUse

func unmask(text string) string {
	return strings.Map(func(r rune) rune {
		if r == padding {
			return -1
		}
		if r >= privateUse && r < privateUse+utf8.RuneSelf {
			return r - privateUse
		}
		return r
	}, text)
}

func blank(text string) string { return strings.Repeat(" ", utf8.RuneCountInString(text)) }

func startsWithDots(text string) bool {
	return strings.HasPrefix(text, "...") || strings.HasPrefix(text, "…")
}

var (
	elidedLine    = regexp.MustCompile(`^(?:-\s+)?(?:[(<\[]?(?:\.{3,}|…+)[^:]*|\. \. \.)$`)
	elidedValue   = regexp.MustCompile(`^(\.{3,}|…+|\[ *(?:\.{3,}|…+) *\])\s*(?:$|#|,|[\]}])`)
	elidedComment = regexp.MustCompile(`^(?:#+|//)\s*[(<\[]?(?:\.\.\.|…)`)
	// elidingComment is a line such as "# other fields..." or "# rest omitted".
	elidingComment = regexp.MustCompile(`(?i)^#.*(?:\.{3}|…|\b(?:omitted|snip|snipped|truncated|for brevity)|省略\p{Han}*)[\s.)>\]#]*$`)
	// includeLine is MkDocs' include. Those of other generators are template actions.
	includeLine      = regexp.MustCompile(`^-+8<-+(?:\s|$)`)
	quotedChoice     = regexp.MustCompile(`^["'][\w./-]+["'](?: *\| *["'][\w./-]+["'])+`)
	templateLine     = regexp.MustCompile(`^(?:\{\{.*\}\}|\{%.*%\})$`)
	loneVariable     = regexp.MustCompile(`^(?:<[^<>]+>|\$\{[^{}]+\}|\$[A-Za-z_]\w*|\$\(.*\)|@\w+@)$`)
	unquotedVariable = regexp.MustCompile(`^(?:\{\{.*?\}\}|\$\{[^{}]*\}|\$\((?:[^()]|\([^()]*\))*\)|\{[\pL_][\pL\d_ .-]*\}|<[^\s<>=][^<>]*>|\x60[^\x60]*\x60|` + markedPattern + `|` + choicePattern + `)`)
	// quotedAction is a template action with strings of its own, which do not end the scalar around it.
	quotedAction = regexp.MustCompile(`^\{\{[^{}"\\]* "[^{}"\\]*"(?:[^{}"\\]|"[^{}"\\]*")*\}\}`)
	scalarHeader = regexp.MustCompile(`^[|>][-+\d]{0,2}\s*(?:#.*)?$`)
)

// maxVariable bounds the search for a placeholder's end, so that a line of openers is not quadratic.
const maxVariable = 200

// masker knows just enough YAML to tell structure from the inside of a scalar.
type masker struct {
	masked
	// quote is the quotation mark that is open, if any.
	quote byte
	flow  int
	// scalarParent is the column of the key or dash whose block scalar is being passed over, or -1.
	scalarParent int
	dialect
}

// dialect is what the place of a document adds to YAML.
type dialect struct {
	// expanded is set when a shell substitutes commands in the text.
	expanded bool
	// inPage is set for an example in a page, whose comments may say that parts are left out.
	inPage bool
}

func mask(source lines, in dialect) masked {
	m := masker{scalarParent: -1, dialect: in}
	opening, _ := source.opening()
	for _, l := range source {
		l.text = unescape(l.text, in.expanded, strings.HasPrefix(opening.text, "{"))
		m.lines = append(m.lines, m.line(l))
	}
	return m.masked
}

var (
	shellEscape = regexp.MustCompile("\\\\+[$`]?")
	// jsonEscape matches those that YAML lacks, and an escaped backslash so as to pass over it.
	jsonEscape = regexp.MustCompile(`\\\\|\\/|(?i)\\ud[89ab]\w\w\\ud[c-f]\w\w`)
)

// unescape does what a shell does to a heredoc, and what kubectl's JSON parser does beyond YAML's.
func unescape(text string, expanded, isJSON bool) string {
	if expanded {
		text = shellEscape.ReplaceAllStringFunc(text, func(escape string) string {
			after := strings.TrimLeft(escape, `\`)
			written := len(escape) - len(after)
			kept := written / 2
			if after == "" {
				kept += written % 2 // before any other character a backslash is no escape
			}
			return strings.Repeat(string(rune(padding)), written-kept) + strings.Repeat(`\`, kept) + after
		})
	}
	if !isJSON {
		return text
	}
	return jsonEscape.ReplaceAllStringFunc(text, func(escape string) string {
		var character string
		if escape == `\\` || json.Unmarshal([]byte(`"`+escape+`"`), &character) != nil {
			return escape
		}
		return character + strings.Repeat(string(rune(padding)), len(escape)-1)
	})
}

func (m *masker) elide(index int) {
	m.elisions = append(m.elisions, elision{line: len(m.lines) + 1, column: index + 1})
}

func (m *masker) line(l line) string {
	content := l.content()
	if m.scalarParent >= 0 && (content == "" || l.indent() > m.scalarParent) {
		return l.text
	}
	m.scalarParent = -1
	switch {
	case m.quote != 0:
	case elidedComment.MatchString(content), m.inPage && l.isBlank() && elidingComment.MatchString(content),
		m.flow == 0 && (isElidedLine(content) || loneVariable.MatchString(content) || includeLine.MatchString(content)):
		m.elide(keyColumn(l.text))
		return ""
	case l.isBlank():
		return ""
	case templateLine.MatchString(content):
		m.templated, m.braces = true, cmp.Or(m.braces, l.span())
		m.elide(l.indent())
		return ""
	case strings.HasPrefix(content, "{{") && !strings.Contains(content, "}}"):
		m.templated = true
	}
	return m.scan(l)
}

func isElidedLine(content string) bool {
	content, _, _ = strings.Cut(content, " #")
	return elidedLine.MatchString(content) && !strings.Contains(content, ",")
}

func (m *masker) scan(l line) string {
	var (
		out  strings.Builder
		text = l.text
		// atStart is set where a key or a value may begin.
		atStart = m.quote == 0
		// token is the column where the latest one began, and parent that of the latest key or dash.
		token, parent = 0, max(l.indent()-1, 0)
	)
	for i := 0; i < len(text); {
		rest, taken := text[i:], 1
		c := rest[0]
		beforeSpace := len(rest) == 1 || rest[1] == ' ' || rest[1] == '\t'
		afterSpace := i == 0 || text[i-1] == ' ' || text[i-1] == '\t'
		switch {
		case m.quote == '"' && c == '\\' || m.quote == '\'' && strings.HasPrefix(rest, "''"):
			taken = min(2, len(rest))
		case m.quote == '"' && c == '{' && quotedAction.MatchString(rest[:min(len(rest), maxVariable)]):
			action := quotedAction.FindString(rest)
			out.WriteString("{{" + maskText(action[2:]))
			i += len(action)
			continue
		case m.quote != 0 && m.expanded && strings.HasPrefix(rest, "$(") && unquotedVariable.MatchString(rest[:min(len(rest), maxVariable)]):
			command := unquotedVariable.FindString(rest)
			out.WriteString(maskText(command))
			i += len(command)
			continue
		case m.quote != 0:
			if c == m.quote {
				m.quote = 0
			}
		case c == ' ' || c == '\t':
		case afterSpace && (c == '#' || m.flow > 0 && strings.HasPrefix(rest, "//")):
			if elidedComment.MatchString(rest) {
				m.elide(i)
			}
			return out.String()
		case atStart && (c == '[' || startsWithDots(rest)) && elidedValue.MatchString(rest):
			m.elide(i)
			after := strings.TrimLeft(rest[len(elidedValue.FindStringSubmatch(rest)[1]):], " ")
			if !strings.HasSuffix(strings.TrimRight(text[:i], " "), ":") {
				after = strings.TrimPrefix(after, ",") // a whole item goes with its comma
			}
			gone := rest[:len(rest)-len(after)]
			out.WriteString(blank(gone))
			i += len(gone)
			continue
		case (c == '{' || c == '$' || c == '<' || c == '[' || c == '@' || c == '`' && m.expanded) && unquotedVariable.MatchString(rest[:min(len(rest), maxVariable)]):
			variable := unquotedVariable.FindString(rest[:min(len(rest), maxVariable)])
			if strings.HasPrefix(variable, "{{") && (atStart || m.flow > 0) {
				m.braces = cmp.Or(m.braces, diag.Span{Start: l.offset + i, End: l.offset + i + len(variable)})
			}
			if atStart {
				token, atStart = i, false
			}
			out.WriteString(maskText(variable))
			i += len(variable)
			continue
		case atStart && (c == '"' || c == '\'') && strings.Contains(rest, "|") && quotedChoice.MatchString(rest):
			choice := quotedChoice.FindString(rest)
			out.WriteString(maskText(choice))
			token, atStart, i = i, false, i+len(choice)
			continue
		case atStart && (c == '"' || c == '\''):
			m.quote, token, atStart = c, i, false
		case atStart && m.flow == 0 && (c == '|' || c == '>') && scalarHeader.MatchString(rest):
			m.scalarParent, taken = parent, len(rest)
		case atStart && (c == '&' || c == '!'):
			taken = strings.IndexAny(rest+" ", " \t")
		case atStart && c == '-' && beforeSpace:
			parent = i
		case c == ':' && (beforeSpace || m.flow > 0 && i > 0 && text[i-1] == '"'):
			parent, atStart = token, true
		case (c == '[' || c == '{') && (atStart || m.flow > 0):
			m.flow, atStart = m.flow+1, true
		case (c == ']' || c == '}') && m.flow > 0:
			m.flow, atStart = m.flow-1, false
		case c == ',' && m.flow > 0:
			atStart = true
		default:
			if m.lookalike == nil {
				m.lookalike = lookalikeAt(l, i, atStart)
			}
			if atStart {
				token, atStart = i, false
			}
		}
		out.WriteString(rest[:taken])
		i += taken
	}
	return out.String()
}
