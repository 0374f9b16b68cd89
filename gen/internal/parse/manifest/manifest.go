// Package manifest finds the Kubernetes objects in a block of text, with the position of every field,
// and says which parts the author left out or left open. All spans are offsets in that text.
package manifest

import (
	"cmp"
	"slices"
	"strings"

	"github.com/docproof/docproof/gen/internal/diag"
	"github.com/docproof/docproof/gen/internal/diag/reason"
)

// Form says what a block's label leads a reader to expect.
type Form int

// The forms.
const (
	// YAML is a block that is labelled so.
	YAML Form = iota
	// File is a whole YAML file.
	File
	// Session is a terminal session, a script, or a block with no label.
	Session
	// Code is a block in another language. It counts only if it opens as a manifest does.
	Code
	// Program is a block in a language that makes manifests and looks like one.
	Program
)

var sessionLanguages = []string{
	"", "bash", "bat", "cmd", "console", "fish", "log", "none", "output", "plain", "plaintext", "powershell", "ps1", "pwsh",
	"sh", "shell", "shell-script", "shell-session", "shellscript", "shellsession", "sh-session", "terminal", "text", "txt", "zsh",
}

// FormOf returns the form of a fence with the given language.
func FormOf(language string) Form {
	switch {
	case language == "yaml" || language == "yml":
		return YAML
	case slices.Contains(sessionLanguages, language):
		return Session
	case slices.Contains([]string{"cue", "jsonnet", "libsonnet", "kcl", "pkl"}, language):
		return Program
	}
	return Code
}

// Block is what a text holds. It is shared, and must not be changed.
type Block struct {
	Documents []*Document
	// Parts are the fragments that were taken for a part of some object. They are checked, but are no inputs of examples.
	Parts []*Document
	// Fragments are what else is no whole manifest.
	Fragments []Fragment
	// Diagnostics are the faults of the YAML itself. A document that has one is not among Documents.
	Diagnostics []diag.Diagnostic
	// Braces is the first {{ }} without quotes in a manifest, which kubectl cannot read. It is empty if there is none.
	Braces diag.Span
}

// IsEmpty reports whether nothing at all was found.
func (b *Block) IsEmpty() bool { return len(b.Documents)+len(b.Fragments)+len(b.Diagnostics) == 0 }

// MayHoldObjects is a quick test by which most blocks need not be parsed.
func MayHoldObjects(text string, form Form) bool {
	return form == YAML || form == File || strings.Contains(text, "apiVersion")
}

// Read finds the objects in a text whose lines end in line feeds.
func Read(text string, form Form) *Block {
	block, all := &Block{}, splitLines(text)
	for _, snippet := range findSnippets(text, all, form) {
		for _, document := range splitDocuments(snippet.lines, form) {
			block.read(document, snippet, form)
		}
	}
	if at := slices.IndexFunc(all, func(l line) bool { return strings.HasPrefix(l.content(), "apiVersion:") }); at >= 0 && block.IsEmpty() {
		block.skip(all[at:], reason.Unfenced.With("inside other code"))
	}
	return block
}

func (b *Block) read(source lines, from snippet, form Form) {
	isManifest := source.looksLikeManifest()
	if !isManifest && form != YAML && form != File {
		return
	}
	parsed, note := parse(source, dialect{expanded: from.expanded, inPage: form != File})
	switch {
	case note != nil && note.Rule == diag.Syntax && parsed.templated:
		b.skip(source, reason.Template.With(" that is not YAML until it is rendered"))
	case note != nil && (isManifest || note.Rule == diag.Limit):
		b.Diagnostics = append(b.Diagnostics, *note)
	case note == nil && parsed.value == nil && !parsed.isElided():
	case note != nil:
		b.skip(source, reason.NotAManifest.With("no apiVersion and kind, and not YAML"))
	case !parsed.isObject():
		if isManifest && !parsed.isMapping() {
			b.Diagnostics = append(b.Diagnostics, diag.Newf(diag.Syntax, source.first(), "the manifest is not a YAML mapping").
				WithHelp("put a space after each key's colon"))
			return
		}
		if note, found := parsed.misspeltTypeKey(); found {
			b.Diagnostics = append(b.Diagnostics, note)
			return
		}
		b.addUntyped(parsed)
	default:
		b.Braces = cmp.Or(b.Braces, parsed.braces)
		b.addObjects(parsed, from)
	}
}

func (b *Block) skip(source lines, why reason.Reason) {
	b.Fragments = append(b.Fragments, Fragment{Span: source.first(), Reason: why})
}
