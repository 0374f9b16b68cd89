// Package jsontree reads and edits decoded manifests by field path. It is where untyped data stays:
// a manifest of any kind is a tree of maps, lists and scalars.
package jsontree

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
)

// Value is a Map, a List, a string, a json.Number, a bool or nil. Other numbers may be put in.
type Value = any

// Map is a JSON object.
type Map = map[string]Value

// List is a JSON array.
type List = []Value

// Decode parses JSON, keeping numbers as written.
func Decode(data []byte) (Value, error) {
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.UseNumber()
	var value Value
	err := decoder.Decode(&value)
	return value, err
}

// DecodeMap parses a JSON object that docproof itself encoded. Anything else gives nil.
func DecodeMap(data []byte) Map {
	value, _ := Decode(data)
	object, _ := value.(Map)
	return object
}

// Encode writes compact JSON with sorted keys.
func Encode(value Value) json.RawMessage {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(value); err != nil {
		panic(fmt.Sprintf("jsontree: not a tree: %v", err))
	}
	return bytes.TrimSuffix(out.Bytes(), []byte("\n"))
}

// Clone copies a tree.
func Clone[T Value](value T) T {
	switch node := Value(value).(type) {
	case Map:
		copied := make(Map, len(node))
		for key, child := range node {
			copied[key] = Clone(child)
		}
		return Value(copied).(T)
	case List:
		copied := make(List, len(node))
		for i, child := range node {
			copied[i] = Clone(child)
		}
		return Value(copied).(T)
	}
	return value
}

// Equal reports whether two trees encode alike.
func Equal(a, b Value) bool { return bytes.Equal(Encode(a), Encode(b)) }

// Keys returns a map's keys in order.
func Keys(object Map) []string { return slices.Sorted(maps.Keys(object)) }

// Text writes a value for a reader: a string as it is, anything else as JSON.
func Text(value Value) string {
	if text, ok := value.(string); ok && text != "" {
		return text
	}
	return string(Encode(value))
}

// IsScalar reports whether a value is a string, a number or a boolean.
func IsScalar(value Value) bool {
	switch value.(type) {
	case nil, Map, List:
		return false
	}
	return true
}
