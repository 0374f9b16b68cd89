package tutorial

import "github.com/docproof/docproof/gen/internal/check/pasted"

// Trimmer returns what cuts the verdict on an output down to as much as the page shows of it.
func Trimmer(page Page) func(Verdict) Verdict {
	source := string(page.Source)
	return func(v Verdict) Verdict {
		if v.Output == nil || v.Actual == "" && len(v.Differences) == 0 {
			return v
		}
		shown := pasted.Shown{Page: source, Text: v.Output.Text()}
		if len(v.Steps) > 0 {
			shown.Command = *page.Steps[v.Steps[len(v.Steps)-1]].Command
		}
		v.Actual, v.Differences = shown.Trim(v.Actual, v.Differences)
		return v
	}
}
