package match

import (
	"slices"
	"strings"

	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/util/jsontree"
)

func (m Matcher) comparePrinted(f field) Result {
	statedMap, isMap := f.stated.(jsontree.Map)
	actualMap, bothMaps := f.actual.(jsontree.Map)
	_, isList := f.stated.(jsontree.List)
	_, bothLists := f.actual.(jsontree.List)
	switch mask := bookkeeping(f); {
	case f.stated == nil && (f.actual == nil || m.Elided || mask != ""):
		return Result{}
	case mask != "" && jsontree.IsScalar(f.stated):
		f.actual = mask
		return f.compareText(mask)
	case isMap && len(statedMap) == 0 && bothMaps:
		return m.compareEmpty(f, actualMap)
	case isMap && (bothMaps || f.actual == nil):
		return m.compareFields(f, statedMap, actualMap)
	case isList && (bothLists || f.actual == nil):
		return m.compareItems(f)
	case !jsontree.IsScalar(f.stated) || f.actual == nil:
		return f.wrong(OtherValue)
	case f.key() == "message" && m.Equivalent != nil && m.Equivalent(jsontree.Text(f.stated), jsontree.Text(f.actual)):
		return Result{Agreed: 1}
	}
	return f.compareText(jsontree.Text(f.actual))
}

// compareEmpty is for {}, which a tool prints only for a mapping that has nothing in it.
func (m Matcher) compareEmpty(f field, actual jsontree.Map) Result {
	for key, value := range actual {
		if !m.Elided && !isZero(value) && !m.isUnknown(f.path.Child(key)) {
			return f.wrong(OtherValue)
		}
	}
	return Result{}
}

func (m Matcher) compareFields(f field, stated, actual jsontree.Map) (result Result) {
	unshown := slices.DeleteFunc(jsontree.Keys(actual), func(key string) bool {
		_, isShown := stated[key]
		return isShown
	})
	for _, key := range jsontree.Keys(stated) {
		if isElision(key) {
			continue
		}
		own := key
		_, isThere := actual[key]
		at := -1
		if !isThere && engine.HasPlaceholder(key) {
			at = slices.IndexFunc(unshown, func(other string) bool { return engine.Fits(other, key) })
		}
		if at >= 0 {
			own, isThere = unshown[at], true
			unshown = slices.Delete(unshown, at, at+1)
		}
		child := field{path: f.path.Child(own), written: f.written.Child(key), stated: stated[key], actual: actual[own]}
		if isThere || m.isUnknown(child.path) || bookkeeping(child) != "" {
			result.add(m.compare(child))
		} else {
			result.add(m.compareAbsent(child, unshown))
		}
	}
	return result
}

// compareAbsent is for a field that the object lacks. Unshown are the keys beside it that the text lacks.
func (m Matcher) compareAbsent(f field, unshown []string) Result {
	_, isMap := f.stated.(jsontree.Map)
	_, isList := f.stated.(jsontree.List)
	switch {
	case m.isAddedElsewhere(f.path):
		return f.unjudged()
	case isEntry(f.path), IsMisspelt(f.key(), unshown):
		return f.wrong(OtherValue)
	case isZero(f.stated):
		// A server leaves out most empty fields, and which ones has changed. Nothing here tells whether the kind has this one.
		return f.unjudged()
	case isMap || isList:
		return m.compare(f)
	}
	return f.wrong(OtherValue)
}

// isEntry reports whether a path is that of a key which users choose, and which a server keeps even if its value is empty.
func isEntry(path jsontree.Path) bool {
	return len(path) > 1 && slices.Contains([]string{"labels", "annotations", "matchLabels", "nodeSelector", "data"}, path[len(path)-2])
}

func isZero(value jsontree.Value) bool {
	return jsontree.IsLeaf(value) && slices.Contains([]string{`""`, "0", "false", "null", "{}", "[]"}, string(jsontree.Encode(value)))
}

// isElision reports whether a key or an item only says that something is left out.
func isElision(value jsontree.Value) bool {
	text, _ := value.(string)
	return engine.IsElided(text) && strings.Trim(text, ".… ") == ""
}
