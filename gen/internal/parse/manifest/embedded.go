package manifest

import (
	"bytes"
	"slices"

	"github.com/docproof/docproof/gen/internal/util/jsontree"
)

// Embedded is a manifest inside another object, such as one of a Work's manifests.
type Embedded struct {
	*Document
	// Path is its place in the outer object.
	Path jsontree.Path
}

// Embedded returns the outermost manifests inside an object. They count as elided, since whatever reads them
// often adds a name and more.
func (d *Document) Embedded() []Embedded {
	if d.IsCRD() || bytes.Count(d.JSON, []byte(`"apiVersion":`)) < 2 {
		return nil
	}
	var found []Embedded
	jsontree.Walk(d.Tree, func(path jsontree.Path, value jsontree.Value) {
		hasBody := jsontree.At[jsontree.Map](value, "metadata") != nil || jsontree.At[jsontree.Map](value, "spec") != nil
		if !hasBody || !hasType(value) || len(found) > 0 && path.HasPrefix(found[len(found)-1].Path) {
			return
		}
		if !d.IsUnknown(path.Child("apiVersion")) && !d.IsUnknown(path.Child("kind")) {
			found = append(found, Embedded{Document: d.inner(path), Path: path})
		}
	})
	return found
}

func (d *Document) inner(at jsontree.Path) *Document {
	_, root, _ := d.find(at)
	inner := &Document{
		Tree: jsontree.At[jsontree.Map](d.Tree, at...), Elided: true, Templated: d.Templated, parsed: d.parsed, root: root,
		Placeholders: placeholdersBelow(d.Placeholders, at), Suspects: placeholdersBelow(d.Suspects, at),
	}
	for _, path := range d.Emptied {
		if path.HasPrefix(at) {
			inner.Emptied = append(inner.Emptied, path[len(at):])
		}
	}
	inner.Object, inner.Output = ObjectOf(inner.Tree), d.Output || wasStored(inner.Tree)
	return inner
}

func placeholdersBelow(all []Placeholder, at jsontree.Path) []Placeholder {
	below := slices.DeleteFunc(slices.Clone(all), func(p Placeholder) bool { return len(p.Path) <= len(at) || !p.Path.HasPrefix(at) })
	for i := range below {
		below[i].Path = below[i].Path[len(at):]
	}
	return below
}
