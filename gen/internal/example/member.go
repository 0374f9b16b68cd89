package example

import (
	"slices"

	"github.com/docproof/docproof/gen/internal/diag"
	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/parse/manifest"
	"github.com/docproof/docproof/gen/internal/util/jsontree"
)

// Source is a document in some page or file.
type Source struct {
	*manifest.Document
	// Report takes a note whose spans are in the document's own text.
	Report func(diag.Diagnostic)

	// muted is set if Report drops its notes, and keepsCount for an update that leaves out the replicas.
	muted, keepsCount bool
}

// Member is one object of an example, made whole.
type Member struct {
	Input
	// Tree is the decoded JSON. It is shared, and must be cloned to be changed.
	Tree jsontree.Map
	// Source is nil for an object that is assumed or in shorthand.
	Source *Source
	// Admission is of the object alone. It is empty for a cluster or a node that has no Source.
	Admission engine.Admission
	// Faults are those of Admission that no elision or placeholder excuses.
	Faults []engine.Fault
	// Guessed lists the placeholders that were given a value.
	Guessed []jsontree.Path

	standsIn bool
}

func newMember(tree jsontree.Map, origin Origin) *Member {
	return (&Member{Input: Input{Origin: origin}}).With(tree)
}

// With returns the member with other content.
func (m *Member) With(tree jsontree.Map) *Member {
	changed := *m
	changed.Tree, changed.Object = tree, manifest.ObjectOf(tree)
	return &changed
}

// AtFault reports whether what the author wrote is refused.
func (m *Member) AtFault() bool {
	return slices.ContainsFunc(m.Faults, func(fault engine.Fault) bool { return fault.Kind.Refuses() })
}

// Remark reports a note about a field. It says nothing about an object that the author did not write.
func (m *Member) Remark(path jsontree.Path, note diag.Diagnostic) {
	if m.Source != nil {
		note.Span = m.Source.Locate(path)
		m.Source.Report(note)
	}
}

// ReportFaults reports what admission holds against the object.
func (m *Member) ReportFaults() {
	for _, fault := range m.Faults {
		m.Source.Report(faultNote(m.Source.Document, fault))
	}
}

var faultRules = map[engine.FaultKind]diag.Rule{
	engine.UnknownField: diag.UnknownField,
	engine.WrongType:    diag.Invalid,
	engine.Missing:      diag.Invalid,
	engine.Invalid:      diag.Invalid,
	engine.RemovedAPI:   diag.RemovedAPI,
	engine.Deprecated:   diag.Deprecated,
	engine.TooLarge:     diag.Limit,
	engine.GatedOff:     diag.NoEffect,
}

func faultNote(document *manifest.Document, fault engine.Fault) diag.Diagnostic {
	path := pathOf(fault)
	note := diag.Diagnostic{Rule: faultRules[fault.Kind], Span: document.Locate(path), Message: fault.Message, Help: fault.Help}
	if advice, found := manifest.NameLookalike(document.Line(note.Span)); found && note.IsError() && note.Help == "" {
		note.Help = advice
	}
	respelt, written := note.Span, true
	if fault.Kind != engine.UnknownField {
		respelt, written = document.Scalar(path)
	}
	if fault.Respelling != "" && written {
		note.Fix = &diag.Fix{Kind: diag.FixSuggestion, Edits: []diag.Edit{{Span: respelt, Text: fault.Respelling}}}
	}
	return note
}

// pathOf is empty for a fault that names no field.
func pathOf(fault engine.Fault) jsontree.Path {
	path, _ := jsontree.ParsePath(fault.Path)
	return path
}
