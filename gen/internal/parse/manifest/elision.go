package manifest

import (
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/docproof/docproof/gen/internal/util/jsontree"
)

// elision is where the dots stand. Both count from 1, as a yaml.Node's do.
type elision struct{ line, column int }

// HasElision reports whether the author wrote an elision. A patch or a piece counts as elided without one.
func (d *Document) HasElision() bool { return d.parsed.isElided() }

// ElidesIn reports whether an elision stands inside the value at path.
func (d *Document) ElidesIn(path jsontree.Path) bool {
	key, _, found := d.find(path)
	if !found {
		return false
	}
	end := key.Line
	for ; end < len(d.parsed.lines); end++ {
		next := line{text: d.parsed.lines[end]}
		isItem := next.indent() == key.Column-1 && strings.HasPrefix(next.content(), "-")
		if next.content() != "" && next.indent() < key.Column && !isItem {
			break
		}
	}
	return slices.ContainsFunc(d.parsed.elisions, func(e elision) bool { return key.Line <= e.line && e.line <= end && e.column > key.Column })
}

// MayLackDash reports whether the mapping at path opens with an elision, which may stand for the start of a list's item.
func (d *Document) MayLackDash(path jsontree.Path) bool {
	key, value, found := d.find(path)
	return found && value.Kind == yaml.MappingNode &&
		slices.ContainsFunc(d.parsed.elisions, func(e elision) bool { return key.Line < e.line && e.line < value.Line })
}

// MayLackParent reports whether an elision above a field stands so far left that it may hide another parent.
func (d *Document) MayLackParent(path jsontree.Path) bool {
	key, _, found := d.find(path)
	if !found || len(path) < 2 {
		return false
	}
	parent, _, _ := d.find(path[:len(path)-1])
	return slices.ContainsFunc(d.parsed.elisions, func(e elision) bool {
		return parent.Line < e.line && e.line < key.Line && e.column <= parent.Column
	})
}

// FirstAfterElision returns the field that directly follows the nearest elision above a field, in the same mapping.
func (d *Document) FirstAfterElision(path jsontree.Path) (jsontree.Path, bool) {
	if len(path) == 0 {
		return nil, false
	}
	parentPath := path[:len(path)-1]
	key, _, found := d.find(path)
	parentKey, parent, _ := d.find(parentPath)
	if !found || parent.Kind != yaml.MappingNode {
		return nil, false
	}
	above := 0
	for _, e := range d.parsed.elisions {
		if e.line < key.Line && (e.line > parentKey.Line || len(parentPath) == len(d.at)) {
			above = e.line
		}
	}
	for i := 0; i < len(parent.Content) && above > 0; i += 2 {
		if first := parent.Content[i]; first.Line > above {
			between := d.parsed.lines[above : first.Line-1]
			return parentPath.Child(unmask(first.Value)), strings.TrimSpace(strings.Join(between, "")) == ""
		}
	}
	return nil, false
}
