package download_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/docproof/docproof/gen/internal/check"
	"github.com/docproof/docproof/gen/internal/check/table"
	"github.com/docproof/docproof/gen/internal/driver"
	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/engine/local"
	"github.com/docproof/docproof/gen/internal/output/playground"
	"github.com/docproof/docproof/gen/internal/output/site/download"
	"github.com/docproof/docproof/gen/internal/project"
	"github.com/docproof/docproof/gen/internal/scenario"
)

func TestMain(m *testing.M) {
	local.ServeChild()
	m.Run()
}

// outcomes lists every way that the last row of a card can come out.
func outcomes(evidence *scenario.Evidence, subject engine.Ref) (all []string) {
	if pods := evidence.Result.Pods; pods != nil {
		for _, spread := range pods.Spreads {
			all = append(all, fmt.Sprint(spread.Pods, spread.Pending))
		}
	}
	for _, trial := range evidence.Result.Trials[max(len(evidence.Result.Trials)-1, 0):] {
		for _, branch := range trial.Branches {
			text := ""
			for _, state := range branch.States {
				binding, exists := state.Binding(subject)
				text += fmt.Sprintln(exists, binding.Policy, binding.Targets, binding.Failure)
			}
			all = append(all, text)
		}
	}
	slices.Sort(all)
	return slices.Compact(all)
}

func stored(evidence *scenario.Evidence, subject engine.Ref) string {
	at := slices.IndexFunc(evidence.Inputs, func(in scenario.Input) bool { return in.Same(subject) })
	return string(evidence.Result.Admissions[at].Stored.JSON)
}

func checkGuide(t *testing.T) (driver.Options, *driver.Report) {
	own, err := project.Find(".", driver.Severities)
	require.NoError(t, err)
	linked := local.New()
	options := driver.Options{Project: own, Keep: driver.KeepEvidence, Engine: func(string) (engine.Engine, error) { return linked, nil }}
	report, err := driver.Check(t.Context(), options)
	require.NoError(t, err)
	return options, report
}

func TestEachEditableExampleOfTheGuideGivesItsCardsResult(t *testing.T) {
	options, report := checkGuide(t)
	options.Project = project.None(driver.Severities)
	examples := 0
	for _, file := range report.Files {
		for _, result := range file.Marked(check.CardMark) {
			if !download.IsEditable(result) {
				continue
			}
			where := fmt.Sprint(file.Path, ":", result.Line)
			example, err := download.Editable(result)
			require.NoError(t, err, where)
			answer := playground.Run(t.Context(), options, example)
			require.NotNil(t, answer.Card, "%s: %s", where, answer.Text)

			result.Split.Order(answer.Card.Header)
			want := result.Split.TableOf(columnsNamed(answer.Card.Header, result.Split.Places))
			for i, row := range want.Rows {
				// A page has its own words for a step.
				if answer.Card.Header[0] == check.StepColumn.Name && i < len(answer.Card.Rows) {
					row[0] = answer.Card.Rows[i][0]
				}
			}
			assert.Subset(t, answer.Card.Header, result.Split.Places, where)
			assert.Equal(t, want.Rows, answer.Card.Rows, where)
			examples++
		}
	}
	assert.Greater(t, examples, 40)
}

func columnsNamed(names, places []string) (columns []table.Column) {
	others := []table.Column{check.StepColumn, check.ReplicasColumn, check.OutcomeColumn, check.PolicyColumn, check.GroupColumn}
	for _, name := range names {
		if slices.Contains(places, name) {
			columns = append(columns, table.Column{Name: name, Place: true})
		} else {
			columns = append(columns, others[slices.IndexFunc(others, func(column table.Column) bool { return column.Name == name })])
		}
	}
	return columns
}

func TestEachDownloadOfTheGuideGivesItsCardsResult(t *testing.T) {
	options, report := checkGuide(t)
	downloads, withSteps := 0, 0
	for _, file := range report.Files {
		for _, result := range file.Marked(check.CardMark) {
			if !download.Exists(result) {
				continue
			}
			where := fmt.Sprint(file.Path, ":", result.Line)
			bundle, err := download.Of(result)
			require.NoError(t, err, where)
			assert.NotRegexp(t, `(?m)^kind: (Cluster|Node)$`, string(bundle.Files[0].Data), "%s would overwrite the reader's own", where)

			again, findings, err := bundle.Explain(t.Context(), options)
			require.NoError(t, err, where)
			require.NotNil(t, again, "%s: %v", where, findings)
			if want := outcomes(result.Evidence, result.Subject); len(want) > 0 {
				assert.Equal(t, want, outcomes(again, result.Subject), where)
			} else {
				assert.JSONEq(t, stored(result.Evidence, result.Subject), stored(again, result.Subject), where)
			}

			applied, findings, err := bundle.AsApplied().Explain(t.Context(), options)
			require.NoError(t, err, where)
			require.NotNil(t, applied, "%s: %v", where, findings)
			// A reader who only applies a workload that the page does not show must get a row of the table.
			_, counts := result.Evidence.Counts()
			if len(counts) > 0 && result.OffPage && result.Subject.Kind == "Deployment" {
				at := slices.IndexFunc(applied.Inputs, func(in scenario.Input) bool { return in.Same(result.Subject) })
				count, _ := applied.Inputs[at].Count()
				assert.Contains(t, counts, count, where)
			}
			if downloads++; len(bundle.Files) > 2 {
				withSteps++
			}
		}
	}
	assert.Greater(t, downloads, 40)
	assert.Greater(t, withSteps, 5)
}

func TestTheDownloadOfABindingRuns(t *testing.T) {
	const fence = "```"
	folder := t.TempDir()
	require.NoError(t, os.WriteFile(filepath.Join(folder, "page.md"), []byte(fence+`yaml at=spec.placement
clusterAffinity: {clusterNames: [east]}
`+fence+`

<!-- docproof manifest {object: ResourceBinding/web-deployment} -->

`+fence+`yaml
spec:
  clusters: [{name: east}]
`+fence+"\n"), 0o666))
	own, err := project.Find(folder, driver.Severities)
	require.NoError(t, err)
	linked := local.New()
	options := driver.Options{Project: own, Paths: []string{folder}, Keep: driver.KeepEvidence, Engine: func(string) (engine.Engine, error) { return linked, nil }}
	report, err := driver.Check(t.Context(), options)
	require.NoError(t, err)
	results := report.Files[0].Marked(check.CardMark)
	at := slices.IndexFunc(results, func(result check.Result) bool { return result.Subject.Kind == "ResourceBinding" })
	require.NotEqual(t, -1, at, "%v", report.Files[0].Findings)

	bundle, err := download.Of(results[at])
	require.NoError(t, err)
	again, findings, err := bundle.Explain(t.Context(), options)
	require.NoError(t, err)
	require.NotNil(t, again, "%v", findings)
	assert.Equal(t, "east", again.Result.Trials[0].Branches[0].States[0].Bindings[0].Targets[0].Cluster)
}
