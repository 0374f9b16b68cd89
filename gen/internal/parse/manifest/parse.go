package manifest

import (
	"errors"
	"fmt"
	"io"
	"regexp"
	"sort"
	"strings"

	"go.yaml.in/yaml/v3"
	kubeyaml "sigs.k8s.io/yaml"

	"github.com/docproof/docproof/gen/internal/diag"
	"github.com/docproof/docproof/gen/internal/util/jsontree"
)

// parsed is one YAML document. Its values come from the parser that kubectl uses, which reads `on` and
// `NO` as booleans. Its positions come from a parser that keeps them.
type parsed struct {
	masked
	source   lines
	root     *yaml.Node
	value    jsontree.Value
	orphaned []int
	dialect
}

func (p *parsed) isElided() bool { return len(p.elisions) > 0 }

func (p *parsed) isMapping() bool {
	_, ok := p.value.(jsontree.Map)
	return ok
}

func (p *parsed) isObject() bool { return hasType(p.value) }

func hasType(value jsontree.Value) bool {
	return jsontree.At[string](value, "apiVersion") != "" && jsontree.At[string](value, "kind") != ""
}

func parse(source lines, in dialect) (*parsed, *diag.Diagnostic) {
	p := &parsed{source: source, dialect: in}
	if last := source[len(source)-1]; last.offset+len(last.text)-source[0].offset > MaxObjectBytes {
		return p, limitNote(source.first(), ErrTooLarge)
	}
	p.masked = mask(source, in)
	if p.lookalike != nil {
		return p, p.lookalike
	}
	p.orphaned = p.blankOrphaned()
	text := strings.Join(p.lines, "\n") + "\n"

	var err error
	if p.root, err = ParseNode(text); err != nil {
		var repeated *repeatedKeyError
		switch {
		case errors.Is(err, ErrTooDeep) || errors.Is(err, ErrTooLarge):
			return p, limitNote(source.first(), err)
		case errors.As(err, &repeated):
			note := diag.Newf(diag.Syntax, p.span(repeated.key), "%v", err).
				WithHelp("remove one of the two, or if this starts another object, put a line of --- before it")
			return p, &note
		}
		return p, p.syntaxNote(err)
	}
	if p.value, err = decodeAsKubectl(text); err != nil {
		message, _, _ := strings.Cut(problem(err), ", key: ")
		note := diag.Newf(diag.Syntax, source.first(), "kubectl cannot read this YAML: %s", message)
		return p, &note
	}
	return p, nil
}

func decodeAsKubectl(text string) (jsontree.Value, error) {
	encoded, err := kubeyaml.YAMLToJSON([]byte(text))
	if err != nil {
		return nil, err
	}
	return jsontree.Decode(encoded)
}

// ParseValue reads a short text of YAML as kubectl would, within the limits.
func ParseValue(text string) (jsontree.Value, error) {
	if _, err := ParseNode(text); err != nil {
		return nil, err
	}
	return decodeAsKubectl(text)
}

func limitNote(span diag.Span, err error) *diag.Diagnostic {
	note := diag.Newf(diag.Limit, span, "%v", err)
	return &note
}

// ParseNode parses one YAML document to its end, within the limits, and refuses a repeated key. It
// returns nil for an empty document.
func ParseNode(text string) (*yaml.Node, error) {
	root, err := decode(text)
	if err != nil && strings.Contains(err.Error(), "exceeded max depth") {
		return nil, ErrTooDeep
	}
	if root == nil || err != nil {
		return nil, err
	}
	_, err = (&measurer{sizes: map[*yaml.Node]extent{}}).measure(root, 1)
	return root, err
}

func decode(text string) (*yaml.Node, error) {
	decoder := yaml.NewDecoder(strings.NewReader(text))
	var document, next yaml.Node
	if err := decoder.Decode(&document); errors.Is(err, io.EOF) {
		return nil, nil
	} else if err != nil {
		return nil, errors.New(problem(err))
	}
	// The parser stops where the first document ends, which a dedent can bring about.
	if err := decoder.Decode(&next); !errors.Is(err, io.EOF) {
		return nil, errors.New("text follows the end of the document")
	}
	return document.Content[0], nil
}

var problemPrefix = regexp.MustCompile(`^(error converting YAML to JSON: )?(yaml: )?(line \d+: )?`)

// problem is a parser's message without its line, which is that of the enclosing block and not the file's.
func problem(err error) string { return problemPrefix.ReplaceAllString(err.Error(), "") }

var unspacedKey = regexp.MustCompile(`^\s*[A-Za-z]+:[\w"][^:]*$`)

// maxSearchedBytes bounds the documents that are parsed repeatedly to find the line at fault.
const maxSearchedBytes = 256 << 10

// syntaxNote finds the first line at which the document fails in the way that the whole does.
func (p *parsed) syntaxNote(err error) *diag.Diagnostic {
	at := 0
	if len(strings.Join(p.lines, "")) <= maxSearchedBytes {
		at = sort.Search(len(p.lines)-1, func(i int) bool {
			_, partErr := decode(strings.Join(p.lines[:i+1], "\n") + "\n")
			return partErr != nil && partErr.Error() == err.Error()
		})
	}
	l := p.source[at]
	note := diag.Newf(diag.Syntax, l.span(), "the manifest is not YAML: %v", err)
	for _, suspect := range p.source[max(at-1, 0) : at+1] {
		if unspacedKey.MatchString(suspect.text) {
			note.Span, note.Help = suspect.span(), "put a space after the key's colon"
		}
		if advice, found := NameLookalike(suspect.text); found && !suspect.isBlank() {
			name, fix, _ := strings.Cut(advice, ": ")
			note.Span, note.Help = suspect.span(), fix
			note.Message = fmt.Sprintf("the manifest is not YAML: %s (%v)", name, err)
		}
	}
	return &note
}

// span returns where a node starts, and for a scalar on one line, where it ends.
func (p *parsed) span(node *yaml.Node) diag.Span {
	l := p.source[min(max(node.Line, 1), len(p.source))-1]
	start := l.at(node.Column - 1)
	rest, written := l.text[start-l.offset:], unmask(node.Value)
	if node.Style&(yaml.SingleQuotedStyle|yaml.DoubleQuotedStyle) != 0 && rest != "" {
		written = rest[:1] + written + rest[:1]
	}
	if node.Kind != yaml.ScalarNode || !strings.HasPrefix(rest, written) {
		return diag.Span{Start: start, End: start}
	}
	return diag.Span{Start: start, End: start + len(written)}
}
