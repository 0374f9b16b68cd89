package site

import (
	"encoding/json"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/docproof/docproof/gen/internal/check"
	"github.com/docproof/docproof/gen/internal/check/table"
	"github.com/docproof/docproof/gen/internal/diag"
	"github.com/docproof/docproof/gen/internal/diag/reason"
	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/output/site/download"
	"github.com/docproof/docproof/gen/internal/scenario"
)

const (
	block     = "```yaml\nkind: A\n```"
	tableText = "| replicas | `east` |\n|---|---|\n| 1 | 1 |"
	onePage   = block + "\n\n" + tableText + "\n\nIt is `Divided`, not `Other`.\n\n| plain |\n|---|\n"
	hostile   = `<img src=x onerror="alert(1)">{{< x >}}HAHAHUGOSHORTCODE` + "\n" + `kind: Injected\`
)

func spanOf(text string) diag.Span {
	start := strings.Index(onePage, text)
	return diag.Span{Start: start, End: start + len(text)}
}

func withProofs(t *testing.T, proofs ...check.Result) *fixture {
	f := newFixture(t, map[string]string{"docs/a.md": onePage})
	for i := range proofs {
		proofs[i].Mark = check.CardMark
	}
	f.report.Files[0].Results = proofs
	return f
}

func object(apiVersion, kind, namespace, name string, origin scenario.Origin) scenario.Input {
	encoded, _ := json.Marshal(map[string]any{"kind": kind, "metadata": map[string]string{"name": name}})
	return scenario.Input{Object: engine.Object{Ref: engine.Ref{APIVersion: apiVersion, Kind: kind, Namespace: namespace, Name: name}, JSON: encoded}, Origin: origin}
}

func placement(status check.Status, cluster string) check.Result {
	split := &check.Split{Places: []string{cluster, "west"}, Counted: true, Rows: []check.SplitRow{
		{Label: "1", Replicas: 1, Outcomes: []check.SplitBranch{{Shares: []int{1, 0}}, {Shares: []int{0, 1}}}},
		{Label: "2", Replicas: 2, Outcomes: []check.SplitBranch{{Shares: []int{0, 0}, Failure: cluster}}},
	}}
	inputs := []scenario.Input{
		object("apps/v1", "Deployment", "shop", "web", scenario.Assumed),
		object("policy.karmada.io/v1alpha1", "PropagationPolicy", "shop", "web", scenario.Written),
		object("cluster.karmada.io/v1alpha1", "Cluster", "", cluster, scenario.Shorthand),
	}
	settings := engine.Settings{Gates: map[string]bool{"Failover": true}}
	return check.Result{
		Verb: "placement", Title: check.PlacementTitle, Status: status, Span: spanOf(tableText), Subject: inputs[0].Ref, Versions: versions,
		Settings: settings,
		Actual:   table.Text{Header: []string{"replicas", cluster}, Rows: [][]string{{"1", "1 or 0"}}},
		Split:    split, Sweep: split,
		Evidence: &scenario.Evidence{Inputs: inputs, Request: engine.Request{Settings: settings}, Result: engine.Result{Admissions: make([]engine.Admission, len(inputs))}},
	}
}

func TestVerifiedCard(t *testing.T) {
	f := withProofs(t, placement(check.Verified, "east"), check.Result{Verb: "scheduling-type", Title: "A field of %s", Inline: true, Status: check.Verified, Span: spanOf("`Divided`"), Versions: versions}).build()
	page := f.page("a/")
	for _, part := range []string{
		"Karmada v1.0.1 · Kubernetes v1.0.2 · Failover=true", "Where Deployment/web lands", `class="bars tie"`,
		"<b>Deployment/web</b> <em>assumed</em>", "data-sweep=", "2 results verified",
	} {
		assert.Contains(t, page, part)
	}
	assert.Equal(t, 1, strings.Count(page, `class="card `), "the plain table has no card")
	assert.Equal(t, 1, strings.Count(page, `class="value `), "no other code span has the mark")
	assert.Regexp(t, `class="value verified"[^>]*><code>Divided</code>`, page)
	assert.Contains(t, f.page("verified/"), `<a href="/a/#result-1">Where Deployment/web lands</a>`)
}

func TestOnlyWhatWasVerifiedHasTheMark(t *testing.T) {
	for status, words := range map[check.Status]string{check.Failed: "Not verified", check.Skipped: "Skipped", check.Unchecked: "Not checked"} {
		proof := placement(status, "east")
		f := withProofs(t, proof, check.Result{Verb: "value", Title: "A field of %s", Inline: true, Status: status, Span: spanOf("`Divided`")})
		f.report.Files[0].Results = append(f.report.Files[0].Results, check.Result{Mark: check.BlockMark, Span: spanOf(block), Status: status, Reason: reason.Skipped.With("the reason")})
		page := f.build().page("a/")
		assert.NotRegexp(t, `class="[^"]*verified|Verified`, page)
		assert.Equal(t, 2, strings.Count(page, "</i>"+words), "the table and the block")
		assert.Contains(t, page, "the reason")
	}
}

func TestPolicyWithNoDirectiveGetsACard(t *testing.T) {
	proof := placement(check.Computed, "east")
	proof.Verb, proof.Span = "", spanOf(block)
	f := withProofs(t, proof)
	f.report.Files[0].Results = append(f.report.Files[0].Results, check.Result{Mark: check.BlockMark, Span: spanOf(block), Status: check.Admitted})
	assert.Regexp(t, `(?s)</pre>.*Accepted.*Computed.*<td>1 or 0</td>.*<code>east</code>`, f.build().page("a/"))
}

func TestErrorsAreMarkedInPlace(t *testing.T) {
	f := withProofs(t)
	f.report.Files[0].Add(f.options.Project.Scope(""), false, diag.Newf(diag.Invalid, spanOf("kind"), "%s", "in the block"))
	f.report.Files[0].Add(f.options.Project.Scope(""), false, diag.Newf(diag.Diverged, spanOf("1 | 1"), "%s", "in the table"))
	assert.Regexp(t, `(?s)<mark class="flagged error"><span class="t">kind.*in the block.*</div>.*<td class="wrong">1</td>.*in the table.*</table>.*It is`, f.build().page("a/"))
}

func TestHostileTextStaysText(t *testing.T) {
	proof := placement(check.Failed, hostile)
	proof.Heading, proof.Subject.Name = hostile, hostile
	f := withProofs(t, proof)
	f.settings().Title = hostile
	f.report.Files[0].Add(f.options.Project.Scope(""), false, diag.Newf(diag.Invalid, spanOf("kind"), "%s", hostile))
	f.build()
	for name, file := range f.site.Files {
		if strings.HasSuffix(name, ".yaml") {
			assert.NotRegexp(t, `(?m)^kind: Injected`, string(file.Data))
		} else {
			assert.NotContains(t, string(file.Data), "<img src=x", name)
		}
	}
	assert.Contains(t, f.page("a/"), "&lt;img src=x onerror=&#34;alert(1)&#34;&gt;{{&lt; x &gt;}}HAHAHUGOSHORTCODE")
}

func TestDownloadIsReadyToApply(t *testing.T) {
	bundle, err := download.Of(placement(check.Verified, "east"))
	require.NoError(t, err)
	manifests := string(bundle.Files[0].Data)
	assert.Equal(t, []string{"kind: Namespace", "kind: PropagationPolicy", "kind: Deployment"}, regexp.MustCompile(`kind: \w+`).FindAllString(manifests, -1))
	assert.Contains(t, manifests, "# Expects Cluster/east\n")
}

func TestOutputAndSentencesAreMarked(t *testing.T) {
	f := withProofs(t,
		check.Result{Verb: "output", Status: check.Unchecked, Reason: reason.NotFollowed.With(126, "helm"), Span: spanOf(block)},
		check.Result{Verb: "says", Inline: true, Status: check.Verified, Span: spanOf("is `Divided`,"), Versions: versions})
	page := f.build().page("a/")
	assert.Regexp(t, `(?s)class="manifest output unchecked".*</pre>.*Not checked.*an earlier command that could not be run`, page)
	assert.NotContains(t, page, "line 126")
	assert.Regexp(t, `It <span class="sentence verified" id="result-2">is <code>Divided</code>,<span class="hint"[^>]*Verified with Karmada v1.0.1`, page)
}

func TestTwoBuildsAreTheSame(t *testing.T) {
	first := withProofs(t, placement(check.Verified, "east")).build()
	second := withProofs(t, placement(check.Verified, "east")).build()
	assert.Equal(t, first.site.Files, second.site.Files)
}

func TestEachResultGetsItsCard(t *testing.T) {
	const page = "<p>`raw`</p>\n\n[^unused]: Text\n\n    | a |\n    |---|\n"
	f := newFixture(t, map[string]string{"docs/a.md": page})
	f.report.Files[0].Results = []check.Result{{Mark: check.CardMark, Verb: "value", Title: "A field of %s", Inline: true, Status: check.Verified, Span: diag.Span{Start: 3, End: 8}}}
	assert.Contains(t, f.build().page("a/"), `id="result-1"`)

	f.report.Files[0].Results = []check.Result{{Mark: check.CardMark, Verb: "placement", Title: check.PlacementTitle, Line: 5, Span: diag.Span{Start: strings.Index(page, "|"), End: len(page)}}}
	require.ErrorContains(t, f.tryBuild(), "a.md:5: this result has no place")
}
