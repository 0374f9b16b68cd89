package match

import (
	"slices"
	"sync"

	"github.com/agnivade/levenshtein"

	"github.com/docproof/docproof/gen/internal/util/jsontree"
)

// Places returns the parts of an object that a fragment may show. It goes by keys and not by values, so that a wrong value
// moves nothing. A fragment that has a key of the top shows the top, unless a program has cut it from anywhere.
// Else the places are those that have the most of its keys.
func Places(stated jsontree.Value, object jsontree.Map, isCut bool) (places []jsontree.Path) {
	fields, _ := stated.(jsontree.Map)
	_, showsList := fields["items"]
	_, isList := object["items"]
	showsTop := false
	for key := range fields {
		_, isThere := object[key]
		showsTop = showsTop || (isThere || key == "status") && (showsList || !isList)
	}
	if showsTop && !isCut {
		return []jsontree.Path{nil}
	}
	most := 0
	if showsTop || !isList {
		most = sharedKeys(stated, object)
	}
	if showsTop || most > 0 {
		places = []jsontree.Path{nil}
	}
	jsontree.Walk(object, func(path jsontree.Path, value jsontree.Value) {
		switch shared := sharedKeys(stated, value); {
		case shared > most:
			places, most = []jsontree.Path{slices.Clone(path)}, shared
		case shared == most && most > 0 && len(places[0]) > 0:
			places = append(places, slices.Clone(path))
		}
	})
	return places
}

// sharedKeys counts the stated keys that an actual value has, at any depth. A misspelt one counts half.
func sharedKeys(stated, actual jsontree.Value) (count int) {
	switch stated := stated.(type) {
	case jsontree.Map:
		fields, _ := actual.(jsontree.Map)
		keys := sync.OnceValue(func() []string { return jsontree.Keys(fields) })
		for key, child := range stated {
			value, isThere := fields[key]
			if isThere {
				count += 2 + sharedKeys(child, value)
			} else if IsMisspelt(key, keys()) {
				count++
			}
		}
	case jsontree.List:
		items, _ := actual.(jsontree.List)
		for _, child := range stated {
			best := 0
			all := 2 * countKeys(child)
			for i := 0; i < len(items) && best < all; i++ {
				best = max(best, sharedKeys(child, items[i]))
			}
			count += best
		}
	}
	return count
}

func countKeys(value jsontree.Value) (count int) {
	switch value := value.(type) {
	case jsontree.Map:
		for _, child := range value {
			count += 1 + countKeys(child)
		}
	case jsontree.List:
		for _, child := range value {
			count += countKeys(child)
		}
	}
	return count
}

// IsMisspelt reports whether a key is none of some others, and is a slip or two away from one.
func IsMisspelt(key string, others []string) bool {
	allowed := min(len(key)/2, 2)
	return !slices.Contains(others, key) && slices.ContainsFunc(others, func(other string) bool {
		return max(len(key)-len(other), len(other)-len(key)) <= allowed && levenshtein.ComputeDistance(key, other) <= allowed
	})
}
