package example

import (
	"fmt"

	"github.com/docproof/docproof/gen/internal/diag"
	"github.com/docproof/docproof/gen/internal/engine"
)

// Obstacle is why an example has no result. Unlike any other error it is the page's doing, and the run goes on.
type Obstacle struct {
	engine.Problem
	Help string
}

func (o *Obstacle) Error() string { return o.Message }

// Lacks makes the obstacle for a directive that is malformed or lacks an input.
func Lacks(format string, args ...any) *Obstacle { return obstacle(engine.BadRequest, format, args...) }

// Undecided makes the obstacle for a sound claim that is left unchecked.
func Undecided(format string, args ...any) *Obstacle {
	return obstacle(engine.Unanswerable, format, args...)
}

func overLimit(format string, args ...any) *Obstacle {
	return obstacle(engine.OverLimit, format, args...)
}

func obstacle(kind engine.ProblemKind, format string, args ...any) *Obstacle {
	return &Obstacle{Problem: engine.Problem{Kind: kind, Message: fmt.Sprintf(format, args...)}}
}

// WithHelp adds advice.
func (o *Obstacle) WithHelp(help string) *Obstacle {
	o.Help = help
	return o
}

// Note is the finding for the obstacle. There is none for a question that is only unanswerable.
func (o *Obstacle) Note(at diag.Span) (diag.Diagnostic, bool) {
	rule := diag.Directive
	switch o.Kind {
	case engine.Unanswerable:
		return diag.Diagnostic{}, false
	case engine.OverLimit:
		rule = diag.Limit
	case engine.Crashed:
		rule = diag.Invalid
	}
	return diag.Diagnostic{Rule: rule, Span: at, Message: o.Message, Help: o.Help}, true
}
