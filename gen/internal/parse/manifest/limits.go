package manifest

import (
	"fmt"

	"go.yaml.in/yaml/v3"
)

// Limits on one YAML document. The size is also the API server's limit on a request.
const (
	MaxDepth       = 100
	MaxObjectBytes = 3 << 20
)

// The errors for a document past a limit.
var (
	ErrTooDeep  = fmt.Errorf("the YAML is nested more than %d deep", MaxDepth)
	ErrTooLarge = fmt.Errorf("the object is larger than %d MB with its aliases expanded", MaxObjectBytes>>20)
)

type repeatedKeyError struct{ key *yaml.Node }

func (e *repeatedKeyError) Error() string {
	return fmt.Sprintf("the key %q is repeated", unmask(e.key.Value))
}

// extent is how large a node would be with its aliases expanded.
type extent struct{ bytes, depth int }

// measurer sizes each anchored node once, so that it never does the expansion that it guards against.
type measurer struct{ sizes map[*yaml.Node]extent }

// nodeBytes approximates the punctuation that JSON puts around a value.
const nodeBytes = 4

func (m *measurer) measure(node *yaml.Node, depth int) (extent, error) {
	if node.Kind == yaml.AliasNode {
		size, done := m.sizes[node.Alias]
		if !done || depth+size.depth-1 > MaxDepth {
			return size, ErrTooDeep // an alias inside its own anchor nests without end
		}
		return size, nil
	}
	if depth > MaxDepth {
		return extent{}, ErrTooDeep
	}
	size := extent{bytes: len(node.Value) + nodeBytes, depth: 1}
	keys := map[string]bool{}
	for i, child := range node.Content {
		if node.Kind == yaml.MappingNode && i%2 == 0 && child.Kind == yaml.ScalarNode && child.Value != "<<" {
			if keys[child.Value] {
				return size, &repeatedKeyError{key: child}
			}
			keys[child.Value] = true
		}
		childSize, err := m.measure(child, depth+1)
		if err != nil {
			return size, err
		}
		size = extent{bytes: size.bytes + childSize.bytes, depth: max(size.depth, childSize.depth+1)}
		if size.bytes > MaxObjectBytes {
			return size, ErrTooLarge
		}
	}
	if node.Anchor != "" {
		m.sizes[node] = size
	}
	return size, nil
}
