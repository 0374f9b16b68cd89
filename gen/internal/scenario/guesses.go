package scenario

import (
	"bytes"
	"slices"
	"strings"

	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/parse/manifest"
	"github.com/docproof/docproof/gen/internal/util/jsontree"
)

// guess is the search for a value that admission takes in place of one placeholder.
type guess struct {
	manifest.Placeholder
	// tried counts the candidates so far. With none, the text stands as written.
	tried int
	// seen holds the messages of the faults that there were while the field had a value.
	seen map[string]bool
	// suspect is set for a value that is taken as written until its field turns out not to hold it.
	suspect bool
}

type guesses []*guess

func newGuesses(document *Source) guesses {
	var all guesses
	for _, placeholder := range document.Placeholders {
		g := &guess{Placeholder: placeholder, seen: map[string]bool{}}
		// Admission takes any text in a selector, but the clusters and workloads assumed from it need real names.
		if document.IsKarmada() && slices.ContainsFunc(g.Path, isSelectorKey) {
			g.tried = 1
		}
		all = append(all, g)
	}
	for _, placeholder := range document.Suspects {
		if !document.Counterexample {
			all = append(all, &guess{Placeholder: placeholder, seen: map[string]bool{}, suspect: true})
		}
	}
	slices.SortStableFunc(all, func(a, b *guess) int { return len(a.Path) - len(b.Path) })
	return all
}

// isConfirmedBy reports whether a fault shows that a suspect is no real value. A misspelt word of an enum is
// a real one, and so is a word in lower case, unless the field wants another type.
func (g *guess) isConfirmedBy(fault engine.Fault) bool {
	at := pathOf(fault)
	switch {
	case g.Key:
		return fault.Kind == engine.UnknownField && slices.Equal(at, g.Path)
	case fault.Kind == engine.WrongType:
		return fault.WantType != "string" && slices.Equal(at, g.Path)
	case fault.Kind != engine.Invalid || fault.Help != "" || !fault.Reason.IsAboutValue() || strings.ToLower(g.Text) == g.Text && !strings.Contains(g.Text, "|"):
		return false
	}
	return slices.Equal(at, g.Path) || g.Path.HasPrefix(at) && strings.Contains(fault.Message, g.Text)
}

func isSelectorKey(key string) bool {
	return key == "placement" || key == "resourceSelectors" || key == "targetCluster"
}

// candidates holds a value of each common type and format. The last, nil, leaves the field out.
func (g *guess) candidates() jsontree.List {
	switch {
	case g.Key:
		return jsontree.List{g.Named(), nil}
	case g.StaysString:
		return jsontree.List{g.Named(), g.Filled("1"), "eA==", g.Filled("10.0.0.1"), "https://example.com", "1s", g.Text}
	case !g.IsWhole():
		return jsontree.List{g.Named(), g.Filled("1"), g.Filled("10.0.0.1"), "eA==", nil}
	}
	return jsontree.List{g.Named(), 1, true, "eA==", "10.0.0.1", "https://example.com", "1s", nil}
}

func (g *guess) value() jsontree.Value { return g.candidates()[g.tried-1] }

func (gs guesses) made() []jsontree.Path {
	var paths []jsontree.Path
	for _, g := range gs {
		if g.tried > 0 {
			paths = append(paths, g.Path)
		}
	}
	return paths
}

func (gs guesses) apply(tree jsontree.Map) {
	// Children come after their parents, and are set before a parent's key is renamed.
	for _, g := range slices.Backward(gs) {
		if g.tried == 0 {
			continue
		}
		value, _ := jsontree.Get(tree, g.Path...)
		jsontree.Delete(tree, g.Path...)
		if key, ok := g.value().(string); ok && g.Key {
			jsontree.Set(tree, value, g.parent().Child(key)...)
		} else if g.value() != nil {
			jsontree.Set(tree, g.value(), g.Path...)
		}
	}
}

func (g *guess) parent() jsontree.Path { return g.Path[:len(g.Path)-1] }

// improve moves on each guess that a fault may be about, and reports whether any moved.
func (gs guesses) improve(object *Object) bool {
	moved := false
	for _, g := range gs {
		if g.suspect = g.suspect && !slices.ContainsFunc(object.Admission.Faults, g.isConfirmedBy); g.suspect {
			continue
		}
		blamed := slices.ContainsFunc(object.Admission.Faults, func(fault engine.Fault) bool {
			atParent := fault.Kind == engine.Invalid && slices.Equal(pathOf(fault), g.parent())
			return fault.Kind.Rejects() && fault.Reason != engine.ReasonSelectorMismatch && (atParent || g.isBlamedBy(fault, object.Tree))
		})
		if blamed && g.tried < len(g.candidates()) {
			for _, fault := range object.Admission.Faults {
				g.seen[fault.Message] = true
			}
			g.tried++
			moved = true
		}
	}
	return moved
}

func (gs guesses) excuse(fault engine.Fault, tree jsontree.Map) bool {
	return slices.ContainsFunc(gs, func(g *guess) bool {
		if g.suspect {
			return false
		}
		if fault.Kind == engine.WrongType && g.StaysString {
			return false // no string would do, and the quotes are the author's
		}
		return fault.Reason != engine.ReasonSelectorMismatch && g.isBlamedBy(fault, tree) || g.isCounterpart(fault, tree)
	})
}

// isCounterpart reports whether a fault at another field is that it does not agree with the placeholder.
func (g *guess) isCounterpart(fault engine.Fault, tree jsontree.Map) bool {
	key := g.Path[len(g.Path)-1]
	switch {
	case fault.Reason == engine.ReasonSelectorMismatch:
		selected := g.Key || key == "labels" || bytes.Contains(jsontree.Encode(jsontree.At[jsontree.Map](tree, "spec", "selector")), jsontree.Encode(key))
		return slices.Contains(g.Path, "selector") || selected && slices.Contains(g.Path, "template") && slices.Contains(g.Path, "labels")
	case strings.Contains(fault.Path, "volumeMounts") && fault.Reason == engine.ReasonNotFound:
		return key == "name" && (slices.Contains(g.Path, "volumes") || slices.Contains(g.Path, "volumeClaimTemplates"))
	case fault.Kind == engine.Deprecated:
		return tree["kind"] == "Secret" && g.Path[0] != "metadata" // the server tries the key pair
	}
	return fault.When == key
}

func (g *guess) isBlamedBy(fault engine.Fault, tree jsontree.Map) bool {
	path, shown := g.Path, jsontree.Value(g.Text)
	if g.tried > 0 {
		shown = g.value()
	}
	text, isText := shown.(string)
	if g.Key && isText {
		path = g.parent().Child(text)
	}
	at := pathOf(fault)
	if resolved, whole := jsontree.Resolve(tree, at); whole {
		at = resolved
	}
	switch {
	case fault.Kind == engine.UnknownField && !g.Key, fault.Kind == engine.WrongType && g.Key:
		return false // the half that is at fault is the author's
	case fault.Kind == engine.WrongType && !g.IsWhole() && (fault.WantType == "array" || fault.WantType == "object"):
		return false // the text around the hole makes it a string, whatever fills it
	case g.Key && slices.Equal(at, path) && fault.Kind != engine.UnknownField:
		return isText && strings.Count(fault.Message, text) > 1
	case fault.Limit == g.Path[len(g.Path)-1]:
		return slices.Contains(g.Path, "limits") && at.HasPrefix(g.Path[:len(g.Path)-2]) || at.HasPrefix(path)
	case at.HasPrefix(path) && (!g.Key || len(at) == len(path)):
		return true
	case shown == nil:
		// Whatever the absence brings about next to it or above it is the guess's doing.
		_, present := jsontree.Get(tree, at...)
		near := g.parent().HasPrefix(at) && len(at) >= len(g.parent())-1 || !present && at.HasPrefix(g.parent())
		return near && !g.seen[fault.Message]
	}
	// Upstream often names only the map or the list, and quotes the value.
	const distinctive = 3
	return isText && len(text) >= distinctive && strings.Contains(fault.Message, text) && (g.tried == 0 || path.HasPrefix(at))
}
