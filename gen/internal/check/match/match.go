// Package match decides whether some YAML is a part of an object. It serves the verb `manifest`, pasted output, and the
// results that prose states.
package match

import (
	"slices"

	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/util/jsontree"
)

// Matcher says how a text is read. With the zero value every stated field must have that value and type, and every list
// the same items in the same order. All paths start at the top of the object.
type Matcher struct {
	// Unknown are the fields that are not judged, each with all below it.
	Unknown []jsontree.Path
	// IsPlaceholder, if set, tells the stated values that may stand for a free one.
	IsPlaceholder func(jsontree.Path) bool

	// Printed is set for the output of a tool, which may be of another release or platform. Its scalars are compared as text, with their
	// placeholders, and the items of its lists are paired by what they hold. The fields below count only then.
	Printed bool
	// Elided is set if the text says that it leaves things out.
	Elided bool
	// Unordered are the lists whose order has no meaning, and Open those that may have more or fewer items.
	Unordered, Open []jsontree.Path
	// Equivalent, if set, tells the messages that say the same in other words.
	Equivalent func(stated, actual string) bool
	// Group is the API group of the object.
	Group string
}

// Result is how a text stands to an object.
type Result struct {
	Mismatches []Mismatch
	// Agreed counts the values that were compared, and are equal. A free value is not among them.
	Agreed int
	// Unjudged are the stated fields that were not compared.
	Unjudged []jsontree.Path
}

// Mismatch is one place where the text is not a part of the object.
type Mismatch struct {
	Kind Kind
	// Path leads to it in the object, and Written in the text. They differ where items have changed places.
	Path, Written jsontree.Path
	// Actual is nil if the object lacks the field.
	Stated, Actual jsontree.Value
}

// Kind tells mismatches apart. All but the first are found only in printed text, and have the path of a list.
type Kind int

// The kinds of mismatch.
const (
	OtherValue Kind = iota
	SurplusItem
	MissingItems
	OtherOrder
)

// Compare matches a stated value with the actual one. Both belong at a path.
func (m Matcher) Compare(at jsontree.Path, stated, actual jsontree.Value) Result {
	return m.compare(field{path: at, written: at, stated: stated, actual: actual})
}

// field is a stated value with its counterpart.
type field struct {
	path, written  jsontree.Path
	stated, actual jsontree.Value
}

func (f field) key() string {
	if len(f.path) == 0 {
		return ""
	}
	return f.path[len(f.path)-1]
}

func (f field) wrong(kind Kind) Result {
	return Result{Mismatches: []Mismatch{{Kind: kind, Path: f.path, Written: f.written, Stated: f.stated, Actual: f.actual}}}
}

func (f field) unjudged() Result { return Result{Unjudged: []jsontree.Path{f.path}} }

func (r *Result) add(other Result) {
	r.Mismatches = append(r.Mismatches, other.Mismatches...)
	r.Unjudged = append(r.Unjudged, other.Unjudged...)
	r.Agreed += other.Agreed
}

func (m Matcher) isUnknown(path jsontree.Path) bool {
	return slices.ContainsFunc(m.Unknown, path.HasPrefix)
}

func (m Matcher) compare(f field) Result {
	switch {
	case m.isUnknown(f.path):
		return f.unjudged()
	case m.Printed:
		return m.comparePrinted(f)
	}
	return m.compareWritten(f)
}

func (m Matcher) compareWritten(f field) (result Result) {
	statedMap, isMap := f.stated.(jsontree.Map)
	actualMap, bothMaps := f.actual.(jsontree.Map)
	statedList, isList := f.stated.(jsontree.List)
	actualList, bothLists := f.actual.(jsontree.List)
	text, _ := f.actual.(string)
	// The server stores every quantity as a string.
	isQuantity := jsontree.IsScalar(f.actual) && (slices.Contains(f.path, "limits") || slices.Contains(f.path, "requests"))
	switch {
	case isMap && bothMaps:
		for _, key := range jsontree.Keys(statedMap) {
			result.add(m.Compare(f.path.Child(key), statedMap[key], actualMap[key]))
		}
	case isList && (bothLists || f.actual == nil) && len(statedList) == len(actualList):
		for i := range statedList {
			result.add(m.Compare(f.path.Index(i), statedList[i], actualList[i]))
		}
	case engine.HasMask(text) && jsontree.IsScalar(f.stated):
		if m.IsPlaceholder == nil || !m.IsPlaceholder(f.path) {
			return f.compareText(withForm(f.path, text))
		}
	case jsontree.Equal(f.stated, f.actual), isQuantity && jsontree.Text(f.stated) == jsontree.Text(f.actual):
		result.Agreed++
	default:
		return f.wrong(OtherValue)
	}
	return result
}

func (f field) compareText(actual string) Result {
	switch stated := jsontree.Text(f.stated); {
	case !engine.Fits(actual, stated):
		return f.wrong(OtherValue)
	case engine.IsJudged(actual, stated):
		return Result{Agreed: 1}
	}
	return Result{}
}

// ShapedLike returns the part of actual that has the shape of stated, and keeps what of stated is true.
func (m Matcher) ShapedLike(at jsontree.Path, stated, actual jsontree.Value) jsontree.Value {
	if len(m.Compare(at, stated, actual).Mismatches) == 0 {
		return stated
	}
	statedMap, isMap := stated.(jsontree.Map)
	actualMap, bothMaps := actual.(jsontree.Map)
	statedList, isList := stated.(jsontree.List)
	actualList, bothLists := actual.(jsontree.List)
	switch {
	case isMap && bothMaps:
		shaped := jsontree.Map{}
		for key, child := range statedMap {
			if actualMap[key] != nil {
				shaped[key] = m.ShapedLike(at.Child(key), child, actualMap[key])
			}
		}
		return shaped
	case isList && bothLists && len(actualList) == len(statedList):
		shaped := jsontree.List{}
		for i, item := range statedList {
			shaped = append(shaped, m.ShapedLike(at.Index(i), item, actualList[i]))
		}
		return shaped
	}
	return actual
}
