package manifest

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/docproof/docproof/gen/internal/diag"
	"github.com/docproof/docproof/gen/internal/diag/reason"
	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/util/jsontree"
)

// Document is one object as its author wrote it.
type Document struct {
	engine.Object
	// Tree is the decoded JSON. It is shared, and must be cloned to be changed.
	Tree jsontree.Map
	// Elided is set when the author marked that parts are left out.
	Elided bool
	// Emptied lists the keys that are not in Tree because their values are left out.
	Emptied      []jsontree.Path
	Placeholders []Placeholder
	// Suspects are values such as MY_NAME, which are placeholders only if their fields cannot hold them.
	Suspects []Placeholder
	// Output is set for what a command printed, and Templated for an object with template actions between its fields.
	Output, Templated bool
	// TakenFor says what a fragment was taken for, if the author did not say. Shared is set if other kinds have
	// the same fields, and may have other rules for them.
	TakenFor string
	Shared   bool
	// Applied is set when a command sends the object to a server, so that it must be whole.
	Applied bool
	// Destination is the cluster, the namespace or the file that a command sends the object to, as it is written.
	Destination string
	// File is the file that a command writes the object to, or that its opening comment names.
	File string
	// Printed is, after AsInput, the tree with all that a control plane wrote into it.
	Printed jsontree.Map

	parsed *parsed
	root   *yaml.Node
	// piece is set if the written text has no type of its own, and at is then where in the object it belongs.
	piece bool
	at    jsontree.Path
}

// IsPiece reports whether only a piece of the object is written, without its apiVersion and kind.
func (d *Document) IsPiece() bool { return d.piece }

// PiecePath returns where in the object a piece belongs.
func (d *Document) PiecePath() jsontree.Path { return d.at }

// ShapeOnly reports whether only the object's fields and their types can be judged.
func (d *Document) ShapeOnly() bool { return d.Output || d.Templated || d.Shared }

// AsInput returns the manifest behind command output: the object without what a control plane wrote into it.
// A cluster or a node keeps its status.
func (d *Document) AsInput() *Document {
	input := *d
	input.Output, input.Tree, input.Printed = false, jsontree.Clone(d.Tree), d.Tree
	if !d.IsCluster() && !d.IsNode() {
		delete(input.Tree, "status")
	}
	metadata := jsontree.At[jsontree.Map](input.Tree, "metadata")
	for _, key := range []string{"uid", "resourceVersion", "generation", "creationTimestamp", "managedFields", "selfLink", "finalizers"} {
		delete(metadata, key)
	}
	for _, marks := range []string{"labels", "annotations"} {
		maps.DeleteFunc(jsontree.At[jsontree.Map](metadata, marks), func(key string, _ jsontree.Value) bool {
			return strings.Contains(key, "propagationpolicy.karmada.io/")
		})
	}
	input.Object = ObjectOf(input.Tree)
	return &input
}

func newDocument(p *parsed, root *yaml.Node, value jsontree.Map, elided bool) *Document {
	return (&Document{parsed: p, root: root, Elided: elided}).read(value)
}

func (d *Document) read(value jsontree.Map) *Document {
	d.Templated = d.parsed.templated
	d.Tree, _ = d.clean(nil, value).(jsontree.Map)
	d.Object = ObjectOf(d.Tree)
	return d
}

// ObjectOf encodes a tree and reads out its identity.
func ObjectOf(tree jsontree.Map) engine.Object {
	return engine.Object{JSON: jsontree.Encode(tree), Ref: engine.Ref{
		APIVersion: jsontree.At[string](tree, "apiVersion"),
		Kind:       jsontree.At[string](tree, "kind"),
		Namespace:  jsontree.At[string](tree, "metadata", "namespace"),
		Name:       jsontree.At[string](tree, "metadata", "name"),
	}}
}

// clean copies a value without what masking left in it, and records its placeholders.
func (d *Document) clean(path jsontree.Path, value jsontree.Value) jsontree.Value {
	switch node := value.(type) {
	case jsontree.Map:
		cleaned := make(jsontree.Map, len(node))
		for _, key := range jsontree.Keys(node) {
			child := path.Child(unmask(key))
			if node[key] == nil && d.Elided {
				if !variables.MatchString(unmask(key)) {
					d.Emptied = append(d.Emptied, child)
				}
				continue
			}
			d.notePlaceholder(child, key, true)
			cleaned[unmask(key)] = d.clean(child, node[key])
		}
		return cleaned
	case jsontree.List:
		cleaned := make(jsontree.List, 0, len(node))
		for _, item := range node {
			if item != nil || !d.Elided {
				cleaned = append(cleaned, d.clean(path.Index(len(cleaned)), item))
			}
		}
		return cleaned
	case string:
		d.notePlaceholder(path, node, false)
		return unmask(node)
	case bool:
		if !node {
			d.noteLetterN(path)
		}
	}
	return value
}

// Span is the object's first key.
func (d *Document) Span() diag.Span { return d.Locate(nil) }

// Locate returns the key of a field, or else the nearest key above it. For an item of a list it is
// the item's first key or its value.
func (d *Document) Locate(path jsontree.Path) diag.Span {
	key, _, _ := d.find(path)
	for len(key.Content) > 0 {
		key = key.Content[0]
	}
	return d.parsed.span(key)
}

// Scalar returns where a field's value is written, if it is a plain or quoted scalar on one line.
func (d *Document) Scalar(path jsontree.Path) (diag.Span, bool) {
	_, value, found := d.find(path)
	span := d.parsed.span(value)
	return span, found && span.End > span.Start
}

// Line returns the text of the line that a span starts in.
func (d *Document) Line(span diag.Span) string {
	source := d.parsed.source
	i, _ := slices.BinarySearchFunc(source, span.Start+1, func(l line, offset int) int { return l.offset - offset })
	return source[max(i-1, 0)].text
}

// Keys returns the keys of the mapping at path in the order that they are written.
func (d *Document) Keys(path jsontree.Path) []string {
	var keys []string
	if _, value, found := d.find(path); found && value.Kind == yaml.MappingNode {
		for i := 0; i < len(value.Content); i += 2 {
			keys = append(keys, unmask(value.Content[i].Value))
		}
	}
	return keys
}

func (d *Document) find(path jsontree.Path) (key, value *yaml.Node, found bool) {
	key, value = d.root, d.root
	if found = slices.ContainsFunc(d.Emptied, func(emptied jsontree.Path) bool { return slices.Equal(emptied, path) }); !found {
		path, found = jsontree.Resolve(d.Tree, path)
	}
	if !path.HasPrefix(d.at) {
		return key, value, false
	}
	for _, element := range path[len(d.at):] {
		childKey, child := childOf(value, element)
		if child == nil {
			return key, value, false
		}
		key, value = childKey, child
	}
	return key, value, found
}

func childOf(parent *yaml.Node, element string) (key, value *yaml.Node) {
	switch parent.Kind {
	case yaml.AliasNode:
		return childOf(parent.Alias, element)
	case yaml.SequenceNode:
		if i, err := strconv.Atoi(element); err == nil && i < len(parent.Content) {
			return parent.Content[i], parent.Content[i]
		}
	case yaml.MappingNode:
		for i := 0; i < len(parent.Content); i += 2 {
			if unmask(parent.Content[i].Value) == element {
				return parent.Content[i], parent.Content[i+1]
			}
		}
		if element != "<<" {
			if _, merged := childOf(parent, "<<"); merged != nil {
				return childOf(merged, element)
			}
		}
	}
	return nil, nil
}

// addObjects adds a document that has an apiVersion and a kind: itself, or its items if it is a list.
func (b *Block) addObjects(p *parsed, from snippet) {
	b.Fragments = append(b.Fragments, p.orphans()...)
	tree, _ := p.value.(jsontree.Map)
	kind := jsontree.At[string](tree, "kind")
	_, itemNodes := childOf(p.root, "items")
	items, hasItems := tree["items"].(jsontree.List)
	isList := kind == "List" || strings.HasSuffix(kind, "List") && hasItems && jsontree.At[string](tree, "metadata", "name") == ""
	if !isList {
		b.add(newDocument(p, p.root, tree, p.isElided() || from.patch || p.isMarkedAsPatch()), from)
		return
	}
	if itemNodes == nil || len(itemNodes.Content) != len(items) || len(items) == 0 {
		b.skip(p.source, reason.NotAManifest.With("a list with no items"))
		return
	}
	for i, node := range itemNodes.Content {
		item, _ := items[i].(jsontree.Map)
		if item != nil && kind != "List" {
			jsontree.Fill(item, tree["apiVersion"], "apiVersion")
			jsontree.Fill(item, strings.TrimSuffix(kind, "List"), "kind")
		}
		if !hasType(item) {
			b.Fragments = append(b.Fragments, Fragment{Span: p.span(node), Reason: reason.NotAManifest.With("no apiVersion and kind")})
			continue
		}
		end := len(p.lines) + 1
		if i+1 < len(items) {
			end = itemNodes.Content[i+1].Line
		}
		elided := slices.ContainsFunc(p.elisions, func(e elision) bool { return node.Line <= e.line && e.line < end })
		b.add(newDocument(p, node, item, elided || from.patch), from)
	}
}

var referenceKeys = []string{"apiVersion", "kind", "name", "namespace", "uid", "labelSelector", "resourceVersion"}

func (b *Block) add(d *Document, from snippet) {
	isReference := !slices.ContainsFunc(jsontree.Keys(d.Tree), func(key string) bool { return !slices.Contains(referenceKeys, key) })
	switch {
	case d.IsUnknown(jsontree.Path{"apiVersion"}) || d.IsUnknown(jsontree.Path{"kind"}):
		b.Fragments = append(b.Fragments, Fragment{Span: d.Span(), Reason: reason.PlaceholderValue.With("its apiVersion or kind is a placeholder")})
	case isReference && !d.Elided:
		b.Fragments = append(b.Fragments, Fragment{Span: d.Span(), Reason: reason.NotAManifest.With("a reference to an object, not a manifest")})
	default:
		d.Applied, d.Destination, d.File = from.applied, from.destination, cmp.Or(from.file, d.parsed.fileNamed())
		d.Output = from.output || wasStored(d.Tree) || isFilled(d.Tree["status"]) && !d.IsCluster() && !d.IsNode()
		b.Documents = append(b.Documents, d)
	}
}

// wasStored reports whether an object has the metadata that only a server writes.
func wasStored(tree jsontree.Map) bool {
	has := func(key string) bool { return jsontree.At[string](tree, "metadata", key) != "" }
	return has("creationTimestamp") || has("uid") && has("resourceVersion")
}

// isFilled reports whether a value has a leaf that is not empty or zero. Generators write a status of such leaves.
func isFilled(value jsontree.Value) bool {
	filled := false
	jsontree.Walk(value, func(_ jsontree.Path, child jsontree.Value) {
		filled = filled || jsontree.IsLeaf(child) && !slices.Contains([]string{"null", `""`, "0", "{}", "[]"}, string(jsontree.Encode(child)))
	})
	return filled
}
