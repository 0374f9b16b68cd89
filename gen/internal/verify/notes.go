package verify

import (
	"github.com/docproof/docproof/gen/internal/config"
	"github.com/docproof/docproof/gen/internal/finding"
)

// Add gives a checked file one more finding, with the severity that the project sets for it. The file
// must have its Source.
func (f *File) Add(project *config.Project, strict bool, rule finding.Rule, span finding.Span, message string) {
	f.place(project.Scope(f.Absolute), strict, finding.NewLines(f.Source), []finding.Note{{Rule: rule, Span: span, Message: message}})
}

// place turns notes into the file's findings. A note that was made twice counts once.
func (f *File) place(scope config.Scope, strict bool, lines *finding.Lines, notes []finding.Note) {
	type identity struct {
		rule    finding.Rule
		start   int
		message string
	}
	seen := map[identity]bool{}
	for _, note := range notes {
		severity := scope.Severity(note.Rule)
		key := identity{note.Rule, note.Span.Start, note.Message}
		if severity == finding.Off || seen[key] {
			continue
		}
		seen[key] = true
		if strict {
			severity = finding.Error
		}
		f.Findings = append(f.Findings, lines.Place(f.Path, severity, note))
	}
	finding.Sort(f.Findings)
}
