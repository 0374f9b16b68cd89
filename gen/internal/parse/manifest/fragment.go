package manifest

import (
	"encoding/json"
	"regexp"
	"slices"

	"github.com/docproof/docproof/gen/internal/diag"
	"github.com/docproof/docproof/gen/internal/diag/reason"
	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/util/jsontree"
)

// Fragment is YAML that is not a whole manifest.
type Fragment struct {
	Span diag.Span
	// Reason says why it cannot be judged as it stands.
	Reason reason.Reason
	// untyped is set for a mapping or a list in a page, which may be a part of some object.
	untyped *parsed
}

var settingsFile = regexp.MustCompile(`(?i)(?:values|kustomization|compose|chart)[\w.-]*\.ya?ml`)

// NamesSettings reports whether a file's name or a fence's title is that of Helm values or another tool's settings.
func NamesSettings(text string) bool { return settingsFile.MatchString(text) }

// addUntyped adds a document that lacks an apiVersion or a kind.
func (b *Block) addUntyped(p *parsed) {
	fragment := Fragment{Span: p.source.first(), Reason: reason.NotAManifest.With("no apiVersion and kind")}
	if p.inPage && !jsontree.IsLeaf(p.value) && !NamesSettings(p.fileNamed()) {
		fragment.untyped = p
	}
	b.Fragments = append(b.Fragments, fragment)
}

// MayBePart reports whether the fragment may be a part of some object. Only then has it JSON and a Place.
func (f Fragment) MayBePart() bool { return f.untyped != nil }

// JSON returns the fragment with null for its placeholders, whose types are unknown.
func (f Fragment) JSON() json.RawMessage {
	const holder = "fragment"
	d := f.untyped.placed("", "", jsontree.Path{holder})
	for _, path := range d.Emptied {
		jsontree.Set(d.Tree, nil, path...)
	}
	for _, placeholder := range slices.Backward(slices.Concat(d.Placeholders, d.Suspects)) {
		if placeholder.Key {
			jsontree.Delete(d.Tree, placeholder.Path...)
		} else if _, present := jsontree.Get(d.Tree, placeholder.Path...); present {
			jsontree.Set(d.Tree, nil, placeholder.Path...)
		}
	}
	return jsontree.Encode(d.Tree[holder])
}

// Place returns an elided object that has the fragment where it fits, and the lines of the fragment whose place
// is still unknown.
func (f Fragment) Place(match engine.Match) (*Document, []Fragment) {
	d := f.untyped.placed(match.APIVersion, match.Kind, match.Path)
	d.Output, d.Shared, d.TakenFor = wasStored(d.Tree) || d.Tree["status"] != nil, match.Shared, "a part of "+match.Kind
	if len(match.Path) > 0 {
		d.TakenFor = match.Kind + "." + jsontree.Path(match.Path).String()
	}
	if match.Shared {
		d.TakenFor += " or of a like kind"
	}
	return d, f.untyped.orphans()
}

// Adopt returns the block with some of its parts among its documents, as if the author had said what they are.
func (b *Block) Adopt(chosen func(*Document) bool) *Block {
	adopted := new(*b)
	adopted.Documents, adopted.Parts = slices.Clone(b.Documents), slices.DeleteFunc(slices.Clone(b.Parts), chosen)
	for _, part := range b.Parts {
		if chosen(part) {
			document := new(*part)
			document.TakenFor, adopted.Documents = "", append(adopted.Documents, document)
		}
	}
	return adopted
}

// placed wraps a document in the keys of a path. A list's index in the path is 0.
func (p *parsed) placed(apiVersion, kind string, at jsontree.Path) *Document {
	value := p.value
	for _, element := range slices.Backward(at) {
		if element == "0" {
			value = jsontree.List{value}
		} else {
			value = jsontree.Map{element: value}
		}
	}
	object := jsontree.Map{}
	if written, ok := value.(jsontree.Map); ok {
		object = jsontree.Clone(written)
	}
	object["apiVersion"], object["kind"] = apiVersion, kind
	return (&Document{parsed: p, root: p.root, Elided: true, at: at, piece: true}).read(object)
}
