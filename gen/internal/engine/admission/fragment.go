package admission

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	utiljson "k8s.io/apimachinery/pkg/util/json"

	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/util/jsontree"
)

// candidate is a place that a fragment fits.
type candidate struct {
	*place
	*fitting
}

// enoughForSeveral is how many keys must fit before a fragment that fits several schemas equally is checked.
const enoughForSeveral = 5

// Identify finds the schema that a mapping or a list with no apiVersion and kind is a part of. It returns nil
// unless the keys fit one, with at most a near miss. A null in the fragment stands for any value.
func (s *Server) Identify(fragment json.RawMessage) *engine.Match {
	var value jsontree.Value
	if utiljson.Unmarshal(fragment, &value) != nil {
		return nil
	}
	best := s.bestFits(value)
	if len(best) == 0 {
		return nil
	}
	first := best[0]
	match := &engine.Match{APIVersion: first.APIVersion, Kind: first.Kind, Path: first.path, Shared: first.Kind == "CustomResourceDefinition"}
	if _, isList := value.(jsontree.List); isList {
		match.Path = first.path[:len(first.path)-1]
	}
	// The rules for a name depend on the kind.
	_, isNamed := jsontree.Get(value, "metadata")
	// A pod's rules for its tolerations or its affinity hold wherever those are written. Its own resources have
	// stricter rules than a container's, which is what most fragments show.
	_, hasResources := jsontree.Get(value, "resources")
	isOfPod := first.Kind == "Pod" && len(first.path) > 0 && !hasResources
	match.Shared = match.Shared || hasResources && first.Kind == "Pod" && len(first.path) == 1
	for _, other := range best[1:] {
		// A binding only holds copies of its policy's fields.
		if strings.HasPrefix(other.APIVersion, "work.karmada.io/") && first.IsPropagationPolicy() {
			continue
		}
		if other.misspelt != first.misspelt || first.evidence() < enoughForSeveral && !first.sameSchema(other.fitting, false) {
			return nil
		}
		match.Shared = match.Shared || !first.sameSchema(other.fitting, !isOfPod) || isNamed && other.Kind != first.Kind
	}
	return match
}

// bestFits returns the places where most keys fit, with the fewest faults, and the likeliest first.
func (s *Server) bestFits(value jsontree.Value) []candidate {
	items, isList := value.(jsontree.List)
	if !isList {
		items = jsontree.List{value}
	}
	objects := jsontree.Maps(items)
	if len(objects) == 0 {
		return nil
	}
	var all []candidate
	for _, index := range s.placeIndexes() {
		for _, place := range index.having(jsontree.Keys(objects[0])) {
			if isList && !place.isItem() || len(place.path) == 0 && !place.isTypeOf(objects[0]) {
				continue
			}
			f := &fitting{}
			if !slices.ContainsFunc(items, func(item jsontree.Value) bool { return !f.fit(place.shape, item) }) && f.isConvincing() {
				all = append(all, candidate{place, f})
			}
		}
	}
	better := func(a, b candidate) int {
		return cmp.Or(b.evidence()-a.evidence(), b.declared-a.declared, a.wrongTypes-b.wrongTypes)
	}
	slices.SortStableFunc(all, func(a, b candidate) int { return cmp.Or(better(a, b), a.rank-b.rank, len(a.path)-len(b.path)) })
	if worse := slices.IndexFunc(all, func(c candidate) bool { return better(all[0], c) != 0 }); worse >= 0 {
		all = all[:worse]
	}
	return all
}
