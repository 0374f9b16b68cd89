package scenario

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
	// In is the text that the document's spans count in.
	In diag.TextID
	// MayBeExcerpt is set for an object in a page that nothing applies, which need not be whole.
	MayBeExcerpt bool
	// Counterexample is set for an object that is meant to fail. A value such as BAD_NAME is then no placeholder,
	// and only the nearest definition of its kind judges it.
	Counterexample bool
	// Found says where the document was found, if that was among prose.
	Found string

	// muted is set if its faults are no findings, and keepsCount for an update that leaves out the replicas.
	muted, keepsCount bool
}

// At places a diagnostic on a field of the document.
func (s *Source) At(path jsontree.Path, diagnostic diag.Diagnostic) diag.Diagnostic {
	diagnostic.In, diagnostic.Span = s.In, s.Locate(path)
	diagnostic.About, diagnostic.Detail = s.String(), diagnostic.Detail+" "+path.String()
	if s.TakenFor != "" {
		diagnostic.Uncertain, diagnostic.Message = true, diagnostic.Message+" (the fragment was taken for "+s.TakenFor+")"
	}
	return diagnostic
}

// Object is one object of an example, made whole.
type Object struct {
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
	// Omitted lists what an excerpt with no mark lacks.
	Omitted []jsontree.Path

	standsIn bool
	// newerThan is the version that judged an object of the next release.
	newerThan string
	// crd is set if another definition of the kind accepts the object, and the nearest does not.
	crd *engine.Object
}

func newObject(tree jsontree.Map, origin Origin) *Object {
	return (&Object{Input: Input{Origin: origin}}).With(tree)
}

// With returns the object with other content.
func (o *Object) With(tree jsontree.Map) *Object {
	changed := *o
	changed.Tree, changed.Object = tree, manifest.ObjectOf(tree)
	return &changed
}

// AtFault reports whether what the author wrote is rejected.
func (o *Object) AtFault() bool {
	return slices.ContainsFunc(o.Faults, func(fault engine.Fault) bool { return fault.Kind.Rejects() })
}

// IsWritten reports whether the object stands in a page or a file, whole or in part.
func (o *Object) IsWritten() bool { return o.Source != nil }

// IsReportable reports whether the author wrote the object as an input, so that findings can be about it.
func (o *Object) IsReportable() bool { return o.Source != nil && !o.Source.muted }

// Diagnostics returns what admission holds against the object.
func (o *Object) Diagnostics() (diagnostics []diag.Diagnostic) {
	for _, fault := range o.Faults {
		if o.IsReportable() {
			diagnostics = append(diagnostics, o.allowingNewFields(fault, o.Source.diagnose(fault)))
		}
	}
	return diagnostics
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

func (s *Source) diagnose(fault engine.Fault) diag.Diagnostic {
	path := pathOf(fault)
	diagnostic := s.At(path, diag.Diagnostic{Rule: faultRules[fault.Kind], Message: fault.Message, Help: fault.Help, Gate: fault.Gate, Detail: string(fault.Reason)})
	if advice, found := manifest.NameLookalike(s.Line(diagnostic.Span)); found && fault.Kind.Rejects() && diagnostic.Help == "" {
		diagnostic.Help = advice
	}
	respelt, written := diagnostic.Span, true
	if fault.Kind != engine.UnknownField {
		respelt, written = s.Scalar(path)
	}
	if fault.Respelling != "" && written {
		diagnostic.Fix = &diag.Fix{Kind: diag.FixSuggestion, Edits: []diag.Edit{{Span: respelt, Text: fault.Respelling}}}
	}
	return diagnostic
}

// pathOf is empty for a fault that names no field.
func pathOf(fault engine.Fault) jsontree.Path {
	path, _ := jsontree.ParsePath(fault.Path)
	return path
}
