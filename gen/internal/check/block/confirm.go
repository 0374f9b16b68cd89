package block

import (
	"slices"

	"github.com/docproof/docproof/gen/internal/check"
	"github.com/docproof/docproof/gen/internal/diag"
	"github.com/docproof/docproof/gen/internal/plan"
	"github.com/docproof/docproof/gen/internal/project/inclusion"
)

// confirmInFile settles the findings about a fragment that is cut from a file. The fragment's kind was a guess, and
// the file says what it is: a fault that the whole file has at the same place is certain.
func confirmInFile(pass *check.Pass, b *plan.Block, diagnostics []diag.Diagnostic) ([]diag.Diagnostic, error) {
	if b.Shown == nil || len(b.Parts) == 0 || !pass.Page.Backend(b.Args.Release).Runs {
		return diagnostics, nil
	}
	type fault struct {
		file   *inclusion.File
		rule   diag.Rule
		offset int
	}
	certain, seen := map[fault]diag.Diagnostic{}, map[*inclusion.File]bool{}
	for i, found := range diagnostics {
		file, span := b.Shown.Origin(found.Span)
		if !found.Uncertain || file.Path == "" {
			continue
		}
		if !seen[file] {
			seen[file] = true
			whole := pass.Page.WholeFile(b, file)
			if len(whole.Documents) > plan.MaxObjects {
				continue
			}
			result, err := checkStandalone(pass, whole, nil, coverage{})
			if err != nil {
				return nil, err
			}
			for _, other := range slices.Concat(whole.Diagnostics, result.Diagnostics) {
				if !other.Uncertain {
					certain[fault{file, other.Rule, file.Text.Offset(other.Span.Start)}] = other
				}
			}
		}
		other, isCertain := certain[fault{file, found.Rule, span.Start}]
		if isCertain {
			diagnostics[i].Uncertain, diagnostics[i].Message = false, other.Message
		}
	}
	return diagnostics, nil
}
