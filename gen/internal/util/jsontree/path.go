package jsontree

import (
	"errors"
	"slices"
	"strconv"
	"strings"
)

// Path leads from a root to a value. An element is a map's key or a list's index in decimal.
type Path []string

// Child returns a longer path that shares no memory with p.
func (p Path) Child(elements ...string) Path { return append(p[:len(p):len(p)], elements...) }

// Index returns the path of an item of the list at p.
func (p Path) Index(i int) Path { return p.Child(strconv.Itoa(i)) }

// HasPrefix reports whether p is prefix or lies below it.
func (p Path) HasPrefix(prefix Path) bool {
	return len(p) >= len(prefix) && slices.Equal(p[:len(prefix)], prefix)
}

// String writes the path as Kubernetes does: spec.a[0].b, or metadata.labels[a.b/c].
func (p Path) String() string {
	var out strings.Builder
	for i, element := range p {
		_, err := strconv.Atoi(element)
		switch {
		case err == nil || strings.ContainsAny(element, ".[ ") || element == "":
			out.WriteString("[" + element + "]")
		case i > 0:
			out.WriteString("." + element)
		default:
			out.WriteString(element)
		}
	}
	return out.String()
}

// ParsePath reads a path like spec.a[0].b. A key with dots may stand in brackets, with or without quotes.
func ParsePath(text string) (Path, error) {
	var path Path
	rest := strings.TrimPrefix(text, ".")
	for rest != "" {
		var element string
		if rest[0] == '[' {
			var closed bool
			if element, rest, closed = strings.Cut(rest[1:], "]"); !closed {
				return nil, errors.New("a [ is not closed")
			}
			element = strings.Trim(element, `"'`)
		} else {
			end := strings.IndexAny(rest, ".[")
			if end < 0 {
				end = len(rest)
			}
			element, rest = rest[:end], rest[end:]
		}
		if element == "" || rest == "." {
			return nil, errors.New("a part of it is empty")
		}
		path = append(path, element)
		rest = strings.TrimPrefix(rest, ".")
	}
	if len(path) == 0 {
		return nil, errors.New("it is empty")
	}
	return path, nil
}

// Resolve follows path as far as it exists in root, and reports whether that is all the way.
// Authors and upstream both write keys such as app.kubernetes.io/name without brackets, so elements
// are joined again where that finds a key.
func Resolve(root Value, path Path) (reached Path, complete bool) {
	for len(path) > 0 {
		taken := 1
		child, ok := step(root, path[0])
		for !ok && taken < len(path) {
			taken++
			child, ok = step(root, strings.Join(path[:taken], "."))
		}
		if !ok {
			return reached, false
		}
		reached = append(reached, strings.Join(path[:taken], "."))
		root, path = child, path[taken:]
	}
	return reached, true
}

func step(parent Value, element string) (Value, bool) {
	switch node := parent.(type) {
	case Map:
		child, ok := node[element]
		return child, ok
	case List:
		if i, err := strconv.Atoi(element); err == nil && i >= 0 && i < len(node) {
			return node[i], true
		}
	}
	return nil, false
}

// Get returns the value at path.
func Get(root Value, path ...string) (Value, bool) {
	for _, element := range path {
		var ok bool
		if root, ok = step(root, element); !ok {
			return nil, false
		}
	}
	return root, true
}

// At returns the value at path if it is a T, else the zero T.
func At[T Value](root Value, path ...string) T {
	value, _ := Get(root, path...)
	typed, _ := value.(T)
	return typed
}

// Maps returns the items of the list at path that are maps.
func Maps(root Value, path ...string) []Map {
	return items[Map](root, path)
}

// Strings returns the items of the list at path that are strings.
func Strings(root Value, path ...string) []string {
	return items[string](root, path)
}

func items[T Value](root Value, path Path) []T {
	var typed []T
	for _, item := range At[List](root, path...) {
		if item, ok := item.(T); ok {
			typed = append(typed, item)
		}
	}
	return typed
}

// Int returns the whole number at path.
func Int(root Value, path ...string) (int, bool) {
	value, _ := Get(root, path...)
	number, err := strconv.Atoi(string(Encode(value)))
	return number, err == nil
}

// Set puts value at path, making maps on the way. It does nothing where a scalar is in the way.
func Set(root Value, value Value, path ...string) {
	if len(path) > 1 {
		child, _ := step(root, path[0])
		if child == nil {
			child = Map{}
			Set(root, child, path[0])
		}
		Set(child, value, path[1:]...)
		return
	}
	switch node := root.(type) {
	case Map:
		node[path[0]] = value
	case List:
		if i, err := strconv.Atoi(path[0]); err == nil && i >= 0 && i < len(node) {
			node[i] = value
		}
	}
}

// Fill sets path unless it already has a value.
func Fill(root Value, value Value, path ...string) {
	if present, _ := Get(root, path...); present == nil {
		Set(root, value, path...)
	}
}

// Delete removes the key at path.
func Delete(root Value, path ...string) {
	delete(At[Map](root, path[:len(path)-1]...), path[len(path)-1])
}

// LookUp returns the value at a path as an author writes it, or nil.
func LookUp(tree Value, path Path) Value {
	resolved, found := Resolve(tree, path)
	if !found {
		return nil
	}
	value, _ := Get(tree, resolved...)
	return value
}
