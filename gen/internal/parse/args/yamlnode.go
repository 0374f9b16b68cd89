package args

import (
	"errors"
	"fmt"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/docproof/docproof/gen/internal/diag"
	"github.com/docproof/docproof/gen/internal/util/spelling"
)

// Arguments are read from nodes so that order is kept, and a name such as `no` or `010` stays as written.

func resolve(node *yaml.Node) *yaml.Node {
	if node.Kind == yaml.AliasNode {
		return node.Alias
	}
	return node
}

func isNull(node *yaml.Node) bool { return resolve(node).Tag == "!!null" }

func readText(node *yaml.Node) (string, error) {
	node = resolve(node)
	switch {
	case node.Kind != yaml.ScalarNode:
		return "", errors.New("expected one value, not a list or a mapping")
	case isNull(node):
		return "", errors.New("a value is missing")
	case node.Style == 0 && (strings.HasPrefix(node.Value, "“") || strings.HasPrefix(node.Value, "‘")):
		return "", diag.Invalidf("%s opens with a curly quote", node.Value).WithHelp(`use a straight " or '`)
	}
	return node.Value, nil
}

func readChoice(node *yaml.Node, choices ...string) (string, error) {
	text, err := readText(node)
	for _, choice := range choices {
		if err != nil || text == choice {
			return text, err
		}
	}
	return "", diag.Invalidf("%q is unknown", text).WithHelp(spelling.Hint(text, choices))
}

// items returns a list's items. Anything else counts as a list of one.
func items(node *yaml.Node) []*yaml.Node {
	if node = resolve(node); node.Kind == yaml.SequenceNode {
		return node.Content
	}
	return []*yaml.Node{node}
}

func readTexts(node *yaml.Node) ([]string, error) {
	var texts []string
	for _, item := range items(node) {
		// In a flow list, YAML reads a bare dash as the start of another list.
		if item.Kind == yaml.SequenceNode && len(item.Content) == 1 && isNull(item.Content[0]) {
			texts = append(texts, "-")
			continue
		}
		text, err := readText(item)
		if err != nil {
			return nil, err
		}
		texts = append(texts, text)
	}
	return texts, nil
}

func eachEntry(node *yaml.Node, visit func(key string, value *yaml.Node) error) error {
	if node = resolve(node); isNull(node) {
		return nil
	}
	if node.Kind != yaml.MappingNode {
		return fmt.Errorf("expected a mapping, like {key: value}")
	}
	for i := 0; i < len(node.Content); i += 2 {
		key, err := readText(node.Content[i])
		if err == nil {
			err = visit(key, node.Content[i+1])
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func readTextMap(node *yaml.Node) (map[string]string, error) {
	texts := map[string]string{}
	return texts, eachEntry(node, func(key string, value *yaml.Node) (err error) {
		texts[key], err = readText(value)
		return diag.Within(key, err)
	})
}
