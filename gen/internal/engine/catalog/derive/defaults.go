package main

import (
	"slices"
	"strings"

	policyv1alpha1 "github.com/karmada-io/karmada/pkg/apis/policy/v1alpha1"

	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/engine/admission"
	"github.com/docproof/docproof/gen/internal/engine/catalog"
	"github.com/docproof/docproof/gen/internal/util/jsontree"
)

// A default that holds one of these was copied from the object.
const (
	probeText   = "probe"
	probeNumber = 4321
)

// findDefaults admits an object for each parent of the kind, with that parent empty, and notes what is filled in.
func findDefaults(server *admission.Server, kind *catalog.Kind) {
	kind.Defaults = map[string]catalog.Default{}
	p := prober{server, kind}
	p.examine(kind.Top())
	kind.Top().Walk(func(place *catalog.Place) {
		top, _, _ := strings.Cut(place.Path(), ".")
		if place.Object != nil && top != "metadata" && top != "status" {
			p.examine(place)
		}
	})
	// Here it is the scheduler, and not admission, that gives an absent parent its meaning.
	for path, found := range kind.Defaults {
		if strings.HasSuffix(path, ".replicaScheduling.replicaSchedulingType") {
			found.WithoutParent = string(new(policyv1alpha1.Placement).ReplicaSchedulingType())
			kind.Defaults[path] = found
		}
	}
}

type prober struct {
	server *admission.Server
	kind   *catalog.Kind
}

func (p prober) examine(parent *catalog.Place) {
	if !p.note(parent, jsontree.Map{}) {
		return
	}
	// One field's default may turn on another field.
	for _, field := range parent.Object.Fields {
		for _, value := range samples(field) {
			p.note(parent, jsontree.Map{field.Name: value})
		}
	}
	if parent.Name == "" || parent.List {
		return
	}
	above := parent.Parent
	if above == nil {
		above = p.kind.Top()
	}
	unasked := jsontree.At[jsontree.Map](p.admit(above, jsontree.Map{}), parent.Name)
	for name, value := range unasked {
		path := parent.Path() + "." + name
		found := p.kind.Defaults[path]
		if len(found.Values) > 0 {
			found.WithoutParent = jsontree.Text(value)
			p.kind.Defaults[path] = found
		}
	}
}

func samples(field *catalog.Field) (values []jsontree.Value) {
	switch {
	case field.List || field.Map || field.Name == "apiVersion" || field.Name == "kind" || field.Name == "metadata":
	case field.Closed:
		for _, value := range field.Values {
			values = append(values, value)
		}
	case field.Type == catalog.Boolean:
		values = append(values, true)
	case field.Type == catalog.Integer:
		values = append(values, probeNumber)
	case field.Type == catalog.Object:
		values = append(values, jsontree.Map{})
	case field.Name == "image":
		values = append(values, probeText+":latest", probeText+":1")
	}
	return values
}

// note records the fields that admission adds to a parent, and reports whether there are any.
func (p prober) note(parent *catalog.Place, written jsontree.Map) (added bool) {
	stored := p.admit(parent, written)
	for _, field := range parent.Object.Fields {
		value := stored[field.Name]
		if value == nil || written[field.Name] != nil || !field.IsScalar() {
			continue
		}
		text := jsontree.Text(value)
		// Go writes some fields out even when they are not set.
		if value == "" || !field.Nullable && (text == "0" || text == "false") {
			continue
		}
		path := parent.Child(field).Path()
		found := p.kind.Defaults[path]
		if text == engine.Masked || strings.Contains(text, probeText) || text == jsontree.Text(probeNumber) {
			found.Copied = true
		} else if !slices.Contains(found.Values, text) {
			found.Values = append(found.Values, text)
		}
		p.kind.Defaults[path] = found
		added = true
	}
	return added
}

// admit puts content at a place of an otherwise empty object, and returns what admission leaves there.
func (p prober) admit(place *catalog.Place, content jsontree.Map) jsontree.Map {
	object := jsontree.Clone(content)
	var path jsontree.Path
	for at := place; at != nil && at.Name != ""; at = at.Parent {
		var value jsontree.Value = object
		if at.List {
			value = jsontree.List{value}
			path = slices.Insert(path, 0, "0")
		}
		if at.Map {
			value = jsontree.Map{probeText: value}
			path = slices.Insert(path, 0, probeText)
		}
		object = jsontree.Map{at.Name: value}
		path = slices.Insert(path, 0, at.Name)
	}
	object["apiVersion"] = p.kind.APIVersion
	object["kind"] = p.kind.Name
	object["metadata"] = jsontree.Map{"name": probeText, "namespace": probeText}
	stored := p.server.Defaulted(engine.Object{JSON: jsontree.Encode(object)})
	delete(stored, "apiVersion")
	delete(stored, "kind")
	return jsontree.At[jsontree.Map](stored, path...)
}
