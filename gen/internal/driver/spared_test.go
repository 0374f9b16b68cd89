package driver_test

import (
	"context"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/docproof/docproof/gen/internal/diag"
	"github.com/docproof/docproof/gen/internal/driver"
	"github.com/docproof/docproof/gen/internal/engine"
)

// These tests are about the work that a check spares itself, none of which may change a finding.

// countingEngine counts the requests that have commands.
type countingEngine struct {
	engine.Engine
	runs *atomic.Int64
}

func (e countingEngine) Run(ctx context.Context, request engine.Request) (engine.Result, error) {
	if slices.ContainsFunc(request.Steps(), func(step engine.Step) bool { return step.Command != nil }) {
		e.runs.Add(1)
	}
	return e.Engine.Run(ctx, request)
}

// checkCounting returns the report of a plain `check`, and how often it ran a tutorial.
func checkCounting(t *testing.T, files map[string]string) (*driver.Report, int) {
	t.Helper()
	options := optionsFor(t, files)
	counting := countingEngine{inProcess, &atomic.Int64{}}
	options.Engine = func(string) (engine.Engine, error) { return counting, nil }
	options.Keep = driver.KeepFindings
	options.Cache = nil
	report := run(t, options)
	return report, int(counting.runs.Load())
}

func TestARuleFindsTheSameWhicheverOthersAreOn(t *testing.T) {
	page := onTwoClusters + appliesWeb + showsReady("9/9") + "Now east gets 3 replicas.\n\n" + session("kubectl get pods --all-namespace", "") +
		"# Fields\n\nSet `spec.placement.clusterAfinity` in the PropagationPolicy. Start karmada-scheduler with `--enable-scheduler-estimatr`.\n\n" +
		fenced(strings.Replace(webPolicy, "replicaScheduling: {}", "clusterAffinity: {clusterNames: [east]}, spreadConstraints: [{minGroups: 2}]", 1)) +
		"# Typos\n\n" + fenced(strings.Replace(webDeployment, "replicas", "replica", 1))
	all, _ := checkCounting(t, map[string]string{"page.md": page})
	byRule := map[diag.Rule][]diag.Finding{}
	for _, found := range all.Findings() {
		byRule[found.Rule] = append(byRule[found.Rule], found)
	}
	for _, rule := range []diag.Rule{diag.StaleOutput, diag.StaleProse, diag.Command, diag.StaleField, diag.StaleFlag, diag.UnknownField, "unschedulable"} {
		require.NotEmpty(t, byRule[rule], rule)
	}
	for rule, severity := range driver.Severities {
		config := `rules: {"*": "off", ` + string(rule) + ": " + string(severity) + "}"
		alone, runs := checkCounting(t, map[string]string{"page.md": page, "docproof.yaml": config})
		assert.ElementsMatch(t, byRule[rule], alone.Findings(), rule)
		assert.Equal(t, rule == diag.StaleOutput || rule == diag.StaleProse, runs > 0, "whether %s runs the tutorial", rule)
	}
}

func TestADirectiveIsCheckedThoughOtherOutputsAreNot(t *testing.T) {
	report, _ := checkCounting(t, map[string]string{
		"docproof.yaml": `rules: {"*": "off", diverged: error, directive: error}`,
		"output.md":     onTwoClusters + appliesWeb + "<!-- docproof output -->\n\n" + showsReady("9/9"),
		"warned.md": "<!-- docproof warned {rule: unschedulable} -->\n\n" +
			fenced(strings.Replace(webPolicy, "replicaScheduling: {}", "clusterAffinity: {clusterNames: [east]}, spreadConstraints: [{minGroups: 2}]", 1)),
	})
	assert.Len(t, report.Files[0].Findings, 1)
	assert.Empty(t, report.Files[1].Findings)
}

func TestCopiesShareVerdictsOnlyUnderTheSameDefaults(t *testing.T) {
	page := strings.Replace(appliesWeb, "{replicaScheduling: {}}", "{}", 1) + showsReady("8/4")
	report, _ := checkCounting(t, map[string]string{
		"docproof.yaml": "defaults: {clusters: [east, west]}\noverrides: [{files: [c], defaults: {clusters: [east, west, north]}}]",
		"a/web/page.md": page, "b/web/page.md": page, "c/web/page.md": page,
	})
	assert.Empty(t, report.Files[0].Findings)
	assert.Equal(t, report.Files[0].Tallies, report.Files[1].Tallies)
	require.Len(t, report.Files[2].Findings, 1)
	assert.Equal(t, diag.StaleOutput, report.Files[2].Findings[0].Rule)
}

func TestAPageIsRunAgainOnlyForAMomentThatItShows(t *testing.T) {
	page := onTwoClusters + appliesWeb + fenced(`apiVersion: autoscaling.karmada.io/v1alpha1
kind: CronFederatedHPA
metadata: {name: web}
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: web}
  rules: [{name: up, schedule: "*/2 * * * *", targetReplicas: 8}, {name: down, schedule: "1-59/2 * * * *", targetReplicas: 2}]
`)
	runsFor := func(statement string, count int) int {
		report, runs := checkCounting(t, map[string]string{"page.md": page + strings.Repeat(statement, count)})
		assert.Len(t, report.Findings(), count, statement)
		return runs
	}
	for _, wrong := range []string{showsReady("77/77"), "Now east gets 77 replicas.\n\n"} {
		assert.Equal(t, runsFor(wrong, 1), runsFor(wrong, 6), wrong)
	}

	report, _ := checkCounting(t, map[string]string{"page.md": page + showsReady("8/8") + "Now east gets 1 replica.\n\n" + showsReady("2/2")})
	assert.Empty(t, report.Findings())
	assert.Equal(t, 2, report.Summary().Tallies["outputs"].Verified)
	assert.Equal(t, 1, report.Summary().Tallies["sentences"].Verified)
}
