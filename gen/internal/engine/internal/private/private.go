// Package private reaches the unexported fields of upstream's structs. Each function panics if upstream has changed the field.
package private

import "reflect"

// Field points to a field of the struct that owner points to.
func Field[T any](owner any, name string) *T { return pointer(owner, name).Interface().(*T) }

// Value returns a field whose type cannot be named.
func Value(owner any, name string) any { return pointer(owner, name).Elem().Interface() }

func pointer(owner any, name string) reflect.Value {
	field := reflect.ValueOf(owner).Elem().FieldByName(name)
	return reflect.NewAt(field.Type(), field.Addr().UnsafePointer())
}
