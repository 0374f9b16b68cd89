package driver

import (
	"errors"
	"fmt"
	"strings"

	"github.com/docproof/docproof/gen/internal/diag"
)

// classify is the one place where an error becomes a finding, a reason to leave something unchecked, or the end of
// the run with exit status 2. Where no directive asked for a result, a missing input is nobody's fault.
func classify(err error, asked bool, at diag.Span, report func(diag.Diagnostic)) (unchecked *diag.InputError, fatal error) {
	input, ok := errors.AsType[*diag.InputError](err)
	switch {
	case !ok:
		return nil, err
	case input.Rule == "" || input.Rule == diag.Directive && !asked:
		return input, nil
	}
	report(input.At(at))
	return nil, nil
}

// fail deals with an error in something that the page asked for, and that has no result of its own.
func (c *checker) fail(err error, at diag.Span) error {
	unchecked, err := classify(err, true, at, c.report)
	if unchecked != nil {
		c.leaveUnchecked(at, unchecked.Message, false)
	}
	return err
}

// withHelp is for an input error that ends the run, and so has no help line.
func withHelp(err error) error {
	if input, ok := errors.AsType[*diag.InputError](err); ok && !strings.HasSuffix(err.Error(), input.Help) {
		return fmt.Errorf("%w: %s", err, input.Help)
	}
	return err
}

// guard keeps a fault of our own from printing a stack trace, and names the file that brought it about.
func guard(path string, err *error) {
	if cause := recover(); cause != nil {
		*err = fmt.Errorf("%s: internal error, please report it with this file: %v", path, cause)
	}
}
