package reference

import (
	"slices"
	"strings"
	"sync"

	"github.com/docproof/docproof/gen/internal/check"
	"github.com/docproof/docproof/gen/internal/diag"
	"github.com/docproof/docproof/gen/internal/engine/catalog"
	"github.com/docproof/docproof/gen/internal/parse/manifest"
	"github.com/docproof/docproof/gen/internal/plan"
	"github.com/docproof/docproof/gen/internal/util/jsontree"
)

// deprecatedPlaces holds, by apiVersion and kind, the places that an author sets and that have deprecated values.
var deprecatedPlaces = sync.OnceValue(func() map[[2]string][]*catalog.Place {
	places := map[[2]string][]*catalog.Place{}
	for _, kind := range catalog.Kinds() {
		key := [2]string{kind.APIVersion, kind.Name}
		kind.Top().Walk(func(place *catalog.Place) {
			if len(place.DeprecatedValues) > 0 && !strings.HasPrefix(place.Path(), "status.") {
				places[key] = append(places[key], place)
			}
		})
	}
	return places
})

// deprecatedInYAML warns of deprecated values in a block. Admission has judged all else about them.
func deprecatedInYAML(b *plan.Block) (results []check.Result) {
	for _, document := range slices.Concat(b.Documents, b.Parts) {
		for _, found := range deprecatedIn(document) {
			found.In = b.In
			results = append(results, check.Result{Span: b.InFile(found.Span), Status: check.Failed, Tally: tally, Diagnostics: []diag.Diagnostic{found}})
		}
	}
	return results
}

func deprecatedIn(document *manifest.Document) (found []diag.Diagnostic) {
	places := deprecatedPlaces()[[2]string{document.APIVersion, document.Kind}]
	if len(places) == 0 || document.Output {
		return nil
	}
	jsontree.Walk(document.Tree, func(at jsontree.Path, value jsontree.Value) {
		written, _ := value.(string)
		for _, place := range places {
			note := place.DeprecatedValues[written]
			if note == "" || place.Path() != strings.Join(slices.DeleteFunc(slices.Clone(at), func(step string) bool { return !isIdentifier(step) }), ".") {
				continue
			}
			span, isPlain := document.Scalar(at)
			f := deprecatedValue(span, place.Field, written, note)
			if !isPlain {
				f.Span = document.Locate(at)
				f.Fix = nil
			}
			found = append(found, f.Diagnostic)
		}
	})
	return found
}
