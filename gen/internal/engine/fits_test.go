package engine

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestFits(t *testing.T) {
	const pod = "web-" + Masked + "-" + Masked
	long := strings.Repeat("a", wrapWidth)
	for printed, texts := range map[string]struct{ fit, differ []string }{
		"deployment.apps/web scaled": {
			[]string{"deployment.apps/web   scaled", "deployment.apps/web\nscaled", "deployment.apps/<name> scaled", "deployment.apps/...", "<reply>"},
			[]string{"deployment.apps/<name> deleted", "deployment.apps/webscaled", "service/<name> scaled", "... deleted", "deployment.apps/web scaled up", ""},
		},
		"pod/web not labeled":     {nil, []string{"pod/<name> labeled"}},
		"a created\nb created":    {[]string{"a created b created", "a ... created"}, []string{"<name> created"}},
		`{"a":1,"b":[2,3]}`:       {[]string{"{\n  \"a\": 1,\n  \"b\": [2, 3]\n}"}, []string{`{"a":1,"b":[23]}`}},
		"used: cpu=1, limited: 2": {[]string{"used: cpu=1,limited:2"}, []string{"used: cpu=10, limited: 2"}},
		"12":                      {nil, []string{"1 2", "1\n2"}},
		long + "bc":               {[]string{long + "b\nc"}, []string{long + "b c"}},
		"oak":                     {[]string{"<node>", "<节点>", "xxxxx"}, []string{"<none>"}},
		pod: {
			[]string{"web-5d8f7c9b64-x2kqp", "web-1771418926-7o5ns", "web-abc123-abcde", "web-5d8f7c9b64-xxxxx", "web-xxx", "web-<hash>-<id>", pod},
			[]string{"web-canary-5d8f7c-x2kqp", "web-banana-x2kqp", "web-x2kqp", "web-canary-xxx", "api-xxx", "web-5D8F7-x2kqp"},
		},
		MaskedTime:                    {[]string{"2025-03-01T10:00:00Z", "2025-03-01T10:00:00.5+08:00", "<time>"}, []string{"banana", "2025-03-01", ""}},
		MaskedID:                      {[]string{"0b6f1c52-7c1e-4f0b-9a55-3d2f6a8e4c10", "0b6f1c52-...", "${UID}"}, []string{"banana", "0b6f1c52"}},
		MaskedCount:                   {[]string{"3", `"41"`}, []string{"banana", "-1", "1 2"}},
		MaskedAddress:                 {[]string{"10.96.0.7", "fd00::1", "10.96.x.x", "10.xxx.xxx.xxx"}, []string{"None", "<none>", "10.96.0", "10.96.0.300"}},
		"80:" + MaskedPort + "/TCP":   {[]string{"80:30000/TCP", "80:32767/TCP", "80:3xxxx/TCP"}, []string{"80:8080/TCP", "80:32768/TCP", "80:30000/UDP", "80/TCP"}},
		"is " + MaskedUnknown + ": x": {[]string{"is {a b}: x"}, []string{"is {a b}: y"}},
	} {
		for _, pasted := range texts.fit {
			assert.True(t, Fits(printed, pasted), "%q for %q", pasted, printed)
		}
		for _, pasted := range texts.differ {
			assert.False(t, Fits(printed, pasted), "%q for %q", pasted, printed)
		}
	}
}

func TestAges(t *testing.T) {
	for text, want := range map[string]bool{
		"9s": true, "2m14s": true, "3y45d": true, "<invalid>": true, "<age>": true, "XXs": true, "2025-03-01T10:00:00Z": true,
		"Sat, 01 Mar 2025 10:00:00 +0000": true, "banana": false, "12": false, "Running": false,
	} {
		assert.Equal(t, want, Cell{Kind: CellAge}.Matches(text), text)
	}
}

func TestOnlyWhatCouldBeWrongIsJudged(t *testing.T) {
	assert.True(t, IsJudged("web", "web"))
	assert.True(t, IsJudged("web-"+Masked, "web-xxxxx"))
	assert.False(t, IsJudged("web", "<name>"))
	assert.False(t, IsJudged(MaskedCount, "2"))
}
