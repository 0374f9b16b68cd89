package pasted

import (
	"slices"
	"strings"

	yamlnode "go.yaml.in/yaml/v3"
	"sigs.k8s.io/yaml"

	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/util/jsontree"
)

// statedValues holds the scalars of an output by their keys from the top. Lists add no key, since their order is free.
type statedValues map[string][]string

// keySeparator starts each key. Keys may hold dots.
const keySeparator = "\x00"

func (v statedValues) add(keys string, node *yamlnode.Node) {
	if node.Kind == yamlnode.ScalarNode {
		v[keys] = append(v[keys], strings.TrimSpace(node.Value))
	}
	for i, child := range node.Content {
		if node.Kind != yamlnode.MappingNode {
			v.add(keys, child)
		} else if i%2 == 1 {
			v.add(keys+keySeparator+node.Content[i-1].Value, child)
		}
	}
}

// inAnyPart returns the values that an output states for a field, if it shows some part of the object.
func (v statedValues) inAnyPart(keys string) (values []string) {
	for keys != "" {
		values = append(values, v[keys]...)
		next := strings.Index(keys[1:], keySeparator)
		if next < 0 {
			break
		}
		keys = keys[next+1:]
	}
	return values
}

func treeOf(printed string) jsontree.Map {
	encoded, _ := yaml.YAMLToJSON([]byte(printed)) // what cannot be read has no field to keep
	return jsontree.DecodeMap(encoded)
}

func (t trimmer) document(printed string) string {
	root, _ := parseDocument(t.Text)
	if root == nil {
		return leftOut
	}
	stated, object := statedValues{}, treeOf(printed)
	stated.add("", root)
	kept := t.keep("", object, func(keys string) []string { return stated[keys] })
	if kept == nil {
		kept = t.keep("", object, stated.inAnyPart)
	}
	if kept == nil {
		return leftOut
	}
	return Printed(engine.Reply{Documents: []engine.Document{{JSON: jsontree.Encode(kept)}}})
}

// keep returns the part of a tree that the output shows, or nil. A list keeps its length, which two results may differ in.
func (t trimmer) keep(keys string, value jsontree.Value, stated func(keys string) []string) (kept jsontree.Value) {
	switch node := value.(type) {
	case jsontree.Map:
		fields := jsontree.Map{}
		for key, child := range node {
			part := t.keep(keys+keySeparator+key, child, stated)
			if part != nil {
				fields[key], kept = part, fields
			}
		}
	case jsontree.List:
		items := slices.Repeat(jsontree.List{leftOut}, len(node))
		for i, item := range node {
			part := t.keep(keys, item, stated)
			if part != nil {
				items[i], kept = part, items
			}
		}
	default:
		text := strings.TrimSpace(jsontree.Text(value))
		masked := strings.ReplaceAll(text, Readable(engine.Masked), engine.Masked)
		if slices.ContainsFunc(stated(keys), func(one string) bool { return engine.MatchesMasked(masked, one) || slices.Contains(t.quoted, text) }) {
			kept = value
		}
	}
	return kept
}
