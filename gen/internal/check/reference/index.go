package reference

import (
	"slices"
	"strings"
	"sync"

	"github.com/docproof/docproof/gen/internal/engine/catalog"
)

// kindIndex holds some kinds for look-up.
type kindIndex struct {
	kinds []*catalog.Kind
	// byName has them by their names in lower case, singular and plural.
	byName map[string][]*catalog.Kind
	// words holds, in lower case, the name of every field and every value.
	words map[string]bool
}

func newKindIndex(kinds []*catalog.Kind) *kindIndex {
	index := &kindIndex{kinds: kinds, byName: map[string][]*catalog.Kind{}, words: map[string]bool{}}
	seen := map[*catalog.Type]bool{}
	for _, kind := range kinds {
		name := strings.ToLower(kind.Name)
		plural := name + "s"
		if strings.HasSuffix(name, "y") {
			plural = strings.TrimSuffix(name, "y") + "ies"
		} else if strings.HasSuffix(name, "s") {
			plural = name + "es"
		}
		index.byName[name] = append(index.byName[name], kind)
		index.byName[plural] = append(index.byName[plural], kind)
		index.addWords(kind.Root, seen)
	}
	return index
}

func (index *kindIndex) addWords(t *catalog.Type, seen map[*catalog.Type]bool) {
	if seen[t] {
		return
	}
	seen[t] = true
	for _, field := range t.All() {
		index.words[strings.ToLower(field.Name)] = true
		index.words[strings.ToLower(field.GoName)] = true
		for _, value := range field.Values {
			index.words[strings.ToLower(value)] = true
		}
		index.addWords(field.Object, seen)
	}
}

var linkedKinds = sync.OnceValue(func() *kindIndex { return newKindIndex(catalog.Kinds()) })

var karmadaKinds = sync.OnceValue(func() []*catalog.Kind {
	return slices.DeleteFunc(slices.Clone(catalog.Kinds()), func(kind *catalog.Kind) bool { return kind.Origin != catalog.Karmada })
})

// karmadaValues lists the values of Karmada's own types that are no words of English.
var karmadaValues = sync.OnceValue(func() (values []string) {
	for _, kind := range karmadaKinds() {
		kind.Top().Walk(func(place *catalog.Place) { values = appendNew(values, place.Values...) })
	}
	return slices.DeleteFunc(values, func(value string) bool { return !isCompound(value) })
})
