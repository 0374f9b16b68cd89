package scenario

import (
	"bytes"
	"slices"
	"strings"

	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/util/jsontree"
)

// Unshown is what may not be published of an object that a page takes from a file.
type Unshown struct {
	Object engine.Ref
	// Fields are those to leave out. With none, it is the whole object.
	Fields []jsontree.Path
}

// freeFields hold whatever their authors put there, such as passwords and tokens.
var freeFields = []string{"annotations", "args", "command", "env", "manifests", "options", "overriders"}

// UnshownAmong lists what may be private in the objects that a page takes from files: all of a kind that does not say
// where things run, and the free fields with values that the page lacks. Only a workload can do without those, and only
// if no override among the example's inputs names them.
func UnshownAmong(fromFiles []*Source, page []byte, inputs []*Source) (unshown []Unshown) {
	mayBeOverridden := func(field jsontree.Path) bool {
		return slices.ContainsFunc(inputs, func(in *Source) bool {
			return in.IsOverridePolicy() && bytes.Contains(jsontree.Encode(in.Tree["spec"]), []byte(field[len(field)-1]))
		})
	}
	for _, source := range fromFiles {
		fields := freeFieldsNotIn(page, source.Tree)
		switch {
		case source.IsCRD():
		case source.IsWorkload() && len(fields) > 0 && !slices.ContainsFunc(fields, mayBeOverridden):
			unshown = append(unshown, Unshown{source.Ref, fields})
		case len(fields) > 0, source.IsTemplate() && !source.IsWorkload() && source.Kind != "Namespace":
			unshown = append(unshown, Unshown{Object: source.Ref})
		}
	}
	return unshown
}

func freeFieldsNotIn(page []byte, object jsontree.Map) (fields []jsontree.Path) {
	jsontree.Walk(object, func(path jsontree.Path, field jsontree.Value) {
		// A label may have such a name, and is a scalar.
		if !slices.Contains(freeFields, path[len(path)-1]) || jsontree.IsLeaf(field) {
			return
		}
		isShown := true
		jsontree.Walk(field, func(_ jsontree.Path, value jsontree.Value) {
			isShown = isShown && (!jsontree.IsScalar(value) || bytes.Contains(page, []byte(jsontree.Text(value))))
		})
		if !isShown {
			fields = append(fields, path)
		}
	})
	return fields
}

// Covers reports whether the value of a field, written as a path, may hold something that is not shown.
func (u Unshown) Covers(field string) bool {
	return len(u.Fields) == 0 || slices.ContainsFunc(u.Fields, func(path jsontree.Path) bool {
		return strings.HasPrefix(field, path.String()) || strings.HasPrefix(path.String(), field)
	})
}
