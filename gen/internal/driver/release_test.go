package driver_test

import (
	"context"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/docproof/docproof/gen/internal/check"
	"github.com/docproof/docproof/gen/internal/diag"
	"github.com/docproof/docproof/gen/internal/driver"
	"github.com/docproof/docproof/gen/internal/driver/record"
	"github.com/docproof/docproof/gen/internal/engine"
)

// older passes for a live plane of another release, in which the first cluster gets every replica.
type older struct{ engine.Engine }

func (older) Versions() engine.Versions {
	return engine.Versions{Karmada: "v1.2.3", Kubernetes: "v1.20.0", Live: true}
}

func (o older) Run(ctx context.Context, request engine.Request) (engine.Result, error) {
	result, err := o.Engine.Run(ctx, request)
	for _, trial := range result.Trials {
		for _, branch := range trial.Branches {
			for _, state := range branch.States {
				for i, binding := range state.Bindings {
					if len(binding.Targets) > 0 {
						state.Bindings[i].Targets = []engine.Target{{Cluster: "east", Replicas: binding.Replicas}}
					}
				}
			}
		}
	}
	return result, err
}

const weighted = "```yaml at=spec.placement\n" + `replicaScheduling:
  weightPreference:
    staticWeightList:
      - {targetCluster: {clusterNames: [east]}, weight: 2}
      - {targetCluster: {clusterNames: [west]}, weight: 1}
` + "```\n\n<!-- docproof placement {clusters: [east, west]} -->\n\n| replicas | east | west |\n|---|---|---|\n| 3 | 3 | 0 |\n\n"

func describing(release, body string) string {
	return "---\ndocproof: {release: " + release + "}\n---\n\n" + body
}

func withOlder(options driver.Options) driver.Options {
	options.Cache, options.EngineOf = nil, func(release engine.Release) (engine.Engine, error) {
		if release == "v1.2" {
			return older{inProcess}, nil
		}
		return inProcess, nil
	}
	return options
}

// recordOf returns the text of the record that the older release makes of some files.
func recordOf(t *testing.T, files map[string]string) string {
	options := withOlder(optionsFor(t, files))
	options.Recording = true
	made := record.New(older{}.Versions())
	for _, file := range run(t, options).Files {
		for _, entry := range file.Entries {
			made.Examples[entry.Key] = entry.Entry
		}
	}
	text, err := made.Encode()
	require.NoError(t, err)
	return string(text)
}

const recordName = "docproof-records/v1.2.yaml"

func withRecord(t *testing.T, text, page string) *driver.File {
	return run(t, optionsFor(t, map[string]string{"page.md": page, recordName: text})).Files[0]
}

func TestAPageIsJudgedByItsOwnRelease(t *testing.T) {
	own := string(inProcess.Versions().Release())
	for _, release := range []string{own, own + ".0", "next"} {
		file := checkPage(t, describing(release, weighted))
		assert.Contains(t, applyFixes(file), "| 3 | 2 | 1 |", release)
		assert.Equal(t, inProcess.Versions(), file.Marked(check.CardMark)[0].Versions)
	}
	for _, release := range []string{"v1.2", "v1.99"} {
		page := describing(release, weighted)
		file := checkPage(t, page)
		assert.Empty(t, file.Findings)
		assert.Equal(t, check.Counts{Objects: 1, Policies: 1}, file.Counts)
		assert.Equal(t, check.Unchecked, file.Marked(check.CardMark)[0].Status)
		assert.Equal(t, check.Unchecked, file.Marked(check.BlockMark)[0].Status)
		assert.Contains(t, file.Marked(check.CardMark)[0].Reason.Text, "describes Karmada "+release)
	}

	live := run(t, withOlder(optionsFor(t, map[string]string{"page.md": describing("v1.2", strings.Replace(weighted, "| 3 | 0 |", "| 2 | 1 |", 1))}))).Files[0]
	assert.Contains(t, applyFixes(live), "| 3 | 3 | 0 |")
	assert.Equal(t, older{}.Versions(), live.Marked(check.CardMark)[0].Versions)
}

func TestAReleaseThatCannotBeReadKeepsAPageFromBeingRewritten(t *testing.T) {
	for _, page := range []string{describing("1.13", weighted), describing("v1.13, clustres: [a]", weighted), "<!-- docproof given {release: old} -->\n\n" + weighted} {
		file := checkPage(t, page)
		assert.Equal(t, diag.Directive, file.Findings[0].Rule)
		assert.Equal(t, page, applyFixes(file))
	}
}

func TestTheReleaseOfAFolder(t *testing.T) {
	files := map[string]string{"docproof.yaml": "defaults: {release: folder}\nexclude: [docproof.yaml]", "version-v1.99/a/page.md": weighted}
	assert.Contains(t, run(t, optionsFor(t, files)).Files[0].Marked(check.CardMark)[0].Reason.Text, "describes Karmada v1.99")
	files["page.md"] = weighted
	_, err := driver.Check(t.Context(), optionsFor(t, files))
	assert.ErrorContains(t, err, "no folder above page.md is named for a release")
}

func TestFaultsOfFieldsByRelease(t *testing.T) {
	newField, nearMiss := fenced(webPolicy+"  rolloutWindow: 5\n"), fenced(webPolicy+"  propagateDep: true\n")
	for name, test := range map[string]struct {
		page     string
		severity diag.Severity
		names    bool
	}{
		"a new field today":             {newField, diag.Error, false},
		"a new field in next":           {describing("next", newField), diag.Warning, true},
		"a near miss in next":           {describing("next", nearMiss), diag.Error, false},
		"a misplaced field in next":     {describing("next", fenced(webPolicy+"  clusterAffinity: {clusterNames: [a]}\n")), diag.Error, false},
		"a field of Kubernetes in next": {describing("next", fenced(webDeployment+"  rolloutWindow: 5\n")), diag.Error, false},
		"a near miss in another":        {describing("v1.2", nearMiss), diag.Warning, true},
		"broken YAML in another":        {describing("v1.2", fenced(webPolicy+"  placement: {}\n")), diag.Error, false},
	} {
		file := checkPage(t, test.page)
		require.Len(t, file.Findings, 1, name)
		assert.Equal(t, test.severity, file.Findings[0].Severity, name)
		assert.Equal(t, test.names, strings.Contains(file.Findings[0].Message, inProcess.Versions().Karmada), name)
		assert.Zero(t, file.Counts.Admitted, name)
	}
}

func TestARecordHoldsUntilItsExampleChanges(t *testing.T) {
	page := describing("v1.2", weighted)
	text := recordOf(t, map[string]string{"page.md": page, "copy.md": describing("v1.2", "# Another title\n\n"+weighted)})
	assert.Equal(t, 1, strings.Count(text, "about: placement"), "copies share an entry")

	for name, same := range map[string]string{
		"as recorded": page,
		"with CRLF":   strings.ReplaceAll(page, "\n", "\r\n"),
		"reformatted": strings.NewReplacer("| 3 | 3 | 0 |", "|  3 |    3 |    0 |", "[east, west]}", `["east","west"] }`, "---\n\n", "---\n\nNew words.\n\n").Replace(page),
	} {
		file := withRecord(t, text, same)
		assert.Equal(t, check.Counts{Objects: 1, Partial: 1, Policies: 1, PoliciesRun: 1, Claims: 1}, file.Counts, name)
		assert.Equal(t, engine.Versions{Karmada: "v1.2.3", Kubernetes: "v1.20.0", Recorded: true}, file.Marked(check.CardMark)[0].Versions, name)
		assert.Equal(t, [][]string{{"3", "3", "0"}}, file.Marked(check.CardMark)[0].Actual.Rows, name)
	}
	for _, change := range [][2]string{{"weight: 2", "weight: 3"}, {"| 3 | 3 | 0 |", "| 3 | 2 | 1 |"}, {"[east, west]}", "[east, west, edge]}"}, {"v1.2}", "v1.2, gates: {Failover: true}}"}} {
		file := withRecord(t, text, strings.Replace(page, change[0], change[1], 1))
		assert.Equal(t, check.Unchecked, file.Marked(check.CardMark)[0].Status, change)
		assert.Contains(t, file.Marked(check.CardMark)[0].Reason.Text, "the record of v1.2.3 does not have it", change)
	}
}

func TestARecordIsLostWithAFileThatTheExampleUses(t *testing.T) {
	files := map[string]string{"a.md": describing("v1.2, use: [web.yaml]", weighted), "web.yaml": webDeployment}
	files[recordName] = recordOf(t, files)
	assert.Equal(t, 1, run(t, optionsFor(t, files)).Summary().Claims)
	files["web.yaml"] = strings.Replace(webDeployment, "web:1", "web:2", 1)
	assert.Zero(t, run(t, optionsFor(t, files)).Summary().Claims)
}

func TestRecordedFindingsStandWhereTheLiveOnesDid(t *testing.T) {
	page := describing("v1.2", strings.Replace(weighted, "| 3 | 0 |", "| 3 | 1 |", 1)+"## Next\n\n"+fenced(webPolicy+"  propagateDep: true\n"))
	text := recordOf(t, map[string]string{"page.md": page})
	moved := strings.Replace(page, "---\n\n", "---\n\nMore.\n\n", 1)
	live, recorded := run(t, withOlder(optionsFor(t, map[string]string{"page.md": moved}))).Files[0], withRecord(t, text, moved)
	require.Len(t, live.Findings, 2)
	require.Len(t, recorded.Findings, 2)
	for i, want := range live.Findings {
		want.Message, want.Fix = want.Message+" (recorded with v1.2.3)", nil
		assert.Equal(t, want, recorded.Findings[i])
	}
	assert.Equal(t, check.Failed, recorded.Marked(check.CardMark)[0].Status)
}

func TestALivePlaneVerifiesItsRecord(t *testing.T) {
	files := map[string]string{"page.md": describing("v1.2", weighted)}
	text := recordOf(t, files)
	files[recordName] = text
	assert.Empty(t, run(t, withOlder(optionsFor(t, files))).Findings())

	files[recordName] = strings.Replace(text, `["3", "3", "0"]`, `["3", "2", "1"]`, 1)
	findings := run(t, withOlder(optionsFor(t, files))).Findings()
	require.Len(t, findings, 1)
	assert.Equal(t, diag.StaleRecord, findings[0].Rule)
}

func TestAPlainCheckVerifiesARecordWhole(t *testing.T) {
	files := map[string]string{"page.md": describing("v1.2, clusters: [east, west]", appliesWeb+showsReady("4/4"))}
	text := recordOf(t, files)
	findingsWith := func(text string) []diag.Finding {
		files[recordName] = text
		options := withOlder(optionsFor(t, files))
		options.Keep = driver.KeepFindings
		return run(t, options).Findings()
	}
	assert.Empty(t, findingsWith(text), "a policy with no table has its placement in the record")

	files["docproof.yaml"] = `rules: {"*": "off", stale-record: error}`
	findings := findingsWith(strings.ReplaceAll(text, "4/4", "9/9"))
	require.Len(t, findings, 1)
	assert.Contains(t, findings[0].Message, "for this output")
}

func TestARecordThatCannotBeReadStopsTheRun(t *testing.T) {
	for text, want := range map[string]string{
		"version: 2\nexamples: [new]": "version 1 of the record format, not 2",
		"<<<<<<< ours\nversion: 1":    "not a record",
		"version: 1\nkarmada: v1.3.0": "recorded with v1.3.0, and is named for v1.2",
		"version: 1\nkarmada: v1.2.0\nexamples: {a: {results: [{table: [[a, b], [c]]}]}}": "too few or too many",
	} {
		_, err := driver.Check(t.Context(), optionsFor(t, map[string]string{"page.md": describing("v1.2", weighted), recordName: text}))
		require.ErrorContains(t, err, want)
		assert.ErrorContains(t, err, recordName)
	}
}

// A lost record only leaves an example unchecked, which `make docs` would let pass. This also holds the keys of
// records to what they were when these were made.
func TestTheGuideHasARecordOfEveryOlderExample(t *testing.T) {
	root, err := filepath.Abs("../../..")
	require.NoError(t, err)
	options := optionsFor(t, nil)
	options.Project.Root, options.Project.WorkDir, options.Paths = root, root, []string{"content"}
	options.Only = func(absolute string) bool {
		source, err := os.ReadFile(absolute)
		return err == nil && strings.Contains(string(source), "release: v1.")
	}
	report := run(t, options)
	for _, file := range report.Files {
		assert.Empty(t, file.Unanswered, "%s: %v", file.Path, file.Unchecked)
	}
	assert.Contains(t, report.Engines, engine.Versions{Karmada: "v1.13.0", Kubernetes: "v1.35.4", Recorded: true})
}

func TestOutputAndSentencesAreJudgedByTheirRelease(t *testing.T) {
	const told = "So east gets 4 replicas.<!-- docproof says -->\n\n```console\n$ kubectl --context east get deployment web\n" +
		"NAME   READY   UP-TO-DATE   AVAILABLE   AGE\nweb    2/2     2            2           5s\n```\n"
	page := describing("v1.2, clusters: [east, west]", fenced(webDeployment+"---\n"+webPolicy)+told)

	file := checkPage(t, page)
	assert.Empty(t, file.Findings)
	assert.Equal(t, check.Tally{Unchecked: 1}, file.Tallies["sentences"])
	assert.Equal(t, check.Tally{Unchecked: 1}, file.Tallies["outputs"])

	text := recordOf(t, map[string]string{"page.md": page})
	live := run(t, withOlder(optionsFor(t, map[string]string{"page.md": page}))).Files[0]
	for _, same := range []string{page, strings.ReplaceAll(page, "\n", "\r\n")} {
		file = withRecord(t, text, same)
		assert.Equal(t, live.Counts, file.Counts)
		assert.Equal(t, check.Tally{Verified: 1}, file.Tallies["outputs"])
		assert.Equal(t, check.Tally{Verified: 1}, file.Tallies["sentences"], "the linked engine gives east 2")
		assert.Equal(t, same, applyFixes(file))
		for _, result := range file.Marked(check.CardMark) {
			assert.True(t, result.Versions.Recorded, result.Verb)
		}
	}
	assert.Equal(t, check.Tally{Unchecked: 1}, withRecord(t, text, strings.Replace(page, "2/2", "3/3", 1)).Tallies["outputs"])
}
