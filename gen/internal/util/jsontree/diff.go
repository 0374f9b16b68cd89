package jsontree

// Walk visits every value below root, parents first and keys in order.
func Walk(root Value, visit func(Path, Value)) { walk(nil, root, visit) }

func walk(path Path, value Value, visit func(Path, Value)) {
	if len(path) > 0 {
		visit(path, value)
	}
	switch node := value.(type) {
	case Map:
		for _, key := range Keys(node) {
			walk(path.Child(key), node[key], visit)
		}
	case List:
		for i, item := range node {
			walk(path.Index(i), item, visit)
		}
	}
}

// IsLeaf reports whether a value has nothing below it.
func IsLeaf(value Value) bool {
	switch node := value.(type) {
	case Map:
		return len(node) == 0
	case List:
		return len(node) == 0
	}
	return true
}

// Change is one leaf that differs between two trees. A side on which it is absent is nil.
type Change struct {
	Path          Path
	Before, After Value
}

// Diff lists the leaves that were added or changed, and then those that were removed.
func Diff(before, after Value) []Change {
	var changes []Change
	Walk(after, func(path Path, value Value) {
		if !IsLeaf(value) {
			return
		}
		if old, _ := Get(before, path...); !Equal(old, value) {
			changes = append(changes, Change{Path: path, Before: old, After: value})
		}
	})
	Walk(before, func(path Path, value Value) {
		if _, kept := Get(after, path...); !kept && value != nil && IsLeaf(value) {
			changes = append(changes, Change{Path: path, Before: value})
		}
	})
	return changes
}
