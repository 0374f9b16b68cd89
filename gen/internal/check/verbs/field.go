package verbs

import (
	"maps"
	"slices"
	"strings"

	"github.com/docproof/docproof/gen/internal/check/table"
	"github.com/docproof/docproof/gen/internal/parse/manifest"
	"github.com/docproof/docproof/gen/internal/util/jsontree"
	"github.com/docproof/docproof/gen/internal/util/spelling"
)

// valueCell words a field's value. A page may also give it as YAML or JSON.
func valueCell(value jsontree.Value) table.Cell {
	if value == nil {
		return table.Cell{Text: table.None, Code: true}
	}
	text := jsontree.Text(value)
	if text == table.None || text != table.Squeeze(text) {
		text = string(jsontree.Encode(value))
	}
	return table.Cell{Text: text, Code: true, Accepts: func(stated string) bool {
		if !strings.ContainsAny(stated[:min(len(stated), 1)], `"'[{`) {
			return false
		}
		parsed, err := manifest.ParseValue(stated)
		return err == nil && jsontree.Equal(parsed, value)
	}}
}

// absenceHelp suggests the field that was meant, where a path leaves the tree.
func absenceHelp(tree jsontree.Value, path jsontree.Path) string {
	reached, found := jsontree.Resolve(tree, path)
	if found || len(reached) >= len(path) {
		return ""
	}
	siblings := slices.Collect(maps.Keys(jsontree.At[jsontree.Map](tree, reached...)))
	if nearest, ok := spelling.Nearest(path[len(reached)], siblings); ok {
		return "did you mean " + reached.Child(nearest).String() + "?"
	}
	return ""
}
