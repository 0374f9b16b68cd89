package verbs

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/parse/manifest"
	"github.com/docproof/docproof/gen/internal/util/jsontree"
)

type mismatch struct {
	path           jsontree.Path
	stated, actual jsontree.Value
}

func (m mismatch) describe() string {
	stated, statedList := m.stated.(jsontree.List)
	actual, actualList := m.actual.(jsontree.List)
	switch {
	case m.actual == nil:
		return fmt.Sprintf("the object has no %s", m.path)
	case statedList && actualList:
		return fmt.Sprintf("%s has %d items, not %d; lists are compared whole", m.path, len(actual), len(stated))
	}
	return fmt.Sprintf("%s is %s, not %s", m.path, jsontree.Encode(m.actual), jsontree.Encode(m.stated))
}

// compare lists where stated is not a subset of actual. Lists must have the same items in the same order.
func compare(document *manifest.Document, path jsontree.Path, stated, actual jsontree.Value) []mismatch {
	var found []mismatch
	statedMap, isMap := stated.(jsontree.Map)
	actualMap, bothMaps := actual.(jsontree.Map)
	statedList, isList := stated.(jsontree.List)
	actualList, bothLists := actual.(jsontree.List)
	switch {
	case isMap && bothMaps:
		for _, key := range jsontree.Keys(statedMap) {
			found = append(found, compare(document, path.Child(key), statedMap[key], actualMap[key])...)
		}
	case isList && (bothLists || actual == nil) && len(statedList) == len(actualList):
		for i := range statedList {
			found = append(found, compare(document, path.Index(i), statedList[i], actualList[i])...)
		}
	case !sameScalar(document, path, stated, actual):
		found = append(found, mismatch{path, stated, actual})
	}
	return found
}

func sameScalar(document *manifest.Document, path jsontree.Path, stated, actual jsontree.Value) bool {
	// The server stores every quantity as a string.
	isQuantity := slices.Contains(path, "limits") || slices.Contains(path, "requests")
	return jsontree.Equal(stated, actual) ||
		jsontree.IsScalar(actual) && (isQuantity && jsontree.Text(stated) == jsontree.Text(actual) || fitsMasked(stated, actual, document.IsUnknown(path)))
}

// fitsMasked reports whether a pasted value could be what a run gave where the result is masked.
func fitsMasked(stated, actual jsontree.Value, isPlaceholder bool) bool {
	text, _ := actual.(string)
	if !strings.Contains(text, engine.Masked) || !jsontree.IsScalar(stated) {
		return false
	}
	pattern := strings.ReplaceAll(regexp.QuoteMeta(text), regexp.QuoteMeta(engine.Masked), ".+")
	return isPlaceholder || regexp.MustCompile("(?s)^"+pattern+"$").MatchString(jsontree.Text(stated))
}

// shapedLike returns the part of actual that has the shape of stated.
func shapedLike(document *manifest.Document, path jsontree.Path, stated, actual jsontree.Value) jsontree.Value {
	if len(compare(document, path, stated, actual)) == 0 {
		return stated
	}
	statedMap, isMap := stated.(jsontree.Map)
	statedList, isList := stated.(jsontree.List)
	if actualMap, ok := actual.(jsontree.Map); ok && isMap {
		projected := jsontree.Map{}
		for key, child := range statedMap {
			if actualMap[key] != nil {
				projected[key] = shapedLike(document, path.Child(key), child, actualMap[key])
			}
		}
		return projected
	}
	if actualList, ok := actual.(jsontree.List); ok && isList && len(actualList) == len(statedList) {
		projected := jsontree.List{}
		for i, item := range statedList {
			projected = append(projected, shapedLike(document, path.Index(i), item, actualList[i]))
		}
		return projected
	}
	return actual
}
