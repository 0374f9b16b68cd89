package diag

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"github.com/docproof/docproof/gen/internal/diag/reason"
)

// InputError is why an example has no result. Unlike any other error it is the page's doing, and the run goes on.
type InputError struct {
	// Rule is that of the finding to make. It is empty for a sound example that is left unchecked.
	Rule          Rule
	Message, Help string
	// Code is that of the reason for such an example.
	Code reason.Code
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

// Unchecked makes the error for a sound claim that gets no verdict.
func Unchecked(why reason.Reason) *InputError {
	return &InputError{Message: why.Text, Code: why.Code}
}

// Reason says why the example is unchecked. An error with no code is one that would be a finding, had a directive asked.
func (e *InputError) Reason() reason.Reason {
	return reason.Reason{Code: cmp.Or(e.Code, reason.MissingInput), Text: e.Message}
}

// ErrReported stops a claim whose findings are already made.
var ErrReported = Unchecked(reason.FaultyExample.With("the claim is at fault"))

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

// Classify is the one place where an error becomes a finding, a reason to leave something unchecked, or the end of
// the run with exit status 2. Where no directive asked for a result, a missing input is nobody's fault.
func Classify(err error, asked bool, at Span, report func(Diagnostic)) (unchecked *InputError, fatal error) {
	input, ok := errors.AsType[*InputError](err)
	switch {
	case !ok:
		return nil, err
	case input.Rule == "" || input.Rule == Directive && !asked:
		return input, nil
	}
	report(input.At(at))
	return nil, nil
}

// WithHelpInMessage is for an input error that ends the run, and so has no help line.
func WithHelpInMessage(err error) error {
	input, ok := errors.AsType[*InputError](err)
	if ok && !strings.HasSuffix(err.Error(), input.Help) {
		return fmt.Errorf("%w: %s", err, input.Help)
	}
	return err
}
