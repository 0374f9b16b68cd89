package card

import (
	"slices"

	"github.com/docproof/docproof/gen/internal/check"
)

// A chart stops being readable long before a table stops being allowed.
const (
	maxChartRows     = 24
	maxChartPlaces   = 24
	maxChartOutcomes = 6
)

// Chart is a split as stacked bars on one scale.
type Chart struct {
	Places  []string   `json:"places"`
	Counted bool       `json:"counted"`
	Rows    []chartRow `json:"rows"`
	// Scale is the total of the longest bar.
	Scale int  `json:"scale"`
	Tied  bool `json:"tied"`
	// More counts the rows that are left out.
	More int `json:"more"`
}

type chartRow struct {
	Label string `json:"label"`
	// Bars has one for each outcome. More counts those that are left out.
	Bars []check.SplitBranch `json:"bars"`
	More int                 `json:"more"`
}

// ChartOf returns nil where bars would show nothing.
func ChartOf(split *check.Split) *Chart {
	if split == nil || len(split.Places) > maxChartPlaces {
		return nil
	}
	rows := split.Rows[:min(len(split.Rows), maxChartRows)]
	made := &Chart{Places: split.Places, Counted: split.Counted, More: len(split.Rows) - len(rows)}
	for _, row := range rows {
		bars := slices.Clip(row.Outcomes[:min(len(row.Outcomes), maxChartOutcomes)])
		made.Rows = append(made.Rows, chartRow{row.Label, bars, len(row.Outcomes) - len(bars)})
		made.Tied = made.Tied || len(bars) > 1
		for _, bar := range bars {
			total := 0
			for _, share := range bar.Shares {
				total += share
			}
			made.Scale = max(made.Scale, total)
		}
	}
	if made.Scale == 0 {
		return nil
	}
	return made
}
