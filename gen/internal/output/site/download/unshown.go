package download

import (
	"slices"
	"strings"

	"github.com/docproof/docproof/gen/internal/scenario"
	"github.com/docproof/docproof/gen/internal/util/escape"
	"github.com/docproof/docproof/gen/internal/util/jsontree"
)

// withoutUnshown takes out of an input the fields that may not be published, and returns a comment that names them.
func (w *writer) withoutUnshown(in scenario.Input) (_ scenario.Input, comment string) {
	var names []string
	for _, unshown := range w.unshown {
		if !in.Same(unshown.Object) {
			continue
		}
		tree := jsontree.DecodeMap(in.JSON)
		for _, field := range unshown.Fields {
			jsontree.Delete(tree, field...)
			names = append(names, field.String())
		}
		in.JSON = jsontree.Encode(tree)
	}
	if len(names) == 0 {
		return in, ""
	}
	slices.Sort(names)
	return in, "# Left out, since the page does not show them: " + escape.Line(strings.Join(slices.Compact(names), ", ")) + "\n"
}
