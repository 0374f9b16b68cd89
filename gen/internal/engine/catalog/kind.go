package catalog

import (
	"slices"
	"strings"
	"sync"
)

// Origin says whose a kind or a program is.
type Origin string

// The origins.
const (
	Kubernetes Origin = "Kubernetes"
	Karmada    Origin = "Karmada"
	Project    Origin = "project"
)

// Kind is one version of a kind.
type Kind struct {
	Name       string `json:"name"`
	APIVersion string `json:"apiVersion"`
	Origin     Origin `json:"origin"`
	// Type is the key of Root among the linked types.
	Type string `json:"type"`
	Root *Type  `json:"-"`
	// Defaults holds what admission sets, by the field's path.
	Defaults map[string]Default `json:"defaults,omitempty"`

	indexed sync.Once
	byName  map[string][]*Place
}

// Default is what admission gives a field that is left out of a parent which is present.
type Default struct {
	// Values starts with the value in an empty parent. Any others are given beside certain values of other fields.
	Values []string `json:"values,omitempty"`
	// Copied is set if the value comes from another field.
	Copied bool `json:"copied,omitempty"`
	// WithoutParent is the value that takes effect when the parent is absent too, if there is one.
	WithoutParent string `json:"withoutParent,omitempty"`
}

// Type is an object with declared fields.
type Type struct {
	Key    string   `json:"key"`
	Fields []*Field `json:"fields"`
}

// The JSON types of fields. An int-or-string and a quantity are strings.
const (
	Boolean = "boolean"
	Integer = "integer"
	Number  = "number"
	String  = "string"
	Object  = "object"
)

// Field is a field of a Type. Of a list or a map, Type and Object describe the elements.
type Field struct {
	Name string `json:"name"`
	// GoName is set if it differs from Name by more than case.
	GoName string `json:"goName,omitempty"`
	Type   string `json:"type"`
	List   bool   `json:"list,omitempty"`
	Map    bool   `json:"map,omitempty"`
	// Of is the key of Object.
	Of     string `json:"of,omitempty"`
	Object *Type  `json:"-"`
	// Open is set if it may hold fields that are not declared.
	Open bool `json:"open,omitempty"`
	// Nullable is set if being absent differs from being zero.
	Nullable bool   `json:"nullable,omitempty"`
	Doc      string `json:"doc,omitempty"`
	// DefaultDoc holds the sentences of the whole description that speak of a default.
	DefaultDoc string `json:"defaultDoc,omitempty"`
	Deprecated string `json:"deprecated,omitempty"`
	// Values are those that upstream names, and Closed says that it takes no others.
	Values []string `json:"values,omitempty"`
	Closed bool     `json:"closed,omitempty"`
	// DeprecatedValues holds upstream's note on each.
	DeprecatedValues map[string]string `json:"deprecatedValues,omitempty"`
}

// IsScalar reports whether the field holds one value.
func (f *Field) IsScalar() bool { return f.Type != Object && !f.List && !f.Map }

// IsCalled reports whether a name is the field's in JSON or in Go, in any case.
func (f *Field) IsCalled(name string) bool {
	return strings.EqualFold(f.Name, name) || strings.EqualFold(f.GoName, name)
}

// TypeName is the type as `kubectl explain` would put it.
func (f *Field) TypeName() string {
	name := f.Type
	if f.Of != "" {
		name = f.Of[strings.LastIndex(f.Of, ".")+1:]
	}
	switch {
	case f.Map:
		return "map[string]" + name
	case f.List:
		return "[]" + name
	}
	return name
}

// Field returns the field of that name, or nil. A nil type has none.
func (t *Type) Field(name string) *Field {
	for _, field := range t.All() {
		if field.IsCalled(name) {
			return field
		}
	}
	return nil
}

// All returns the fields. A nil type has none.
func (t *Type) All() []*Field {
	if t == nil {
		return nil
	}
	return t.Fields
}

// Place is a field at one path of a kind.
type Place struct {
	*Field
	Kind *Kind
	// Parent is nil for a field of the root.
	Parent *Place
}

// Top returns the place of the whole object.
func (k *Kind) Top() *Place { return &Place{Field: &Field{Type: Object, Object: k.Root}, Kind: k} }

// Child returns the place of one of the place's own fields.
func (p *Place) Child(field *Field) *Place {
	if p.Name == "" {
		return &Place{Field: field, Kind: p.Kind}
	}
	return &Place{Field: field, Kind: p.Kind, Parent: p}
}

// Path is like spec.ports.name, with no indices.
func (p *Place) Path() string {
	if p.Parent == nil {
		return p.Name
	}
	return p.Parent.Path() + "." + p.Name
}

// Default returns what admission sets there.
func (p *Place) Default() Default { return p.Kind.Defaults[p.Path()] }

// Walk visits every place below one, parents first. It enters a type that holds itself only once.
func (p *Place) Walk(visit func(*Place)) {
	for above := p.Parent; above != nil; above = above.Parent {
		if above.Object == p.Object {
			return
		}
	}
	for _, field := range p.Object.All() {
		child := p.Child(field)
		visit(child)
		child.Walk(visit)
	}
}

// Places returns the kind's places by their names in lower case, the shallowest first. Callers must not change it.
func (k *Kind) Places() map[string][]*Place {
	k.indexed.Do(func() {
		k.byName = map[string][]*Place{}
		k.Top().Walk(func(place *Place) {
			for _, name := range []string{place.Name, place.GoName} {
				if name != "" {
					k.byName[strings.ToLower(name)] = append(k.byName[strings.ToLower(name)], place)
				}
			}
		})
		for _, places := range k.byName {
			slices.SortStableFunc(places, func(a, b *Place) int { return a.Depth() - b.Depth() })
		}
	})
	return k.byName
}

// Depth counts the names in the place's path.
func (p *Place) Depth() int {
	if p.Parent == nil {
		return 1
	}
	return p.Parent.Depth() + 1
}
