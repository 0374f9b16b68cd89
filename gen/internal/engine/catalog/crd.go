package catalog

import (
	"cmp"
	"encoding/json"
	"slices"

	"github.com/docproof/docproof/gen/internal/util/jsontree"
)

// ObjectMeta is the key of the type of every object's metadata.
const ObjectMeta = "k8s.io/apimachinery/pkg/apis/meta/v1.ObjectMeta"

// FromCRD returns a kind for each version of a CRD that has a schema, the stored one first. Admission gives such
// a kind its schema's defaults and no others.
func FromCRD(crd json.RawMessage) (kinds []*Kind) {
	spec := jsontree.At[jsontree.Map](jsontree.DecodeMap(crd), "spec")
	versions := jsontree.Maps(spec, "versions")
	if len(versions) == 0 {
		versions = []jsontree.Map{{"name": spec["version"]}}
	}
	for _, version := range versions {
		schema := jsontree.At[jsontree.Map](version, "schema", "openAPIV3Schema")
		shared := schema == nil
		if shared {
			schema = jsontree.At[jsontree.Map](spec, "validation", "openAPIV3Schema")
		}
		kind := &Kind{
			Name: jsontree.At[string](spec, "names", "kind"), Origin: Project, Defaults: map[string]Default{},
			APIVersion: jsontree.At[string](spec, "group") + "/" + jsontree.At[string](version, "name"),
		}
		kind.Root = schemaReader{kind: kind, partial: shared}.field("", "", schema).Object
		if kind.Root == nil {
			continue
		}
		kind.Root.Fields = slices.DeleteFunc(kind.Root.Fields, func(field *Field) bool { return field.Name == "metadata" })
		kind.Root.Fields = append(kind.Root.Fields, &Field{Name: "metadata", Type: Object, Of: ObjectMeta, Object: types()[ObjectMeta]})
		if version["storage"] == true {
			kinds = slices.Insert(kinds, 0, kind)
		} else {
			kinds = append(kinds, kind)
		}
	}
	return kinds
}

type schemaReader struct {
	kind *Kind
	// partial is set for a v1beta1 schema, which could leave out whatever it did not care to check.
	partial bool
}

func (r schemaReader) field(name, path string, schema jsontree.Map) *Field {
	text := Describe(jsontree.At[string](schema, "description"))
	field := &Field{Name: name, Nullable: true, Doc: text.Summary, DefaultDoc: text.Default, Deprecated: text.Deprecated}
	if path != "" && schema["default"] != nil && jsontree.IsScalar(schema["default"]) {
		r.kind.Defaults[path[1:]] = Default{Values: []string{jsontree.Text(schema["default"])}}
	}
	entries := jsontree.At[jsontree.Map](schema, "additionalProperties")
	if entries != nil {
		field.Map = true
		schema = entries
	}
	items := jsontree.At[jsontree.Map](schema, "items")
	if items != nil {
		field.List = true
		schema = items
	}
	field.Type = cmp.Or(jsontree.At[string](schema, "type"), String)
	field.Values = jsontree.Strings(schema, "enum")
	field.Closed = len(field.Values) > 0
	properties := jsontree.At[jsontree.Map](schema, "properties")
	field.Open = r.partial || schema["x-kubernetes-preserve-unknown-fields"] == true || schema["x-kubernetes-embedded-resource"] == true ||
		field.Type == Object && properties == nil
	if properties != nil {
		field.Type = Object
		field.Object = &Type{}
		for _, key := range jsontree.Keys(properties) {
			field.Object.Fields = append(field.Object.Fields, r.field(key, path+"."+key, jsontree.At[jsontree.Map](properties, key)))
		}
	}
	return field
}
