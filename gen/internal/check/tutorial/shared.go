package tutorial

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"slices"

	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/parse/args"
	"github.com/docproof/docproof/gen/internal/plan"
	"github.com/docproof/docproof/gen/internal/project"
	"github.com/docproof/docproof/gen/internal/util/memo"
)

// verdictsKey is all that the verdicts on a page depend on, if no directive and no CRD of the project has a hand in them.
type verdictsKey struct {
	Timeline memo.Key
	// Settings are the runner's, and Args the page's with the settings that its blocks need.
	Settings engine.Settings
	Args     args.Values
	Live     string
	Engine   engine.Versions
	Next     bool
}

// judgeOnce judges a page once for the versions in which it is unchanged. Other copies, such as translations, share the
// engine's answers as far as their commands are the same.
func (s *statements) judgeOnce(ctx context.Context, release engine.Release) ([]Verdict, error) {
	p := s.planned
	values := p.Defaults
	values.Release = release
	page := s.Page
	page.Runner = p.Runner(values, len(s.Source), nil)
	judge := func() ([]Verdict, error) { return Judge(ctx, page) }
	if s.timelineKey == nil || len(p.Givens)+len(p.Claims)+len(p.CRDs) > 0 {
		return judge()
	}
	p.Files.Note(project.Access{Question: project.Definitions})
	input := verdictsKey{
		Timeline: *s.timelineKey, Settings: values.Settings, Args: p.WithNeeded(p.Defaults),
		Live: p.Scope.Live, Engine: page.Runner.Engine.Versions(), Next: page.Runner.Next,
	}
	input.Args.Release = ""
	key, err := json.Marshal(input)
	if err != nil {
		return nil, err
	}
	shared, err := memo.Get(p.Memo, sha256.Sum256(key), len(s.Source)/plan.PageLightness, judge)
	verdicts := slices.Clone(shared)
	for i := range verdicts {
		verdicts[i].Statement = s.Statements[i]
		verdicts[i].Differences = slices.Clone(verdicts[i].Differences)
	}
	return verdicts, err
}
