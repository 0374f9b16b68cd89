package match

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
	"unique"

	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/util/jsontree"
)

// IsLiteral reports whether a text is one word with no mask and no placeholder. Two such texts fit only if they are equal.
func IsLiteral(text string) bool {
	return text != "" && !strings.ContainsFunc(text, unicode.IsSpace) && utf8.ValidString(text) && !engine.HasPlaceholder(text)
}

// sketch is enough of a list's item to tell at a glance that most others differ from it, so that few pairs are compared in full.
type sketch struct {
	// values counts its scalars, which is the most that can agree with another item.
	values int
	// literals are the first few that agree only with their equals.
	literals []literal
}

// literal is a value, with its path in the item.
type literal struct{ path, text unique.Handle[string] }

// maxLiterals keeps a glance short. A literal that is left out only costs a full comparison.
const maxLiterals = 32

// sketchOf takes the item at a path.
func (m Matcher) sketchOf(at jsontree.Path, item jsontree.Value) (s sketch) {
	var visit func(path jsontree.Path, value jsontree.Value, isFixed bool)
	visit = func(path jsontree.Path, value jsontree.Value, isFixed bool) {
		switch value := value.(type) {
		case jsontree.Map:
			for _, key := range jsontree.Keys(value) {
				visit(path.Child(key), value[key], isFixed && !isElision(key))
			}
		case jsontree.List:
			for _, child := range value {
				visit(path, child, false) // its items may change places
			}
		case nil:
		default:
			s.values++
			f := field{path: path, actual: value}
			if isFixed && len(s.literals) < maxLiterals && m.isComparedLiterally(f) {
				s.literals = append(s.literals, literal{unique.Make(strings.Join(path[len(at):], "\x00")), unique.Make(jsontree.Text(value))})
			}
		}
	}
	visit(at, item, true)
	return s
}

// isComparedLiterally leaves out each scalar that comparePrinted has another way for.
func (m Matcher) isComparedLiterally(f field) bool {
	return f.key() != "message" && bookkeeping(f) == "" && IsLiteral(jsontree.Text(f.actual)) && !m.isUnknown(f.path)
}

// conflicts counts the values of a stated item that are sure to differ from those of an actual one.
func (s sketch) conflicts(actual sketch) (count int) {
	for _, own := range s.literals {
		if slices.ContainsFunc(actual.literals, func(other literal) bool { return other.path == own.path && other.text != own.text }) {
			count++
		}
	}
	return count
}
