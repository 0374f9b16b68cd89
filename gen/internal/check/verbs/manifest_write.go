package verbs

import (
	"encoding/json"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/docproof/docproof/gen/internal/check/rewrite"
	"github.com/docproof/docproof/gen/internal/parse/manifest"
	"github.com/docproof/docproof/gen/internal/util/jsontree"
)

// agreed returns an object without its bookkeeping, and without the fields that a tie decides.
func agreed(rendered []renderedObject) jsontree.Map {
	tree := jsontree.Clone(rendered[0].tree)
	for _, other := range rendered[1:] {
		for _, change := range jsontree.Diff(tree, other.tree) {
			jsontree.Delete(tree, change.Path...)
		}
	}
	delete(tree, "status")
	metadata := jsontree.At[jsontree.Map](tree, "metadata")
	for key := range metadata {
		marks := jsontree.At[jsontree.Map](metadata, key)
		for mark := range marks {
			if strings.Contains(mark, "karmada.io/") {
				delete(marks, mark)
			}
		}
		if key != "name" && key != "namespace" && len(marks) == 0 {
			delete(metadata, key)
		}
	}
	return tree
}

// writeYAML keeps the order of keys that the author used, if there is an author.
func writeYAML(at jsontree.Path, tree jsontree.Value, stated *manifest.Document) string {
	return encodeYAML(yamlNode(at, tree, stated))
}

func encodeYAML(node *yaml.Node) string {
	var out strings.Builder
	encoder := yaml.NewEncoder(&out)
	encoder.SetIndent(2)
	// A tree of plain nodes always encodes, and a Builder never fails.
	_ = encoder.Encode(node)
	return out.String()
}

// keepComments copies the author's comments to the keys and items that are still there.
func keepComments(from, to *yaml.Node) {
	to.HeadComment, to.FootComment = from.HeadComment, from.FootComment
	if to.Kind == yaml.ScalarNode {
		to.LineComment = from.LineComment
	}
	if from.Kind == yaml.SequenceNode && to.Kind == from.Kind {
		keepItemComments(from.Content, to.Content)
	}
	for i := 0; from.Kind == yaml.MappingNode && to.Kind == from.Kind && i < len(from.Content); i += 2 {
		for j := 0; j < len(to.Content); j += 2 {
			if from.Content[i].Value == to.Content[j].Value {
				keepComments(from.Content[i], to.Content[j])
				keepComments(from.Content[i+1], to.Content[j+1])
			}
		}
	}
}

// keepItemComments follows each item to its new place, since a list that has grown may have it further down.
func keepItemComments(from, to []*yaml.Node) {
	grown := len(from) != len(to)
	for _, item := range from {
		at := slices.IndexFunc(to, func(other *yaml.Node) bool { return !grown || isPartOf(item, other) })
		if at >= 0 {
			keepComments(item, to[at])
			to = to[at+1:]
		}
	}
}

// isPartOf reports whether a node has all the scalars of another, keys included.
func isPartOf(part, whole *yaml.Node) bool {
	if part.Kind == yaml.ScalarNode && whole.Kind == yaml.ScalarNode {
		return part.Value == whole.Value
	}
	if part.Kind == yaml.ScalarNode {
		return slices.ContainsFunc(whole.Content, func(child *yaml.Node) bool { return isPartOf(part, child) })
	}
	return !slices.ContainsFunc(part.Content, func(child *yaml.Node) bool { return !isPartOf(child, whole) })
}

func writeJSON(tree jsontree.Value) string {
	encoded, _ := json.MarshalIndent(tree, "", "  ")
	return string(encoded) + "\n"
}

func yamlNode(path jsontree.Path, value jsontree.Value, stated *manifest.Document) *yaml.Node {
	switch tree := value.(type) {
	case jsontree.Map:
		node, order := &yaml.Node{Kind: yaml.MappingNode}, []string{"apiVersion", "kind", "metadata", "name"}
		if stated != nil {
			order = append(stated.Keys(path), order...)
		}
		written := map[string]bool{}
		for _, key := range slices.Concat(order, jsontree.Keys(tree)) {
			if child, has := tree[key]; has && !written[key] {
				written[key] = true
				node.Content = append(node.Content, yamlNode(nil, key, nil), yamlNode(path.Child(key), child, stated))
			}
		}
		return node
	case jsontree.List:
		node := &yaml.Node{Kind: yaml.SequenceNode}
		for i, item := range tree {
			node.Content = append(node.Content, yamlNode(path.Index(i), item, stated))
		}
		return node
	case string:
		node := &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!str", Value: tree}
		if !rewrite.IsPlain(tree) && (!strings.Contains(tree, "\n") || strings.Contains(tree, "```") || strings.Contains(tree, "~~~")) {
			node.Style = yaml.DoubleQuotedStyle
		}
		return node
	}
	return &yaml.Node{Kind: yaml.ScalarNode, Value: string(jsontree.Encode(value))}
}
