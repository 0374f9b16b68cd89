package karmada

import (
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/docproof/docproof/gen/internal/engine/internal/upstream"
)

const hashes = "testdata/upstream.txt"

func TestGlueFollowsUpstream(t *testing.T) { upstream.CheckHashes(t, hashes) }

func readFile(t *testing.T, path ...string) string {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(path...))
	require.NoError(t, err)
	return string(data)
}

func matches(pattern, text string) (found []string) {
	for _, match := range regexp.MustCompile(pattern).FindAllStringSubmatch(text, -1) {
		found = append(found, match[1])
	}
	return found
}

// documentedRows returns the table under a heading of a page for contributors: for each name in a first cell, the second cell.
func documentedRows(t *testing.T, page, heading string) map[string]string {
	t.Helper()
	_, section, found := strings.Cut(readFile(t, "../../../../content/contributing", page), "# "+heading+"\n")
	require.True(t, found, heading)
	section, _, _ = strings.Cut(section, "\n#")
	rows := map[string]string{}
	for line := range strings.Lines(section) {
		if cells := strings.Split(line, "|"); len(cells) > 3 {
			for _, name := range matches("`(.+?)`", cells[1]) {
				rows[name] = strings.TrimSpace(cells[2])
			}
		}
	}
	return rows
}

func TestTheManualListsAllGlue(t *testing.T) {
	listed := slices.Collect(maps.Keys(documentedRows(t, "glue.md", "Karmada")))
	assert.Subset(t, listed, matches(`(?m)^(\S+\.go) `, readFile(t, hashes)))
	for _, file := range listed {
		assert.FileExists(t, file)
	}
}

func TestEveryUpstreamPartIsClassed(t *testing.T) {
	out, err := exec.Command("go", "list", "-m", "-f", "{{.Dir}}", "github.com/karmada-io/karmada").Output()
	require.NoError(t, err)
	root := strings.TrimSpace(string(out))
	programs, err := filepath.Glob(filepath.Join(root, "cmd", "*", "*.go"))
	require.NoError(t, err)
	for i, source := range programs {
		programs[i] = filepath.Base(filepath.Dir(source))
	}

	classes := map[string]string{}
	for heading, names := range map[string][]string{
		"Programs":                slices.Compact(programs),
		"Karmada's controllers":   matches(`controllers\["(.+?)"\] =`, readFile(t, root, "cmd/controller-manager/app/controllermanager.go")),
		"Kubernetes' controllers": strings.Split(matches(`--controllers=(\S+)`, readFile(t, root, "artifacts/deploy/kube-controller-manager.yaml"))[0], ","),
		"Webhooks":                matches(`hookServer\.Register\("/(.+?)"`, readFile(t, root, "cmd/webhook/app/webhook.go")),
	} {
		rows := documentedRows(t, "karmada.md", heading)
		require.NotEmpty(t, names, heading)
		assert.ElementsMatch(t, names, slices.Collect(maps.Keys(rows)), "karmada.md, under %q", heading)
		for name, class := range rows {
			assert.Contains(t, []string{"run", "glue", "no effect", "not supported"}, class, name)
		}
		maps.Copy(classes, rows)
	}
	for _, omitted := range omittedControllers {
		assert.Equal(t, "not supported", classes[omitted.name], omitted.name)
	}
}
