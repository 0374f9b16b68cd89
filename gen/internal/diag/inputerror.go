package diag

import (
	"errors"
	"fmt"
)

// InputError is why an example has no result. Unlike any other error it is the page's doing, and the run goes on.
type InputError struct {
	// Rule is that of the finding to make. It is empty for a sound example that is left unchecked.
	Rule          Rule
	Message, Help string
}

func (e *InputError) Error() string { return e.Message }

// Invalidf makes the error for a directive that is malformed or lacks an input.
func Invalidf(format string, args ...any) *InputError {
	return &InputError{Rule: Directive, Message: fmt.Sprintf(format, args...)}
}

// Limitf makes the error for input that is past a stated limit.
func Limitf(format string, args ...any) *InputError {
	return &InputError{Rule: Limit, Message: fmt.Sprintf(format, args...)}
}

// Uncheckedf makes the error for a sound claim that gets no verdict.
func Uncheckedf(format string, args ...any) *InputError {
	return &InputError{Message: fmt.Sprintf(format, args...)}
}

// ErrReported stops a claim whose findings are already made.
var ErrReported = Uncheckedf("the claim is at fault")

// WithHelp adds advice.
func (e *InputError) WithHelp(help string) *InputError {
	e.Help = help
	return e
}

// At is the diagnostic for an error that has a Rule.
func (e *InputError) At(span Span) Diagnostic {
	return Diagnostic{Rule: e.Rule, Span: span, Message: e.Message, Help: e.Help}
}

// IsInputError reports whether an error is the page's doing.
func IsInputError(err error) bool {
	_, is := errors.AsType[*InputError](err)
	return is
}

// Within says where in the arguments an error is, and makes it an InputError.
func Within(where string, err error) error {
	if err == nil {
		return nil
	}
	placed := Invalidf("%v", err)
	errors.As(err, &placed)
	placed.Message = where + ": " + placed.Message
	return placed
}
