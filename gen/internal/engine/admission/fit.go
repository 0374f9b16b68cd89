package admission

import (
	"reflect"
	"slices"
	"strings"

	"github.com/docproof/docproof/gen/internal/util/jsontree"
	"github.com/docproof/docproof/gen/internal/util/spelling"
)

// fitting compares a value with a shape that it may or may not be meant for.
type fitting struct {
	// declared counts the keys that are fields of the shape, and untyped those where it takes anything.
	declared, untyped int
	// misspelt is the one key that is nearly a field, which is meant.
	misspelt, meant string
	// wrongTypes counts scalars that should be scalars of another type.
	wrongTypes int
	// objects holds the shape of each mapping with fields, in the order of their keys.
	objects []fittedObject
}

type fittedObject struct {
	shape
	// onlyParent is set for a mapping that shows nothing but one field with more fields in it.
	onlyParent bool
}

// fit reports whether a value has the structure of a shape, and no unknown key but one near miss.
func (f *fitting) fit(want shape, value jsontree.Value) bool {
	if want == nil {
		f.skip(value)
		return true
	}
	if value == nil {
		return true
	}
	if want.mismatch(value) != "" {
		f.wrongTypes++
		return !isContainer(value) && want.mismatch(jsontree.Map{}) != "" && want.mismatch(jsontree.List{}) != ""
	}
	switch node := value.(type) {
	case jsontree.List:
		return !slices.ContainsFunc(node, func(item jsontree.Value) bool { return !f.fit(want.item(), item) })
	case jsontree.Map:
		return f.fitKeys(want, node)
	}
	return true
}

func (f *fitting) fitKeys(want shape, object jsontree.Map) bool {
	index, hasFields := len(f.objects), len(want.fields()) > 0
	if hasFields {
		f.objects = append(f.objects, fittedObject{shape: want})
	}
	for _, key := range jsontree.Keys(object) {
		field := want.field(key)
		switch {
		case field != nil:
			f.declared++
		case want.entry() != nil:
			field = want.entry()
		case takesAnyKey(want):
			f.untyped++
		default:
			meant, near := spelling.Nearest(key, want.fields())
			// A key that is a word longer or shorter is another schema's field, as podTemplate is beside template.
			near = near && max(len(key), len(meant))-min(len(key), len(meant)) <= 1
			if _, written := object[meant]; !near || written || f.misspelt != "" && f.misspelt != key {
				return false
			}
			f.misspelt, f.meant, field = key, meant, want.field(meant)
		}
		if !f.fit(field, object[key]) {
			return false
		}
	}
	if hasFields {
		f.objects[index].onlyParent = len(object) == 1 && len(f.objects) > index+1
	}
	return true
}

func (f *fitting) skip(value jsontree.Value) {
	jsontree.Walk(value, func(jsontree.Path, jsontree.Value) { f.untyped++ })
}

func takesAnyKey(s shape) bool {
	if fromCRD, ok := s.(schemaShape); ok {
		return fromCRD.node.XPreserveUnknownFields
	}
	return s.(goShape).opaque
}

func isContainer(value jsontree.Value) bool {
	return typeOf(value) == "object" || typeOf(value) == "array"
}

// evidence counts the keys that speak for the shape.
func (f *fitting) evidence() int {
	if f.misspelt != "" {
		return f.declared + 1
	}
	return f.declared
}

// isConvincing reports whether enough keys fit to rule out chance. The further a near miss is from its
// field, the likelier it is another schema's field, and the more it takes.
func (f *fitting) isConvincing() bool {
	needed := 2
	switch {
	case f.misspelt == "":
	case strings.EqualFold(f.misspelt, f.meant) || spelling.IsSwap(f.misspelt, f.meant):
		needed = 1
	case isTypo(f.misspelt, f.meant):
		needed = 2
	default:
		needed = 5
	}
	return f.declared >= needed && 2*f.untyped <= f.declared
}

// sameSchema reports whether two fittings of one value took its mappings for the same types. Copies of a type
// in CRDs lack some of its fields, so a subset or most of them are enough. With withParents unset, the mappings that
// only lead to others may differ.
func (f *fitting) sameSchema(other *fitting, withParents bool) bool {
	return f.misspelt == other.misspelt && slices.EqualFunc(f.objects, other.objects, func(a, b fittedObject) bool {
		if a.onlyParent && !withParents {
			return true
		}
		ours, theirs := a.fields(), b.fields()
		fewest, most := min(len(ours), len(theirs)), max(len(ours), len(theirs))
		common := len(slices.DeleteFunc(ours, func(name string) bool { return !slices.Contains(theirs, name) }))
		return common == fewest || 5*common >= 3*most
	})
}

// fitsBelow reports whether an unknown field and its value would fit somewhere below the mapping that has it.
func (r *request) fitsBelow(path jsontree.Path) bool {
	key := path[len(path)-1]
	value, _ := jsontree.Get(r.written, path...)
	seen := visited{}
	var search func(parent shape) bool
	search = func(parent shape) bool {
		return parent != nil && slices.ContainsFunc(parent.fields(), func(name string) bool {
			below, _ := elementShape(parent.field(name))
			if below == nil || name == "status" || name == "managedFields" || !seen.first(below, false) {
				return false
			}
			return below.field(key) != nil && new(fitting).fit(below.field(key), value) || search(below)
		})
	}
	return search(shapeAt(r.shape, path[:len(path)-1]))
}

// visited keeps a search from going through a Go type twice. Such types recur, and a CRD's schema does not.
type visited map[typeUse]bool

type typeUse struct {
	Type   reflect.Type
	isItem bool
}

func (v visited) first(s shape, isItem bool) bool {
	typed, ok := s.(goShape)
	if !ok {
		return true
	}
	seen := v[typeUse{typed.Type, isItem}]
	v[typeUse{typed.Type, isItem}] = true
	return !seen
}

// elementShape passes through lists and maps, and returns the steps that it took.
func elementShape(s shape) (shape, jsontree.Path) {
	var steps jsontree.Path
	for s != nil {
		if item := s.item(); item != nil {
			s, steps = item, append(steps, "0")
		} else if entry := s.entry(); entry != nil {
			s, steps = entry, append(steps, "example")
		} else {
			break
		}
	}
	return s, steps
}
