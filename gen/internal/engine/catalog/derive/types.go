package main

import (
	"cmp"
	"encoding/json"
	"maps"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"github.com/docproof/docproof/gen/internal/engine/catalog"
	"github.com/docproof/docproof/gen/internal/engine/catalog/describe"
)

func keyOf(t reflect.Type) string { return t.PkgPath() + "." + t.Name() }

// readTypes returns every type that the roots reach, and a line of Go names for each of their packages.
func readTypes(roots []reflect.Type) (types []*catalog.Type, names []string, err error) {
	reached := map[reflect.Type]bool{}
	for _, root := range roots {
		reach(root, reached)
	}
	paths := map[string]bool{}
	for t := range reached {
		if t.PkgPath() != "" {
			paths[t.PkgPath()] = true
		}
	}
	packages := slices.Sorted(maps.Keys(paths))
	sources, err := describe.ReadSources(packages...)
	if err != nil {
		return nil, nil, err
	}
	for t := range reached {
		if t.Kind() == reflect.Struct && !decodesItself(t) {
			types = append(types, &catalog.Type{Key: keyOf(t), Fields: fieldsOf(t, sources)})
		}
	}
	slices.SortFunc(types, func(a, b *catalog.Type) int { return cmp.Compare(a.Key, b.Key) })
	for _, path := range packages {
		names = append(names, strings.Join(sources[path].Names, " "))
	}
	return types, names, nil
}

func reach(t reflect.Type, reached map[reflect.Type]bool) {
	if reached[t] {
		return
	}
	reached[t] = true
	switch {
	case decodesItself(t):
	case t.Kind() == reflect.Struct:
		for field := range t.Fields() {
			reach(field.Type, reached)
		}
	case holdsElements(t):
		reach(t.Elem(), reached)
	}
}

func holdsElements(t reflect.Type) bool {
	return t.Kind() == reflect.Pointer || t.Kind() == reflect.Map || t.Kind() == reflect.Slice && t.Elem().Kind() != reflect.Uint8
}

func decodesItself(t reflect.Type) bool {
	return reflect.PointerTo(t).Implements(reflect.TypeFor[json.Unmarshaler]())
}

func fieldsOf(t reflect.Type, sources map[string]*describe.Source) (fields []*catalog.Field) {
	for declared := range t.Fields() {
		name, _, _ := strings.Cut(declared.Tag.Get("json"), ",")
		switch {
		case name == "-" || name == "" && !declared.Anonymous:
		case name == "" && declared.Type.Kind() == reflect.Pointer:
			fields = append(fields, fieldsOf(declared.Type.Elem(), sources)...)
		case name == "":
			fields = append(fields, fieldsOf(declared.Type, sources)...)
		default:
			fields = append(fields, fieldOf(name, declared, sources[t.PkgPath()].Comments[t.Name()+"."+declared.Name], sources))
		}
	}
	return fields
}

func fieldOf(name string, declared reflect.StructField, comment string, sources map[string]*describe.Source) *catalog.Field {
	text := catalog.Describe(describe.Prose(comment))
	field := &catalog.Field{Name: name, Doc: text.Summary, DefaultDoc: text.Default, Deprecated: text.Deprecated}
	if !strings.EqualFold(name, declared.Name) {
		field.GoName = declared.Name
	}
	t := declared.Type
	field.Nullable = t.Kind() == reflect.Pointer
	for ; holdsElements(t); t = t.Elem() {
		field.List = field.List || t.Kind() == reflect.Slice
		field.Map = field.Map || t.Kind() == reflect.Map
	}
	field.Type = jsonType(t)
	field.Open = field.Type == catalog.Object && decodesItself(t)
	if field.Type == catalog.Object && !field.Open {
		field.Of = keyOf(t)
	}
	if t.Kind() == reflect.String {
		addValues(field, comment, t.Name(), sources[t.PkgPath()])
	}
	return field
}

func jsonType(t reflect.Type) string {
	switch t.Kind() {
	case reflect.Bool:
		return catalog.Boolean
	case reflect.Float32, reflect.Float64:
		return catalog.Number
	case reflect.String, reflect.Slice:
		return catalog.String
	case reflect.Struct:
		if slices.Contains([]string{"Duration", "IntOrString", "MicroTime", "Quantity", "Time"}, t.Name()) {
			return catalog.String
		}
		return catalog.Object
	}
	return catalog.Integer
}

// These are the marks from which upstream's generators write `enum` into its schemas.
var (
	listedValues = regexp.MustCompile(`(?m)^\+kubebuilder:validation:Enum=(.+)$`)
	allConstants = regexp.MustCompile(`(?m)^\+(k8s:)?enum$`)
)

// addValues takes a nil source for a plain string.
func addValues(field *catalog.Field, comment, typeName string, source *describe.Source) {
	if source != nil {
		comment += source.Comments[typeName]
		for _, constant := range source.Constants {
			if constant.Type == typeName {
				addValue(field, constant)
			}
		}
	}
	field.Closed = allConstants.MatchString(comment) && len(field.Values) > 0
	listed := listedValues.FindStringSubmatch(comment)
	if listed != nil {
		field.Closed = true
		field.Values = strings.Split(strings.ReplaceAll(listed[1], `"`, ""), ";")
		maps.DeleteFunc(field.DeprecatedValues, func(value, _ string) bool { return !slices.Contains(field.Values, value) })
	}
}

func addValue(field *catalog.Field, constant describe.Constant) {
	if constant.Value == "" || slices.Contains(field.Values, constant.Value) {
		return
	}
	field.Values = append(field.Values, constant.Value)
	_, note, deprecated := strings.Cut(describe.Prose(constant.Comment), "Deprecated: ")
	if !deprecated {
		return
	}
	if field.DeprecatedValues == nil {
		field.DeprecatedValues = map[string]string{}
	}
	field.DeprecatedValues[constant.Value] = strings.Join(strings.Fields(note), " ")
}
