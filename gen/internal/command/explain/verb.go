package explain

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"github.com/docproof/docproof/gen/internal/check"
	"github.com/docproof/docproof/gen/internal/diag"
	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/parse/args"
	"github.com/docproof/docproof/gen/internal/plan"
	"github.com/docproof/docproof/gen/internal/scenario"
)

// Verb runs an example for its evidence, and claims nothing. No page can use it. Playground is the same
// for a form, where arguments are written as in a directive.
var (
	Verb = newVerb(func(help string) string {
		if object, found := strings.CutPrefix(help, scenario.ChoiceHelp); found {
			return "choose one with --object " + strings.TrimSuffix(object, "`")
		}
		return strings.Replace(help, "`object`", "--object", 1)
	})
	Playground = newVerb(func(help string) string {
		if strings.HasPrefix(help, scenario.ChoiceHelp) {
			return help + " under Steps and settings"
		}
		return asFields.Replace(help)
	})
)

var asFields = strings.NewReplacer(
	"--clusters", "the field Clusters", "--steps", "`steps` under Steps and settings", "--nodes", "`nodes` under Steps and settings",
)

func newVerb(reword func(help string) string) *check.Verb {
	return &check.Verb{
		Verb: plan.Verb{
			Name:  "explain",
			Args:  slices.DeleteFunc(slices.Clone(args.Defaults), func(arg *args.Arg) bool { return arg == args.Use }),
			Reads: check.NamedFields,
		},
		Run: func(pass *check.VerbPass) (check.Result, error) {
			result, err := run(pass)
			if err == nil {
				for i, note := range result.Evidence.Told.Notes {
					result.Evidence.Told.Notes[i] = reword(note)
				}
			}
			// The scenario's hints are about directives.
			if input, ok := errors.AsType[*diag.InputError](err); ok {
				if input.Help = reword(input.Help); input.Help == scenario.ScopeHelp {
					input.Help = "add its manifest to the input"
				}
			}
			return result, err
		},
	}
}

// noteSources says of each input where it was found, and what was made of a dump.
func noteSources(evidence *scenario.Evidence, written *scenario.Scenario) {
	sources := map[engine.Ref]*scenario.Source{}
	for _, o := range written.Objects {
		sources[o.Ref] = o.Source
	}
	for i, input := range evidence.Inputs {
		traits, source := slices.Clone(input.Traits), sources[input.Ref]
		switch {
		case evidence.Request.Propagate == nil:
		case isBinding(input.Ref):
			traits = append(traits, "its clusters are the start")
		case input.IsKarmada() && input.Kind == "Work":
			traits = append(traits, "not used, since Karmada makes its Works anew")
		case slices.ContainsFunc(evidence.Request.Propagate.Dumped, func(d engine.Dumped) bool { return d.UID != "" && d.Object.Same(input.Ref) }):
			traits = append(traits, "its UID breaks ties")
		}
		if source != nil && source.Found != "" && source.IsPiece() {
			traits = append(traits, "made of the piece at "+source.Found+", taken for "+cmp.Or(source.PiecePath().String(), "its top"))
		} else if source != nil && source.Found != "" {
			traits = append(traits, "found at "+source.Found)
		}
		evidence.Inputs[i].Traits = traits
	}
}
