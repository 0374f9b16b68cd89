package project

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/docproof/docproof/gen/internal/diag"
)

const everyKey = `version: 1
content: [docs]
exclude: ["**/drafts"]
crds: [config/*.yaml]
defaults: {replicas: 1..3, clusters: {a: {pods: 3}, b: }, use: fleet.yaml}
rules: &quiet {deprecated: off}
overrides:
  - files: [old]
    rules: {<<: *quiet, "*": warning}
    defaults: {replicas: 2}
    live: v1.16
site: {title: Docs, baseURL: "https://example.com/", editURL: "https://example.com/edit/", layouts: layouts, static: static}
`

func TestParseReadsFilesAsPeopleSaveThem(t *testing.T) {
	clean, err := Parse(FileName, []byte(everyKey), rules)
	require.NoError(t, err)
	assert.Equal(t, Severities{diag.Deprecated: diag.Off, "*": diag.Warning}, clean.Overrides[0].Rules)
	assert.JSONEq(t, `"1..3"`, string(clean.Defaults["replicas"]))

	for _, text := range []string{
		diag.BOM + everyKey,
		strings.ReplaceAll(everyKey, "\n", "\r\n"),
		strings.TrimSpace(everyKey),
		"---\n" + everyKey + "---\n",
	} {
		parsed, err := Parse(FileName, []byte(text), rules)
		require.NoError(t, err)
		assert.Equal(t, clean, parsed)
	}
	for _, text := range []string{"", "# nothing yet\n", "---\n", "exclude:\nsite:\n"} {
		parsed, err := Parse(FileName, []byte(text), rules)
		require.NoError(t, err)
		assert.Zero(t, parsed)
	}
}

func TestParseNamesTheLineAndTheCause(t *testing.T) {
	for text, want := range map[string]string{
		"version: 1\nexlude: [a]":               `c:2: unknown key "exlude": did you mean "exclude"?`,
		"site:\n  baseUrl: x":                   `c:2: unknown key "baseUrl" in site: did you mean "baseURL"?`,
		"rules:\n  divergd: off":                `c:2: unknown rule "divergd" in rules: did you mean "diverged"?`,
		"defaults:\n  replica: 1":               `c:2: unknown argument "replica" in defaults: did you mean "replicas"?`,
		"rules:\n  diverged: warnin":            `c:2: rules.diverged cannot be "warnin": did you mean "warning"?`,
		"rules:\n  diverged: false":             `c:2: rules.diverged must be error, warning or off`,
		"content: docs":                         `c:1: content must be a list: write ["docs"]`,
		"overrides: {files: [a]}":               `c:1: overrides must be a list`,
		"overrides:\n- files: [a]\n- rules: {}": `c:3: overrides[1] needs files`,
		"overrides:\n- files: [a]\n  live: 1.6": `c:3: overrides[0].live must be text: write "1.6" in quotes`,
		"crds:\n- a\n- ../b":                    `c:3: crds[1] must be a relative path that stays inside the project`,
		"exclude:\n- old\\v1":                   `c:2: exclude[0] must use forward slashes: write "old/v1"`,
		"exclude:\n- “old”":                     `c:2: exclude[0] has curly quotes`,
		"exclude:\n- '!new'":                    `c:2: exclude[0] starts with !`,
		"exclude:\n- 'a['":                      `c:2: exclude[0] is not a valid glob`,
		"exclude:\n-":                           `c:2: exclude[0] is empty`,
		"exclude:\n- **/old":                    `(line 2 has text that starts with *, which needs quotes)`,
		"rules: {*: off}":                       `(line 1 has text that starts with *`,
		"version:\u00a01\ncrds: [a]":            `(line 1 has a non-breaking space)`,
		"site:\n\ttitle: x":                     `c:2: found character that cannot start any token (line 2 is indented with a tab)`,
		"crds: [a]\ncrds: [b]":                  `c:2: mapping key "crds" already defined at line 1`,
		"crds: [a]\n---\nexclude: [b]":          `c:2: a second document starts here`,
		"- docs":                                `c:1: the file must be a mapping`,
		"version: one":                          `c:1: version must be a whole number`,
		"version: 2\nnovelty: true":             `c: this docproof reads version 1 of the format, not 2`,
		"sit: {}\ncrd: []":                      "c:1: unknown key \"sit\": did you mean \"site\"?\nc:2: unknown key \"crd\"",
		"1: 2":                                  `c:1: unknown key "1"`,
	} {
		_, err := Parse("c", []byte(text), rules)
		assert.ErrorContains(t, err, want, text)
	}
}
