package scenario

import (
	"cmp"
	"slices"
	"strings"

	"github.com/docproof/docproof/gen/internal/diag"
	"github.com/docproof/docproof/gen/internal/parse/manifest"
	"github.com/docproof/docproof/gen/internal/util/jsontree"
)

// over completes an elided object from the one that it updates: what a step leaves out stays as it was.
// A part of a policy's spec that the step shows is taken whole, since its fields can exclude each other.
func (s *Source) over(earlier []*Object) (*Source, error) {
	if s.IsPiece() && s.IsPropagationPolicy() {
		return s.pieceOver(earlier)
	}
	for _, o := range slices.Backward(earlier) {
		if !s.Elided || s.IsPiece() || !o.Same(s.Ref) {
			continue
		}
		document, old := *s.Document, jsontree.Clone(o.Tree)
		document.Tree = jsontree.Clone(s.Tree)
		if s.IsTemplate() {
			fillFrom(document.Tree, old)
		}
		for key, value := range jsontree.At[jsontree.Map](old, "spec") {
			jsontree.Fill(document.Tree, value, "spec", key)
		}
		document.Object = manifest.ObjectOf(document.Tree)
		field, counted := replicaField(s.Ref)
		_, statesCount := jsontree.Get(s.Tree, "spec", field)
		return &Source{Document: &document, In: s.In, keepsCount: counted && !statesCount, muted: s.muted}, nil
	}
	return s, nil
}

// pieceOver puts a piece of a policy into the example's one policy, in place of what that has there.
func (s *Source) pieceOver(earlier []*Object) (*Source, error) {
	policies := slices.DeleteFunc(lastOfEach(earlier), func(o *Object) bool { return !o.IsPropagationPolicy() })
	if own := slices.IndexFunc(policies, func(o *Object) bool { return o.Name == cmp.Or(s.Name, assumedName) }); own >= 0 {
		policies = policies[own : own+1]
	}
	switch len(policies) {
	case 0:
		return s, nil
	case 1:
	default:
		return nil, diag.Invalidf("a step applies a piece of a policy, and the example has more than one: %s", strings.Join(names(policies), ", ")).
			WithHelp("apply the whole policy, with its name; `# ...` may stand for what stays")
	}
	document, old := *s.Document, policies[0].Tree
	document.Tree = jsontree.Clone(old)
	at := s.PiecePath()
	for i := range at {
		// A list that the policy lacks comes whole from the piece.
		if _, found := jsontree.Get(old, at[:i+1]...); !found {
			at = at[:i+1]
			break
		}
	}
	piece, _ := jsontree.Get(s.Tree, at...)
	jsontree.Set(document.Tree, jsontree.Clone(piece), at...)
	for _, kept := range []jsontree.Path{{"metadata", "name"}, {"metadata", "namespace"}, {"spec", "resourceSelectors"}} {
		if value, found := jsontree.Get(old, kept...); found {
			jsontree.Fill(document.Tree, value, kept...)
		}
	}
	document.Object = manifest.ObjectOf(document.Tree)
	return &Source{Document: &document, In: s.In}, nil
}

// withCount returns one of Kubernetes' own workloads with another number of replicas, and any other object as it is.
func (o *Object) withCount(count int32) *Object {
	field, counted := replicaField(o.Ref)
	if !counted {
		return o
	}
	tree := jsontree.Clone(o.Tree)
	jsontree.Set(tree, int64(count), "spec", field)
	return o.With(tree)
}

// fillFrom adds what a mapping lacks. It pairs the items of lists by name.
func fillFrom(tree, earlier jsontree.Map) {
	for key, old := range earlier {
		if tree[key] == nil {
			tree[key] = old
			continue
		}
		if inner, both := jsontree.At[jsontree.Map](tree, key), jsontree.At[jsontree.Map](earlier, key); inner != nil {
			fillFrom(inner, both)
		}
		olds := jsontree.Maps(earlier, key)
		for i, item := range jsontree.Maps(tree, key) {
			name := jsontree.At[string](item, "name")
			if at := slices.IndexFunc(olds, func(old jsontree.Map) bool { return jsontree.At[string](old, "name") == name }); name != "" && at >= 0 {
				fillFrom(item, olds[at])
			} else if name == "" && i < len(olds) && olds[i]["name"] != nil {
				fillFrom(item, olds[i])
			}
		}
	}
}
