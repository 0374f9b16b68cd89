package override

import (
	"fmt"
	"slices"
	"strings"

	"sigs.k8s.io/yaml"

	"github.com/docproof/docproof/gen/internal/check/match"
	"github.com/docproof/docproof/gen/internal/diag"
	"github.com/docproof/docproof/gen/internal/util/jsontree"
)

// comparison is how a piece stands to one place in one manifest.
type comparison struct {
	match.Result
	differences []diag.Diagnostic
	// actual is the part of the manifest that has the piece's shape.
	actual jsontree.Value
}

// compare tries each place that a piece may show. Text is that of its block.
func compare(stated piece, text string, got received) (all []comparison) {
	places := []jsontree.Path{nil}
	if len(stated.root) > 0 {
		places = got.placesOf(stated.value())
	}
	for _, place := range places {
		all = append(all, placed{piece: stated, text: text, got: got, place: place}.compare())
	}
	return all
}

// placesOf finds the parts of the manifest that a fragment may show, by its keys and the shapes of their values.
func (r received) placesOf(fragment jsontree.Value) []jsontree.Path {
	places := match.Places(fragment, r.after, false)
	if len(places) == 0 {
		places = match.Places(fragment, r.before, false)
	}
	places = slices.DeleteFunc(places, func(place jsontree.Path) bool { return !r.mayShow(fragment, place) })
	// A fragment is there to show what has changed.
	if slices.ContainsFunc(places, r.changes) {
		return slices.DeleteFunc(places, func(place jsontree.Path) bool { return !r.changes(place) })
	}
	return places
}

// mayShow tells a part of the manifest from another tool's settings that share a key with it. The part has only keys
// of the manifest, or one that the override changes, and no mapping where that has a list or a scalar.
func (r received) mayShow(fragment jsontree.Value, place jsontree.Path) bool {
	fields, _ := fragment.(jsontree.Map)
	var hasOtherKey, hasChange bool
	for key, stated := range fields {
		actual := jsontree.LookUp(r.after, place.Child(key))
		_, statedIsMap := stated.(jsontree.Map)
		_, actualIsMap := actual.(jsontree.Map)
		if actual != nil && statedIsMap != actualIsMap {
			return false
		}
		hasOtherKey = hasOtherKey || actual == nil
		hasChange = hasChange || r.changes(place.Child(key))
	}
	return hasChange || !hasOtherKey
}

// placed is a piece at a place in a manifest.
type placed struct {
	piece
	text  string
	got   received
	place jsontree.Path
}

// inPiece turns a path in the manifest into one in the piece's document.
func (p placed) inPiece(path jsontree.Path) jsontree.Path {
	return p.root.Child(path[len(p.place):]...)
}

func (p placed) compare() comparison {
	matcher := p.matcher()
	actual := jsontree.LookUp(p.withStatedLayout(), p.place)
	c := comparison{Result: matcher.Compare(p.place, p.value(), actual), actual: matcher.ShapedLike(p.place, p.value(), actual)}
	for _, wrong := range c.Mismatches {
		c.differences = append(c.differences, p.describe(wrong))
	}
	return c
}

// walk visits the stated value and all that is in it, by their paths in the manifest.
func (p placed) walk(visit func(jsontree.Path, jsontree.Value)) {
	jsontree.Walk(p.Tree, func(path jsontree.Path, value jsontree.Value) {
		inManifest := p.place.Child(path[min(len(p.root), len(path)):]...)
		if len(inManifest) > 0 && path.HasPrefix(p.root) {
			visit(inManifest, value)
		}
	})
}

// matcher decides what is judged. Lists are compared whole, unless the piece or the object shows only some items.
func (p placed) matcher() match.Matcher {
	m := match.Matcher{Group: p.got.object.Group()}
	p.walk(func(path jsontree.Path, value jsontree.Value) {
		items, isList := value.(jsontree.List)
		fields, isMap := value.(jsontree.Map)
		settlesKey := func(key string) bool { return p.got.settles(path.Child(key)) }
		switch {
		case slices.ContainsFunc(m.Unknown, path.HasPrefix):
		case isMap && jsontree.LookUp(p.got.after, path) != nil:
		case isMap && slices.Contains(wholeMaps, path[len(path)-1]) && !slices.ContainsFunc(jsontree.Keys(fields), settlesKey):
			m.Unknown = append(m.Unknown, path)
		case !isMap && !isList && p.IsUnknown(p.inPiece(path)), !p.got.settles(path):
			m.Unknown = append(m.Unknown, path)
		case isList && p.got.mayLackItems(path) && len(items) > len(jsontree.At[jsontree.List](p.got.after, path...)):
			m.Unknown = append(m.Unknown, path)
		case isList && p.showsSomeItems(path, items):
			m.Printed = true
			m.Elided = true
		}
	})
	return m
}

// showsSomeItems reports whether a list is shorter than the manifest's, and says so or is not what the override makes longer.
func (p placed) showsSomeItems(path jsontree.Path, items jsontree.List) bool {
	before := jsontree.At[jsontree.List](p.got.before, path...)
	after := jsontree.At[jsontree.List](p.got.after, path...)
	return len(items) < len(after) && (p.ElidesIn(p.inPiece(path)) || len(before) == len(after))
}

// withStatedLayout returns the manifest with the page's text in each string that holds the same YAML or JSON. Karmada
// sorts the keys of such a text and drops its comments, which a page need not show.
func (p placed) withStatedLayout() jsontree.Map {
	after := jsontree.Clone(p.got.after)
	p.walk(func(path jsontree.Path, value jsontree.Value) {
		stated, actual, isData := p.dataIn(value, jsontree.LookUp(after, path))
		if isData && jsontree.Equal(stated, actual) {
			jsontree.Set(after, value, path...)
		}
	})
	return after
}

// dataIn reads two strings as the YAML or JSON that a fieldOverrider works on.
func (p placed) dataIn(stated, actual jsontree.Value) (statedData, actualData jsontree.Value, isData bool) {
	decode := func(value jsontree.Value) jsontree.Value {
		text, _ := value.(string)
		encoded, _ := yaml.YAMLToJSON([]byte(text)) // what is no YAML gives no data
		data, _ := jsontree.Decode(encoded)
		return data
	}
	if !p.got.isReformatted {
		return nil, nil, false
	}
	statedData = decode(stated)
	actualData = decode(actual)
	return statedData, actualData, !jsontree.IsLeaf(statedData) && !jsontree.IsLeaf(actualData)
}

func (p placed) describe(wrong match.Mismatch) diag.Diagnostic {
	found := diag.Diagnostic{Rule: diag.StaleOutput, Span: p.Locate(p.inPiece(wrong.Written)), About: p.got.object.String(), Detail: wrong.Path.String()}
	found.Fix, found.Help = p.fix(wrong)
	where := ""
	stated, actual, isData := p.dataIn(wrong.Stated, wrong.Actual)
	if isData && !jsontree.Equal(stated, actual) {
		change := jsontree.Diff(actual, stated)[0]
		where = "in " + wrong.Path.String() + ", "
		wrong = match.Mismatch{Path: change.Path, Stated: change.After, Actual: change.Before}
		found.Span = p.keyInText(found.Span, change.Path)
	}
	found.Message = "after the override, " + where + wrong.String()
	if p.got.cluster != "" {
		found.Message = fmt.Sprintf("after the override for %s, %s%s", p.got.cluster, where, wrong)
	}
	if jsontree.IsScalar(wrong.Stated) && jsontree.IsScalar(wrong.Actual) {
		found.Stated = string(jsontree.Encode(wrong.Stated))
		found.Actual = string(jsontree.Encode(wrong.Actual))
	}
	return found
}

// keyInText follows a path's keys through the text of the string whose own key is at a span, as far as it has them.
func (p placed) keyInText(at diag.Span, path jsontree.Path) diag.Span {
	for _, key := range path {
		offset := strings.Index(p.text[at.End:], key)
		if offset >= 0 && strings.Trim(key, "0123456789") != "" {
			at = diag.Span{Start: at.End + offset, End: at.End + offset + len(key)}
		}
	}
	return at
}
