package outline

import (
	"iter"

	"go.yaml.in/yaml/v3"
)

// value is data from YAML, JSON or JavaScript, with its keys in order. Whatever is absent, or is not data, is empty.
type value struct{ node *yaml.Node }

func parseYAML(data []byte) (*yaml.Node, error) {
	var document yaml.Node
	if err := yaml.Unmarshal(data, &document); err != nil || len(document.Content) == 0 {
		return nil, err
	}
	return document.Content[0], nil
}

func (v value) is(kind yaml.Kind) bool { return v.node != nil && v.node.Kind == kind }

func (v value) text() string {
	if v.is(yaml.ScalarNode) && v.node.Tag != "!!null" {
		return v.node.Value
	}
	return ""
}

func (v value) items() []value {
	var items []value
	for i := 0; v.is(yaml.SequenceNode) && i < len(v.node.Content); i++ {
		items = append(items, value{v.node.Content[i]})
	}
	return items
}

func (v value) entries() iter.Seq2[string, value] {
	return func(yield func(string, value) bool) {
		for i := 0; v.is(yaml.MappingNode) && i+1 < len(v.node.Content); i += 2 {
			if !yield(v.node.Content[i].Value, value{v.node.Content[i+1]}) {
				return
			}
		}
	}
}

// get follows keys. Of two entries with one key the later counts, as in JavaScript.
func (v value) get(keys ...string) value {
	for _, key := range keys {
		found := value{}
		for name, entry := range v.entries() {
			if name == key {
				found = entry
			}
		}
		v = found
	}
	return v
}
