package report

import (
	"github.com/docproof/docproof/gen/internal/command/baseline"
	"github.com/docproof/docproof/gen/internal/command/since"
	"github.com/docproof/docproof/gen/internal/diag"
	"github.com/docproof/docproof/gen/internal/driver"
	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/util/escape"
)

// schemaVersion changes only when a field goes away or changes its meaning.
const schemaVersion = 1

type jsonReport struct {
	SchemaVersion int                `json:"schemaVersion"`
	Engine        engine.Versions    `json:"engine"`
	Engines       []engine.Versions  `json:"engines"`
	Summary       driver.Summary     `json:"summary"`
	Findings      []diag.Finding     `json:"findings"`
	Unchecked     []driver.Unchecked `json:"unchecked"`
	Updated       []string           `json:"updated,omitempty"`
	Baseline      *baseline.Effect   `json:"baseline,omitempty"`
	Since         *since.Narrowing   `json:"since,omitempty"`
}

func renderJSON(run Run) ([]byte, error) {
	return escape.JSON(jsonReport{
		SchemaVersion: schemaVersion,
		Engine:        run.Engines[0],
		Engines:       run.Engines,
		Summary:       run.Summary(),
		Findings:      run.Findings(),
		Unchecked:     run.unchecked(),
		Updated:       run.Updated,
		Baseline:      run.Baseline,
		Since:         run.Since,
	})
}

func (r Run) unchecked() []driver.Unchecked {
	all := []driver.Unchecked{}
	for _, file := range r.Files {
		all = append(all, file.Unchecked...)
	}
	return all
}
