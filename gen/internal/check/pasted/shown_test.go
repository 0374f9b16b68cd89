package pasted

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/docproof/docproof/gen/internal/diag"
)

func TestTrim(t *testing.T) {
	const (
		object = "kind: Pod\nmetadata:\n  annotations:\n    last: '{\"a\":\"b\"}'\n  labels:\n    app: web\n  name: web-xxxxx\n" +
			"spec:\n  env:\n  - name: A\n    value: one\n  - name: B\n    value: two\n  labels:\n    app: web"
		table = "NAME        READY   NOMINATED NODE   AGE\nweb-xxxxx   1/1                      xxxxx\napi-xxxxx   0/1     big              xxxxx"
	)
	for name, c := range map[string]struct{ format, printed, text, quoted, want string }{
		"fields":                   {"yaml", object, "kind: Pod\n...", "", "kind: Pod"},
		"the same value elsewhere": {"json", object, `{"metadata": {"labels": {"app": "web"}}}`, "", "metadata:\n  labels:\n    app: web"},
		"a generated name":         {"yaml", object, "metadata: {name: web-7d4b9}", "", "metadata:\n  name: web-xxxxx"},
		"a value cut short":        {"yaml", object, "kind: Pod\nmetadata: {annotations: {last: '{\"a\":...'}}", "", "kind: Pod"},
		"a part, and one item":     {"yaml", object, "env:\n- {name: B, value: two}", "", "spec:\n  env:\n  - '...'\n  - name: B\n    value: two"},
		"a wrong value":            {"yaml", object, "kind: Job", "Pod", "kind: Pod"},
		"no YAML":                  {"yaml", object, "kind: [", "", "..."},
		"an error":                 {"yaml", "Error from server (NotFound): no", "Error from server (NotFound): no", "", "Error from server (NotFound): no"},
		"columns and rows":         {"", table, "NAME  AGE\nweb-7d4b9  5s\n...", "", "NAME        AGE\nweb-xxxxx   xxxxx"},
		"a missing row":            {"", table, "NAME  READY\nweb-7d4b9  1/1", "api-xxxxx 0/1", "NAME        READY\nweb-xxxxx   1/1\napi-xxxxx   0/1"},
		"no header":                {"wide", table, "api-7d4b9  0/1  ***  5s", "", "NAME        READY   NOMINATED NODE   AGE\napi-xxxxx   0/1     ...              xxxxx"},
		"lines":                    {"jsonpath", "a=1\nb=2\nc=3\nd=4", "d=4\n...\na=1", "", "a=1\n...\nd=4"},
	} {
		t.Run(name, func(t *testing.T) {
			shown := Shown{Page: c.text, Text: c.text, Command: printing(c.format)}
			trimmed, differences := shown.Trim(c.printed, []diag.Diagnostic{{Actual: c.quoted}})
			assert.Equal(t, c.want, trimmed)
			again, _ := shown.Trim(trimmed, differences)
			assert.Equal(t, trimmed, again, "a record is trimmed again when it is read")
		})
	}
}

func TestTrimWithholdsASecretThatThePageLacks(t *testing.T) {
	const printed = "items:\n- data:\n    key: c2VjcmV0\n  kind: Secret\nkind: List"
	wrong := []diag.Diagnostic{{Message: "it prints c2VjcmV0 for key", Stated: "eA==", Actual: "c2VjcmV0", Fix: &diag.Fix{}}}
	shown := Shown{Text: "items: [{data: {key: eA==}}]", Command: printing("yaml")}
	trimmed, differences := shown.Trim(printed, wrong)
	assert.Equal(t, "...", trimmed)
	assert.Equal(t, []diag.Diagnostic{{Message: "it prints another value for key", Stated: "eA==", Actual: Withheld, Help: withheldHelp}}, differences)

	shown.Page = "data: {key: c2VjcmV0}"
	trimmed, differences = shown.Trim(printed, wrong)
	assert.Contains(t, trimmed, "c2VjcmV0")
	assert.Equal(t, wrong, differences)
}
