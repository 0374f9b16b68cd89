package verify

import (
	"github.com/docproof/docproof/gen/internal/config"
	"github.com/docproof/docproof/gen/internal/diag"
)

// Add gives a checked file one more finding, with the severity that the project sets for it. The file
// must have its Source.
func (f *File) Add(project *config.Project, strict bool, rule diag.Rule, span diag.Span, message string) {
	f.place(project.Scope(f.Absolute), strict, diag.NewLines(f.Source), []diag.Diagnostic{{Rule: rule, Span: span, Message: message}})
}

// place turns notes into the file's findings. A note that was made twice counts once.
func (f *File) place(scope config.Scope, strict bool, lines *diag.Lines, notes []diag.Diagnostic) {
	type identity struct {
		rule    diag.Rule
		start   int
		message string
	}
	seen := map[identity]bool{}
	for _, note := range notes {
		severity := scope.Severity(note.Rule)
		key := identity{note.Rule, note.Span.Start, note.Message}
		if severity == diag.Off || seen[key] {
			continue
		}
		seen[key] = true
		if strict {
			severity = diag.Error
		}
		f.Findings = append(f.Findings, lines.Place(f.Path, severity, note))
	}
	diag.Sort(f.Findings)
}
