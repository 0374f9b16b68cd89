package driver_test

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/docproof/docproof/gen/internal/check"
	"github.com/docproof/docproof/gen/internal/check/registry"
	"github.com/docproof/docproof/gen/internal/diag"
	"github.com/docproof/docproof/gen/internal/diag/reason"
	"github.com/docproof/docproof/gen/internal/driver"
	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/parse/args"
	"github.com/docproof/docproof/gen/internal/plan"
	"github.com/docproof/docproof/gen/internal/util/jsontree"
)

// firstCells returns the first cell of each row of a page's table with some first header, and that row.
func firstCells(t *testing.T, name, header string) (names []string, rows map[string]string) {
	t.Helper()
	text, err := os.ReadFile("../../../content/" + name)
	require.NoError(t, err)
	_, rest, _ := strings.Cut(string(text), "\n| "+header+" |")
	rest, _, _ = strings.Cut(rest, "\n\n")
	rows = map[string]string{}
	for _, row := range strings.Split(rest, "\n")[2:] {
		for _, code := range regexp.MustCompile("`\\{?([a-z-]+)").FindAllStringSubmatch(strings.Split(row, "|")[1], -1) {
			names, rows[code[1]] = append(names, code[1]), row
		}
	}
	return names, rows
}

func TestTheManualListsWhatIsRegistered(t *testing.T) {
	var verbNames []string
	for _, verb := range registry.Verbs {
		verbNames = append(verbNames, verb.Name)
	}
	for header, want := range map[string][]string{
		"Verb": verbNames, "Argument": args.Names(args.All), "Step": slices.Collect(maps.Keys(args.StepKinds)),
	} {
		listed, _ := firstCells(t, "manual/directives.md", header)
		assert.ElementsMatch(t, want, listed, header)
	}
	var checkNames []string
	for _, c := range registry.Checks {
		checkNames = append(checkNames, c.Name)
	}
	inOrder, _ := firstCells(t, "contributing/architecture.md", "Check")
	assert.Equal(t, checkNames, inOrder)

	listed, rows := firstCells(t, "manual/rules.md", "Rule")
	assert.Len(t, listed, len(registry.Rules))
	for _, rule := range registry.Rules {
		assert.Equal(t, fmt.Sprintf("| `%s` | %s | %s |", rule.Name, rule.Severity, rule.Doc), rows[string(rule.Name)])
	}
}

func TestEveryVerbThatRunsDeclaresWhatItReads(t *testing.T) {
	for _, verb := range registry.Verbs {
		runs := verb.Role == plan.StatesResult || verb.Role == plan.Insists || verb.Role == plan.Expect
		assert.Equal(t, runs, verb.Run != nil, "%s: Run", verb.Name)
		assert.Equal(t, runs, len(verb.Reads) > 0, "%s: Reads", verb.Name)
		assert.Equal(t, runs, strings.Contains(verb.Title, "%s"), "%s: Title", verb.Name)
	}
}

// stepRecorder notes the kinds of step that reach the engine.
type stepRecorder struct {
	engine.Engine
	kinds map[engine.StepKind]bool
}

func (r stepRecorder) Run(ctx context.Context, request engine.Request) (engine.Result, error) {
	if request.Propagate != nil {
		for _, step := range request.Propagate.Steps {
			r.kinds[step.Kind()] = true
		}
	}
	return r.Engine.Run(ctx, request)
}

func TestEveryStepReachesTheEngine(t *testing.T) {
	samples := map[string]string{"scale": "2", "apply": "web", "delete": "Deployment/web", "taint": `{member1: "a:NoSchedule"}`, "wait": "1m",
		"patch": "{spec: {replicas: 3}}", "unhealthy": "member1", "healthy": "member1", "down": "member1", "up": "member1"}
	for name := range args.StepKinds {
		require.Contains(t, samples, name)
		recorder := stepRecorder{inProcess, map[engine.StepKind]bool{}}
		options := optionsFor(t, map[string]string{"page.md": "```yaml id=web\n" + webDeployment + "```\n\n" +
			placement(fmt.Sprintf("use: web, steps: [{%s: %s}]", name, samples[name]))})
		options.Cache, options.Engine = nil, func(string) (engine.Engine, error) { return recorder, nil }
		run(t, options)
		assert.Len(t, recorder.kinds, 1, name)
		assert.NotContains(t, recorder.kinds, engine.StepKind(""), name)
	}
}

func TestOneLineOfTheRegistryAddsACheck(t *testing.T) {
	const page = "# Prose\n\ntrue\n\nfalse\n\nmaybe\n"
	at := func(word string) diag.Span {
		return diag.Span{Start: strings.Index(page, word), End: strings.Index(page, word) + len(word)}
	}
	why := reason.MissingInput.With("nobody knows")
	words := &check.Check{Name: "word", Cases: func(*plan.Page) []check.Case {
		return []check.Case{{Run: func(*check.Pass) ([]check.Result, error) {
			return []check.Result{
				{Span: at("true"), Tally: "words", Status: check.Verified},
				{Span: at("false"), Tally: "words", Status: check.Failed, Diagnostics: []diag.Diagnostic{diag.Newf(diag.Diverged, at("false"), "untrue")}},
				{Span: at("maybe"), Tally: "words", Status: check.Unchecked, Reason: why, Gaps: []plan.Gap{{Span: at("maybe"), Reason: why}}},
			}, nil
		}}}
	}}
	registered := registry.Checks
	t.Cleanup(func() { registry.Checks = registered })
	registry.Checks = append(slices.Clone(registered), words)

	report := run(t, optionsFor(t, map[string]string{"page.md": page}))
	assertRemarks(t, "page.md", []remark{{3, "verified", "word"}, {5, "diverged", "untrue"}, {7, "unchecked", "[missing-input]"}}, remarksOf(report.Files[0]))
	summary, err := json.Marshal(report.Summary())
	require.NoError(t, err)
	assert.JSONEq(t, `{
		"files": 1, "objects": 0, "admitted": 0, "partial": 0, "policies": 0, "policiesRun": 0, "claims": 0, "errors": 1, "warnings": 0,
		"unchecked": 1, "reasons": {"missing-input": 1}, "words": {"verified": 1, "partial": 0, "differing": 1, "unchecked": 1}
	}`, string(summary))
}

func TestNoTwoChecksBringTheSameName(t *testing.T) {
	var names []string
	for _, c := range registry.Checks {
		names = append(names, "check "+c.Name)
	}
	for _, verb := range registry.Verbs {
		names = append(names, "verb "+verb.Name)
	}
	for _, rule := range registry.Rules {
		names = append(names, "rule "+string(rule.Name))
	}
	for _, tally := range registry.Tallies {
		names = append(names, "key "+tally.Name)
	}
	encoded, err := json.Marshal(driver.Summary{Counts: check.Counts{WithoutCRD: 1}, Reasons: map[reason.Code]int{reason.NoCRD: 1}})
	require.NoError(t, err)
	for key := range jsontree.DecodeMap(encoded) {
		names = append(names, "key "+key)
	}
	slices.Sort(names)
	assert.Equal(t, slices.Compact(slices.Clone(names)), names)
}
