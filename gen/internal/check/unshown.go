package check

import (
	"slices"

	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/scenario"
	"github.com/docproof/docproof/gen/internal/util/jsontree"
)

// freeFields hold whatever their authors put there, such as passwords and tokens.
var freeFields = []string{"annotations", "args", "command", "env", "manifests", "overriders", "options"}

// PrivateAmong names the objects, of those that a page takes from files and does not show, that may not be published
// with a result. Those that may are of a kind that says where things run, and have no free field.
func PrivateAmong(fromFiles []*scenario.Source) (private []engine.Ref) {
	for _, source := range fromFiles {
		isPrivate := source.IsTemplate() && !source.IsWorkload() && source.Kind != "Namespace"
		jsontree.Walk(source.Tree, func(path jsontree.Path, _ jsontree.Value) {
			isPrivate = isPrivate || slices.Contains(freeFields, path[len(path)-1])
		})
		if isPrivate && !source.IsCRD() {
			private = append(private, source.Ref)
		}
	}
	return private
}
