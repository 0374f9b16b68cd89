package admission

import (
	"fmt"
	"strconv"

	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/util/jsontree"
)

// coerceTypes reports every value of the wrong type. It puts what was plainly meant in its place, or else
// takes it out, so that the rest of the object can still be judged.
func (r *request) coerceTypes(root shape) { r.coerceBelow(root, nil, r.tree) }

func (r *request) coerceBelow(parent shape, path jsontree.Path, value jsontree.Value) {
	switch node := value.(type) {
	case jsontree.Map:
		for key, value := range node {
			if coerced, keep := r.coerce(child(parent, key), path.Child(key), value); keep {
				node[key] = coerced
			} else {
				delete(node, key)
			}
		}
	case jsontree.List:
		for i, value := range node {
			// An item that cannot be coerced becomes null, so that later ones keep their index.
			node[i], _ = r.coerce(parent.item(), path.Index(i), value)
		}
	}
}

func (r *request) coerce(want shape, path jsontree.Path, value jsontree.Value) (coerced jsontree.Value, keep bool) {
	if want == nil || value == nil {
		return value, true
	}
	mismatch := want.mismatch(value)
	if mismatch == "" {
		r.coerceBelow(want, path, value)
		return value, true
	}
	coerced, help := convert(want, value)
	message := fmt.Sprintf("%s: Invalid value%s: %s", path, shown(jsontree.Encode(value)), mismatch)
	r.add(rawFault{kind: engine.WrongType, path: path, message: message, help: help})
	if coerced == nil {
		r.discarded = append(r.discarded, path)
	}
	return coerced, coerced != nil
}

// convert returns the same scalar in a type that fits, if there is one, and says how to fix the manifest.
func convert(want shape, value jsontree.Value) (converted jsontree.Value, help string) {
	switch value := value.(type) {
	case bool:
		if text := strconv.FormatBool(value); want.mismatch(text) == "" {
			return text, "put the value in quotes: YAML reads true, false, yes, no, on and off as booleans"
		}
	case int64, float64:
		if text := jsontree.Text(value); want.mismatch(text) == "" {
			return text, "put the value in quotes"
		}
	case string:
		if number, err := strconv.ParseInt(value, 10, 64); err == nil && want.mismatch(number) == "" {
			return number, "take the quotes away"
		}
		if (value == "true" || value == "false") && want.mismatch(true) == "" {
			return value == "true", "take the quotes away"
		}
	case jsontree.List:
		if len(value) == 1 && want.mismatch(value[0]) == "" {
			return nil, `this field is not a list: take the "-" away`
		}
	}
	if item := want.item(); item != nil && item.mismatch(value) == "" {
		return nil, `this field is a list: start each item with "- "`
	}
	return nil, ""
}
