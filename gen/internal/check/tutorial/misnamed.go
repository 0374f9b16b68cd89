package tutorial

import (
	"context"
	"slices"

	"github.com/docproof/docproof/gen/internal/check/pasted"
	"github.com/docproof/docproof/gen/internal/diag"
	"github.com/docproof/docproof/gen/internal/engine"
)

// failingSteps reports the commands that miss an object which the page has made, once a run has shown them to fail.
func failingSteps(ctx context.Context, page Page) (findings []diag.Diagnostic, err error) {
	if len(page.Misnamed) == 0 {
		return nil, nil
	}
	var taken premise
	for _, misnamed := range page.Misnamed {
		if misnamed.Namespace != "" {
			taken.absent = append(taken.absent, engine.Ref{APIVersion: "v1", Kind: "Namespace", Name: misnamed.Namespace})
		}
	}
	c := newChecker(ctx, page, taken)
	c.needed = page.Misnamed[len(page.Misnamed)-1].Step + 1
	err = c.assume(page.Misnamed[0].Span)
	if err != nil {
		return nil, err
	}
	r, err := c.run(assumptions{}, nil)
	if err != nil {
		return nil, err
	}
	for _, misnamed := range page.Misnamed {
		if !r.reaches(misnamed.Step) {
			break
		}
		reply := r.branches[0].replies([]int{misnamed.Step})
		if slices.ContainsFunc(reply.Missing, func(missing engine.Ref) bool { return missing.Name == misnamed.Name || missing.Kind == "Namespace" }) && len(reply.Errors) > 0 {
			found := diag.Newf(diag.Command, misnamed.Span, "the command fails: %s", pasted.Readable(reply.Errors[0])).WithHelp(misnamed.Help)
			found.Uncertain = !misnamed.Certain
			findings = append(findings, found)
		}
	}
	return findings, nil
}
