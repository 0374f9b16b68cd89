package plan

import (
	"fmt"
	"slices"

	"github.com/docproof/docproof/gen/internal/diag"
	"github.com/docproof/docproof/gen/internal/diag/reason"
	"github.com/docproof/docproof/gen/internal/engine"
)

// Backend is what answers for the examples that describe one release.
type Backend struct {
	Release engine.Release
	// Engine gives the results if Runs is set. Otherwise it is of another release, and can judge only fields.
	Engine engine.Engine
	Runs   bool
	// VerifiesRecord is set if the engine's results are compared with the release's record.
	VerifiesRecord bool
	// Unanswered is the reason for an example that neither the engine nor a record can answer.
	Unanswered reason.Reason
}

// InDoubt makes warnings of faults that the engine of another release has found, and names that release.
func (b Backend) InDoubt(faults []diag.Diagnostic) []diag.Diagnostic {
	if b.Runs {
		return faults
	}
	faults = slices.Clone(faults)
	for i := range faults {
		faults[i].Uncertain = true
		faults[i].Message += fmt.Sprintf(" (judged by Karmada %s, though this describes %s)", b.Engine.Versions().Karmada, b.Release)
	}
	return faults
}

// Backend returns that of a release which the page names, and otherwise that of the file's own engine.
func (p *Page) Backend(release engine.Release) Backend {
	chosen, isNamed := p.backends[release]
	if !isNamed {
		return p.backends[""]
	}
	return chosen
}

func (p *Page) chooseBackend(release engine.Release) error {
	_, isChosen := p.backends[release]
	if isChosen {
		return nil
	}
	chosen, err := p.Choose(release)
	if err == nil {
		p.backends[release] = chosen
	}
	return err
}
