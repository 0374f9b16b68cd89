package driver_test

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/docproof/docproof/gen/internal/check"
	"github.com/docproof/docproof/gen/internal/diag"
	"github.com/docproof/docproof/gen/internal/diag/reason"
	"github.com/docproof/docproof/gen/internal/driver"
	"github.com/docproof/docproof/gen/internal/engine"
)

// codesOf lists, without repeats, those of all that a run left unchecked or checked in part.
func codesOf(report *driver.Report) (codes []reason.Code) {
	for _, file := range report.Files {
		for _, item := range file.Unchecked {
			codes = append(codes, item.Code)
		}
		for result := range check.All(file.Results) {
			if !result.Reason.IsZero() {
				codes = append(codes, result.Reason.Code)
			}
		}
	}
	slices.Sort(codes)
	return slices.Compact(codes)
}

func TestEachCauseOutsideTutorialsGetsItsCodeAndNoOther(t *testing.T) {
	const (
		configMap = "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: a}\n"
		widget    = "apiVersion: example.com/v1\nkind: Widget\nmetadata: {name: a}\n"
		widgetCRD = "apiVersion: apiextensions.k8s.io/v1\nkind: CustomResourceDefinition\nmetadata: {name: widgets.example.com}\n" +
			"spec: {group: example.com, scope: Namespaced, names: {kind: Widget, plural: widgets},\n" +
			"  versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, properties: {spec: {type: string, pattern: \"(\"}}}}}]}\n"
	)
	type files = map[string]string
	onePage := func(text string) files { return files{"page.md": text} }
	including := func(name string) string { return "```yaml\n{{#include " + name + "}}\n```\n" }
	for code, project := range map[reason.Code]files{
		reason.NotAManifest:     onePage(fenced("replicaCount: 2\n")),
		reason.EmptyBlock:       onePage(fenced("# nothing yet\n")),
		reason.Unfenced:         onePage("Apply:\n\n    apiVersion: v1\n    kind: ConfigMap\n"),
		reason.Template:         onePage(fenced(configMap + "{{- if .Values.data }}\ndata: {a: b}\n{{- end }}\n")),
		reason.Fragment:         onePage(fenced("topologySpreadConstraints:\n- {maxSkew: 1, topologyKey: zone, whenUnsatisfiable: DoNotSchedule}\n")),
		reason.Excerpt:          onePage(fenced("apiVersion: v1\nkind: Service\n# ...\n")),
		reason.PlaceholderValue: onePage(fenced("apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: <your-name>\n")),
		reason.PrintedObject:    onePage(fenced("apiVersion: v1\nkind: ConfigMap\nmetadata: {name: a, uid: 7c1d, resourceVersion: \"4\"}\n")),

		reason.NoCRD:       onePage(fenced(widget)),
		reason.UnusableCRD: onePage(fenced(widgetCRD) + fenced(widget)),
		reason.NotServed:   onePage(fenced("apiVersion: extensions/v1beta1\nkind: Ingress\nmetadata: {name: a, uid: 7c1d, resourceVersion: \"4\"}\n")),
		reason.NotRunHere:  onePage(fenced(webDeployment) + "It has `4`<!-- docproof value {field: status.readyReplicas} --> ready.\n"),
		reason.MissingInput: onePage("<!-- docproof rejected {because: no PriorityClass with name} -->\n\n" +
			fenced("apiVersion: v1\nkind: Pod\nmetadata: {name: a}\nspec: {priorityClassName: gold, containers: [{name: a, image: a}]}\n")),
		reason.FaultyExample: onePage(fenced(webPolicy+"  conflictResolution: Sometimes\n") + "It is `Divided`<!-- docproof scheduling-type -->.\n"),
		reason.IdlePolicy:    onePage(fenced(webPolicy + "  schedulerName: other\n")),
		reason.OnlyFreeValues: onePage(fenced(webDeployment) + "<!-- docproof manifest -->\n\n" +
			fenced("metadata:\n  uid: 0e8a7a42-6f0b-4d55-9c1e-2f4b8f1f7c10\n")),
		reason.Skipped: onePage("<!-- docproof skip {reason: old} -->\n\n" + fenced(configMap)),

		reason.UnresolvedInclude: onePage(including("absent.yaml")),
		reason.UnreadInclude:     {"page.md": including("a.txt"), "a.txt": configMap},
		reason.ExcludedInclude:   {"page.md": including("a.yaml"), "a.yaml": configMap, "docproof.yaml": "version: 1\nexclude: [a.yaml]\n"},
		reason.OtherMarkup:       {"page.rst": configMap},

		reason.NewerField:  onePage(describing("next", fenced(webPolicy+"  rolloutWindow: 5\n"))),
		reason.NoRecord:    onePage(describing("v1.2", fenced(configMap))),
		reason.NotInRecord: {"page.md": describing("v1.2", fenced(configMap)), recordName: "version: 1\nkarmada: v1.2.3\n"},
	} {
		assert.Equal(t, []reason.Code{code}, codesOf(run(t, optionsFor(t, project))), code)
	}
}

func TestALinkThatIsNotFollowedGetsItsCode(t *testing.T) {
	options := optionsFor(t, nil)
	require.NoError(t, os.Symlink("absent.md", filepath.Join(options.Project.Root, "page.md")))
	assert.Equal(t, []reason.Code{reason.UnfollowedLink}, codesOf(run(t, options)))
}

// stageless passes for a live plane, which does not tell what set a field.
type stageless struct{ engine.Engine }

func (s stageless) Run(ctx context.Context, request engine.Request) (engine.Result, error) {
	result, err := s.Engine.Run(ctx, request)
	for i := range result.Admissions {
		result.Admissions[i].Stages = nil
	}
	return result, err
}

func TestWhatALivePlaneHidesGetsItsCode(t *testing.T) {
	options := optionsFor(t, map[string]string{"page.md": fenced(webDeployment) +
		"<!-- docproof defaults -->\n\n| field | value | set by |\n|--|--|--|\n| `spec.replicas` | `4` | example |\n"})
	options.Cache = nil
	options.Engine = func(string) (engine.Engine, error) { return stageless{inProcess}, nil }
	assert.Equal(t, []reason.Code{reason.HiddenLive}, codesOf(run(t, options)))
}

func TestARecordKeepsCodesAndOpensWithoutThem(t *testing.T) {
	page := describing("v1.2", fenced("apiVersion: example.com/v1\nkind: Widget\nmetadata: {name: a}\n"))
	text := recordOf(t, map[string]string{"page.md": page})
	coded := withRecord(t, text, page).Unchecked
	require.Len(t, coded, 1)
	assert.Equal(t, reason.NoCRD, coded[0].Code)

	lines := slices.DeleteFunc(strings.Split(text, "\n"), func(line string) bool { return strings.HasSuffix(line, "code: no-crd") })
	coded[0].Code = reason.Recorded
	assert.Equal(t, coded, withRecord(t, strings.Join(lines, "\n"), page).Unchecked)
}

func TestADirectiveLeavesNoneOfItsIncludesUncounted(t *testing.T) {
	const block = "```yaml\n{{#include a.yaml}}\n---\n{{#include b.yaml}}\n```\n"
	files := map[string]string{"a.yaml": webPolicy + "  conflictResolution: Sometimes\n", "b.yaml": webDeployment}
	for directive, want := range map[string]reason.Code{"skip {reason: old}": reason.Skipped, "rejected {because: Unsupported value}": reason.UnreadInclude} {
		files["page.md"] = "<!-- docproof " + directive + " -->\n\n" + block
		options := optionsFor(t, files)
		options.Paths = []string{"page.md"}
		assert.Equal(t, []reason.Code{want}, codesOf(run(t, options)), directive)
	}
}

func TestAnOutputWhoseStepsCannotBeTakenHasNoVerdict(t *testing.T) {
	file := checkPage(t, fenced(webDeployment)+"<!-- docproof output {steps: [{apply: absent}]} -->\n\n"+
		"```console\n$ kubectl get deployment web\nNAME   READY\nweb    9/9\n```\n")
	require.Len(t, file.Findings, 1)
	assert.Equal(t, diag.Directive, file.Findings[0].Rule)
	assert.Equal(t, check.Tally{Unchecked: 1}, file.Tallies["outputs"])
}

func TestOutputHidesOnlyTheYAMLThatItIs(t *testing.T) {
	file := checkPage(t, fenced(webDeployment)+"```console\n$ kubectl get deployment web -o yaml\napiVersion: apps/v1\nspec:\n  replicas: 4\n"+
		"$ kubectl apply -f - <<EOF\napiVersion: example.com/v1\nkind: Widget\nmetadata: {name: a}\nEOF\n```\n")
	assert.Equal(t, check.Tally{Verified: 1}, file.Tallies["outputs"])
	require.Len(t, file.Unchecked, 1)
	assert.Equal(t, reason.NoCRD, file.Unchecked[0].Code)
}
