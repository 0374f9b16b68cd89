package admission

import (
	"fmt"
	"slices"
	"strings"

	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/util/jsontree"
	"github.com/docproof/docproof/gen/internal/util/spelling"
)

// maxSuggestions bounds the search for advice in an object that is wrong throughout.
const maxSuggestions = 100

// reportUnknownField takes a path as upstream's decoders write it.
func (r *request) reportUnknownField(upstreamPath string) {
	path, found := locate(r.written, upstreamPath)
	unknown := rawFault{kind: engine.UnknownField, path: path, message: fmt.Sprintf("unknown field %q", upstreamPath)}
	if found && len(r.rawFaults) < maxSuggestions {
		unknown.help, unknown.respelling = r.suggest(path)
		unknown.fitsStatus, unknown.fitsBelow = r.fitsStatus(path), r.fitsBelow(path)
	}
	r.add(unknown)
}

// locate finds the path in a tree that reads as text. Keys may hold dots, so the text alone is ambiguous.
func locate(value jsontree.Value, text string) (jsontree.Path, bool) {
	try := func(element, rest string) (jsontree.Path, bool) {
		below, ok := jsontree.Get(value, element)
		if !ok || rest == "" {
			return jsontree.Path{element}, ok
		}
		path, ok := locate(below, strings.TrimPrefix(rest, "."))
		return append(jsontree.Path{element}, path...), ok
	}
	if _, isList := value.(jsontree.List); isList {
		index, rest, _ := strings.Cut(strings.TrimPrefix(text, "["), "]")
		return try(index, rest)
	}
	for end := len(text); end >= 0; end = strings.LastIndexAny(text[:end], ".[") {
		if path, ok := try(text[:end], text[end:]); ok {
			return path, true
		}
	}
	return nil, false
}

// suggest finds the right spelling of an unknown key, or its right parent.
func (r *request) suggest(path jsontree.Path) (help, respelling string) {
	parentPath, key := path[:len(path)-1], path[len(path)-1]
	parent := shapeAt(r.shape, parentPath)
	if parent == nil {
		return "", ""
	}
	value, _ := jsontree.Get(r.written, path...)
	siblings := jsontree.At[jsontree.Map](r.written, parentPath...)
	free := slices.DeleteFunc(parent.fields(), func(name string) bool { _, taken := siblings[name]; return taken })

	meant, near := spelling.Nearest(key, free)
	if !near || !strings.EqualFold(meant, key) && !fits(parent.field(meant), value) {
		if parent, ok := r.nearestParent(parentPath, key, value); ok {
			if len(parent) == 0 {
				return key + " belongs at the top level", ""
			}
			return fmt.Sprintf("%s belongs under %s", key, parent), ""
		}
	}
	if !near {
		return "", ""
	}
	return fmt.Sprintf("did you mean %q?", meant), meant
}

func (r *request) fitsStatus(path jsontree.Path) bool {
	field := shapeAt(r.shape, jsontree.Path{"status", path[len(path)-1]})
	value, _ := jsontree.Get(r.written, path...)
	return field != nil && fits(field, value)
}

// fits reports whether a value could stand in a field: its type is right, and so is one of its keys.
func fits(field shape, value jsontree.Value) bool {
	if value == nil {
		return true
	}
	if field.mismatch(value) != "" {
		return false
	}
	object, _ := value.(jsontree.Map)
	if len(object) == 0 || len(field.fields()) == 0 {
		return true
	}
	return slices.ContainsFunc(field.fields(), func(name string) bool { _, ok := object[name]; return ok })
}

// maxLevelsMisplaced is how many levels up and down a misplaced field is looked for.
const maxLevelsMisplaced = 3

// nearestParent searches outwards from a path for an object that has the field and has no value in it.
func (r *request) nearestParent(from jsontree.Path, key string, value jsontree.Value) (jsontree.Path, bool) {
	seen := map[string]bool{from.String(): true}
	ring := []jsontree.Path{from}
	for range maxLevelsMisplaced {
		var next []jsontree.Path
		for _, path := range ring {
			for _, neighbour := range r.adjacent(path) {
				if name := neighbour.String(); !seen[name] {
					seen[name] = true
					next = append(next, neighbour)
				}
			}
		}
		// Of equally near candidates, one that the author has written is the likeliest.
		for _, mustExist := range []bool{true, false} {
			for _, parent := range next {
				_, exists := jsontree.Get(r.written, parent...)
				_, taken := jsontree.Get(r.written, parent.Child(key)...)
				if field := shapeAt(r.shape, parent).field(key); field != nil && exists == mustExist && !taken && fits(field, value) {
					return parent, true
				}
			}
		}
		ring = next
	}
	return nil, false
}

// adjacent lists the objects directly above and below the one at path. It passes through lists.
func (r *request) adjacent(path jsontree.Path) []jsontree.Path {
	var paths []jsontree.Path
	if len(path) > 0 {
		above := path[:len(path)-1]
		for len(above) > 0 && shapeAt(r.shape, above).item() != nil {
			above = above[:len(above)-1]
		}
		paths = append(paths, above)
	}
	here := shapeAt(r.shape, path)
	for _, name := range here.fields() {
		below, field := path.Child(name), here.field(name)
		if item := field.item(); item != nil {
			below, field = below.Index(0), item
		}
		if len(field.fields()) > 0 && name != "status" && name != "managedFields" && name != "ownerReferences" {
			paths = append(paths, below)
		}
	}
	return paths
}
