package admission

import (
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"reflect"
	"slices"
	"strings"
	"sync"

	structural "k8s.io/apiextensions-apiserver/pkg/apiserver/schema"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	kjson "sigs.k8s.io/json"

	"github.com/docproof/docproof/gen/internal/util/jsontree"
)

// shape is the layout of a value, from a Go type or a CRD's schema. It serves to locate and explain faults.
// A method returns nil where there is no such part, or where anything may stand.
type shape interface {
	// fields lists the declared fields of an object, in order.
	fields() []string
	field(name string) shape
	// entry is the shape of a map's values, and item that of a list's.
	entry() shape
	item() shape
	// mismatch says what is wrong with the type of a value, without looking inside it. It is empty if nothing is.
	mismatch(value jsontree.Value) string
}

// child is the shape of what stands under a key or an index.
func child(parent shape, element string) shape {
	if parent == nil {
		return nil
	}
	if item := parent.item(); item != nil {
		return item
	}
	if field := parent.field(element); field != nil {
		return field
	}
	return parent.entry()
}

func isMap(s shape) bool { return s != nil && s.entry() != nil }

func shapeAt(root shape, path jsontree.Path) shape {
	for _, element := range path {
		root = child(root, element)
	}
	return root
}

// typeOf names a value's type as OpenAPI does.
func typeOf(value jsontree.Value) string {
	switch value := value.(type) {
	case jsontree.Map:
		return "object"
	case jsontree.List:
		return "array"
	case string:
		return "string"
	case bool:
		return "boolean"
	case int64:
		return "integer"
	case float64:
		if value == math.Trunc(value) {
			return "integer"
		}
		return "number"
	}
	return "null"
}

// schemaShape is a node of a CRD's schema.
type schemaShape struct {
	node *structural.Structural
	// resource is set for a whole object, which has metadata whatever its schema says.
	resource bool
}

func schemaShapeOf(node *structural.Structural) shape {
	if node == nil {
		return nil
	}
	return schemaShape{node: node, resource: node.XEmbeddedResource}
}

func (s schemaShape) fields() []string {
	names := slices.Collect(maps.Keys(s.node.Properties))
	if s.resource {
		names = append(names, "apiVersion", "kind", "metadata")
	}
	slices.Sort(names)
	return slices.Compact(names)
}

func (s schemaShape) field(name string) shape {
	switch {
	case s.resource && name == "metadata":
		return goShapeOf(reflect.TypeFor[metav1.ObjectMeta]())
	case s.resource && (name == "apiVersion" || name == "kind"):
		return goShapeOf(reflect.TypeFor[string]())
	}
	if property, ok := s.node.Properties[name]; ok {
		return schemaShapeOf(&property)
	}
	return nil
}

func (s schemaShape) entry() shape {
	if s.node.AdditionalProperties == nil {
		return nil
	}
	return schemaShapeOf(s.node.AdditionalProperties.Structural)
}

func (s schemaShape) item() shape { return schemaShapeOf(s.node.Items) }

func (s schemaShape) mismatch(value jsontree.Value) string {
	want, got := s.node.Type, typeOf(value)
	if s.node.XIntOrString {
		if got == "integer" || got == "string" {
			return ""
		}
		want = "integer or string"
	}
	if want == "" || want == got || want == "number" && got == "integer" {
		return ""
	}
	return fmt.Sprintf("must be of type %s, not %s", want, got)
}

// goShape is a Go type as the server's JSON decoder sees it.
type goShape struct {
	// Type is not embedded: its MethodByName would make the linker keep every method, and the browser engine much larger.
	Type reflect.Type
	// opaque is set for a type that decodes itself, such as a quantity or a time.
	opaque bool
}

func goShapeOf(t reflect.Type) shape {
	for t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	isBytes := t.Kind() == reflect.Slice && t.Elem().Kind() == reflect.Uint8
	return goShape{Type: t, opaque: isBytes || reflect.PointerTo(t).Implements(reflect.TypeFor[json.Unmarshaler]())}
}

// jsonFields remembers the result of fieldTypes by type.
var jsonFields sync.Map

func (s goShape) fieldTypes() map[string]reflect.Type {
	if s.opaque || s.Type.Kind() != reflect.Struct {
		return nil
	}
	if known, ok := jsonFields.Load(s.Type); ok {
		return known.(map[string]reflect.Type)
	}
	types := map[string]reflect.Type{}
	for field := range s.Type.Fields() {
		switch name, _, _ := strings.Cut(field.Tag.Get("json"), ","); {
		case name == "" && field.Anonymous:
			maps.Copy(types, goShapeOf(field.Type).(goShape).fieldTypes())
		case name != "" && name != "-":
			types[name] = field.Type
		}
	}
	jsonFields.Store(s.Type, types)
	return types
}

func (s goShape) fields() []string { return slices.Sorted(maps.Keys(s.fieldTypes())) }

func (s goShape) field(name string) shape {
	if t, ok := s.fieldTypes()[name]; ok {
		return goShapeOf(t)
	}
	return nil
}

func (s goShape) entry() shape { return s.elements(reflect.Map) }
func (s goShape) item() shape  { return s.elements(reflect.Slice) }

func (s goShape) elements(container reflect.Kind) shape {
	if s.opaque || s.Type.Kind() != container {
		return nil
	}
	return goShapeOf(s.Type.Elem())
}

func (s goShape) mismatch(value jsontree.Value) string {
	want, got := s.typeName(), typeOf(value)
	if !s.opaque && want == got && got != "integer" {
		return ""
	}
	err := kjson.UnmarshalCaseSensitivePreserveInts(jsontree.Encode(value), reflect.New(s.Type).Interface())
	switch {
	case err == nil:
		return ""
	case want == "integer" && got == "integer":
		return "cannot unmarshal: it does not fit in " + s.Type.Kind().String()
	case s.Type.Kind() == reflect.Slice && got == "string" && s.opaque:
		return "must be base64: " + err.Error()
	case s.opaque && (got == "string" || want == ""):
		return strings.TrimPrefix(err.Error(), "json: ")
	}
	return fmt.Sprintf("cannot unmarshal %s: must be of type %s", got, want)
}

// typeName is empty for a type that decodes itself in a way not known here.
func (s goShape) typeName() string {
	if s.opaque {
		switch s.Type.Name() {
		case "IntOrString":
			return "integer or string"
		case "Quantity":
			return "number or string"
		case "", "Time", "MicroTime", "Duration":
			return "string"
		}
		return ""
	}
	switch s.Type.Kind() {
	case reflect.Struct, reflect.Map:
		return "object"
	case reflect.Slice:
		return "array"
	case reflect.String:
		return "string"
	case reflect.Bool:
		return "boolean"
	case reflect.Float32, reflect.Float64:
		return "number"
	}
	return "integer"
}
