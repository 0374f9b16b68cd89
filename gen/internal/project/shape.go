package project

import (
	"encoding/json"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/docproof/docproof/gen/internal/diag"
	"github.com/docproof/docproof/gen/internal/parse/args"
	"github.com/docproof/docproof/gen/internal/util/jsontree"
	"github.com/docproof/docproof/gen/internal/util/spelling"
)

const (
	nullTag  = "!!null"
	mergeTag = "!!merge"
)

// shape checks that a node has the keys and the types that want does.
func (r *reader) shape(node *yaml.Node, want reflect.Type, path jsontree.Path) {
	if node.Kind == yaml.AliasNode {
		node = node.Alias
	}
	if node.Tag == nullTag || want == reflect.TypeFor[json.RawMessage]() {
		return
	}
	switch kind := want.Kind(); {
	case want == reflect.TypeFor[diag.Severity]() && node.Tag != "!!str":
		r.faultf(path, "must be error, warning or off")
	case kind == reflect.String && node.Kind != yaml.ScalarNode:
		r.faultf(path, "must be text")
	case kind == reflect.String && node.Tag != "!!str":
		r.faultf(path, "must be text: write %q in quotes", node.Value)
	case kind == reflect.Int && node.Tag != "!!int":
		r.faultf(path, "must be a whole number")
	case want == reflect.TypeFor[*bool]() && node.Tag != "!!bool":
		r.faultf(path, "must be true or false")
	case kind == reflect.Slice && node.Kind == yaml.ScalarNode && want.Elem().Kind() == reflect.String:
		r.faultf(path, "must be a list: write [%q]", node.Value)
	case kind == reflect.Slice && node.Kind != yaml.SequenceNode:
		r.faultf(path, "must be a list")
	case kind == reflect.Slice:
		for i, item := range node.Content {
			r.lines[path.Index(i).String()] = item.Line
			r.shape(item, want.Elem(), path.Index(i))
		}
	case kind == reflect.Map || kind == reflect.Struct:
		r.mapping(node, want, path)
	}
}

func (r *reader) mapping(node *yaml.Node, want reflect.Type, path jsontree.Path) {
	if node.Kind != yaml.MappingNode {
		r.faultf(path, "must be a mapping of keys to values")
		return
	}
	noun, known := r.keysOf(want)
	for pair := range slices.Chunk(node.Content, 2) {
		key, value := pair[0], pair[1]
		switch child, ok := known[key.Value]; {
		case key.Tag == mergeTag && value.Kind == yaml.SequenceNode:
			for _, merged := range value.Content {
				r.shape(merged, want, path)
			}
		case key.Tag == mergeTag:
			r.shape(value, want, path)
		case ok:
			r.lines[path.Child(key.Value).String()] = key.Line
			r.shape(value, child, path.Child(key.Value))
		default:
			where := ""
			if len(path) > 0 {
				where = " in " + path.String()
			}
			r.faultAt(key.Line, fmt.Sprintf("unknown %s %q%s: %s", noun, key.Value, where, spelling.Hint(key.Value, slices.Sorted(maps.Keys(known)))))
		}
	}
}

// keysOf returns what the keys of a mapping are called, and the type of each one's value.
func (r *reader) keysOf(mapping reflect.Type) (noun string, keys map[string]reflect.Type) {
	keys = map[string]reflect.Type{}
	switch mapping {
	case reflect.TypeFor[Arguments]():
		for _, name := range args.Names(args.Defaults) {
			keys[name] = mapping.Elem()
		}
		return "argument", keys
	case reflect.TypeFor[Severities]():
		keys[string(everyRule)] = mapping.Elem()
		for rule := range r.rules {
			keys[string(rule)] = mapping.Elem()
		}
		return "rule", keys
	}
	for field := range mapping.Fields() {
		name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
		keys[name] = field.Type
	}
	return "key", keys
}
