package reference

import (
	"encoding/json"
	"fmt"
	"regexp"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"

	"github.com/docproof/docproof/gen/internal/check/reference/prose"
	"github.com/docproof/docproof/gen/internal/diag"
	"github.com/docproof/docproof/gen/internal/engine/catalog"
)

var widgets = newKindIndex(catalog.FromCRD(json.RawMessage(`{"spec": {"group": "example.com", "names": {"kind": "Widget"}, "versions": [
	{"name": "v1", "schema": {"openAPIV3Schema": {"properties": {"spec": {"properties": {
		"extra": {"type": "object", "x-kubernetes-preserve-unknown-fields": true},
		"retryLimit": {"type": "integer", "default": 4},
		"maxSurge": {"type": "string"},
		"surfaceFinish": {"type": "string", "enum": ["Matt", "Gloss"], "default": "Matt"}}}}}}}]}}`)))

// read takes ' for a backtick, which a raw string cannot hold.
func read(markdown string) ([]byte, []verdict) {
	source := []byte(strings.ReplaceAll(strings.ReplaceAll(markdown, "'", "`"), "’", "'"))
	return source, judgePage(prose.Read(source), widgets)
}

func faultsOf(verdicts []verdict) (faults []string) {
	for _, v := range verdicts {
		if v.fault != nil {
			severity := diag.Error
			if v.fault.Uncertain || v.fault.Rule == diag.Deprecated {
				severity = diag.Warning
			}
			faults = append(faults, fmt.Sprintf("%s %s", severity, v.fault.Rule))
		}
	}
	return faults
}

// statement is a page with «true|false» in it. The true page must have that part verified and no finding, and the false
// page the one finding that is wanted. If mends is set, its fix must give the true page.
type statement struct {
	want  string
	mends bool
	page  string
}

var alternatives = regexp.MustCompile(`«(.*?)\|(.*?)»`)

func testStatements(t *testing.T, statements []statement) {
	t.Helper()
	for _, s := range statements {
		for _, page := range []string{s.page, "\ufeff" + strings.ReplaceAll(s.page, "\n", "\r\n")} {
			right, verdicts := read(alternatives.ReplaceAllString(page, "$1"))
			assert.Empty(t, faultsOf(verdicts), s.page)
			before, _, _ := strings.Cut(page, "«")
			start := len(strings.ReplaceAll(before, "’", "'"))
			end := start + len(alternatives.FindStringSubmatch(page)[1])
			verified := false
			for _, v := range verdicts {
				verified = verified || v.span.Start < end && start < v.span.End && v.fault == nil && v.reason.IsZero()
			}
			assert.True(t, verified, "not verified: %s", s.page)

			wrong, verdicts := read(alternatives.ReplaceAllString(page, "$2"))
			assert.Equal(t, []string{s.want}, faultsOf(verdicts), s.page)
			var edits []diag.Edit
			for _, v := range verdicts {
				if v.fault != nil && v.fault.Fix != nil && v.fault.Fix.Kind == diag.FixProse {
					edits = append(edits, v.fault.Fix.Edits...)
				}
			}
			if s.mends {
				assert.Equal(t, string(right), string(diag.Apply(wrong, edits)))
			} else {
				assert.Empty(t, edits, s.page)
			}
			if t.Failed() {
				break
			}
		}
	}
}

func testSilence(t *testing.T, pages ...string) {
	t.Helper()
	for _, page := range pages {
		_, verdicts := read(page)
		assert.Empty(t, faultsOf(verdicts), page)
	}
}

// Every span must lie in the page, and no fix may cut a character in two.
func FuzzJudge(f *testing.F) {
	f.Add(policyTitle + "- **spec.priorty** (default: 1)\n\n| Gate | Default |\n|-|-|\n| 'Failover' 特性开关 | 默认开启 |\n")
	f.Add(code("- image: kube-scheduler\n  args: [--a, \"--feature-gates=B=true\"]\n  --c int   d (default 1)") + "Run 'kubectl get -Z'. If 'a' is unset, 'b' is used.")
	f.Fuzz(func(t *testing.T, page string) {
		source, verdicts := read(page)
		for _, v := range verdicts {
			assert.True(t, 0 <= v.span.Start && v.span.Start <= v.span.End && v.span.End <= len(source), "%v", v.span)
			if v.fault != nil && v.fault.Fix != nil && utf8.Valid(source) {
				assert.True(t, utf8.Valid(diag.Apply(source, v.fault.Fix.Edits)))
			}
		}
	})
}
