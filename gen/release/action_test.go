// Package release holds the scripts that build, test and install release archives.
package release

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const archiveName = "docproof_linux_amd64.tar.gz"

// standIn prints its arguments and what its cache holds, adds its commit to that, and finds errors in the docs.
const standIn = `
for argument; do
	case $argument in
	--cache=*) cache=${argument#*=} ;;
	*) printf ' <%s>' "$argument" ;;
	esac
done
echo
if [ -n "$cache" ]; then
	touch "$cache/outcomes"
	echo "cached: [$(cat "$cache/outcomes")]"
	printf '%s;' "$GITHUB_SHA" >>"$cache/outcomes"
fi
exit 1
`

// archive holds a stand-in that first prints its release.
func archive(t *testing.T, version string) []byte {
	var out bytes.Buffer
	zipped := gzip.NewWriter(&out)
	files := tar.NewWriter(zipped)
	script := "#!/bin/sh\nprintf " + version + standIn
	require.NoError(t, files.AddFS(fstest.MapFS{"docproof": {Data: []byte(script), Mode: 0o755}}))
	require.NoError(t, files.Close())
	require.NoError(t, zipped.Close())
	return out.Bytes()
}

// serveReleases has a sound v1.0.0 and latest, a v1.1.0 that was tampered with, and a v1.2.0 with no checksum.
func serveReleases(t *testing.T) string {
	site := fstest.MapFS{}
	add := func(folder string, served, summed []byte, name string) {
		site["fork/proof/releases/"+folder+"/"+archiveName] = &fstest.MapFile{Data: served}
		site["fork/proof/releases/"+folder+"/checksums.txt"] = &fstest.MapFile{Data: fmt.Appendf(nil, "%x  %s\n", sha256.Sum256(summed), name)}
	}
	first, latest := archive(t, "v1.0.0"), archive(t, "latest")
	add("download/v1.0.0", first, first, archiveName)
	add("latest/download", latest, latest, archiveName)
	add("download/v1.1.0", latest, first, archiveName)
	add("download/v1.2.0", first, first, "another.zip")
	server := httptest.NewServer(http.FileServerFS(site))
	t.Cleanup(server.Close)
	return server.URL
}

func TestAction(t *testing.T) {
	const plain = " <check> <--format=github> <--strict=false> <-->\n"
	for name, test := range map[string]struct {
		ref    string
		inputs inputs
		status int
		output string
	}{
		"its own tag":    {"v1.0.0", nil, 1, "v1.0.0" + plain},
		"a branch":       {"main", nil, 1, "latest" + plain},
		"a version":      {"main", inputs{"version": "1.0.0"}, 1, "v1.0.0" + plain},
		"a pinned sum":   {"v1.2.0", inputs{"sha256": fmt.Sprintf("%x", sha256.Sum256(archive(t, "v1.0.0")))}, 1, "v1.0.0" + plain},
		"a wrong pin":    {"v1.0.0", inputs{"sha256": "00"}, 2, "not the expected one"},
		"tampered":       {"v1.1.0", nil, 2, "not the expected one"},
		"no checksum":    {"v1.2.0", nil, 2, "not the expected one"},
		"no release":     {"v9.9.9", nil, 2, "set the version input to source"},
		"a mirror":       {"main", inputs{"releases": "SERVER/mirror"}, 2, "/mirror/latest/download"},
		"a bad version":  {"main", inputs{"version": "../other"}, 2, "must be source, latest or a release"},
		"SARIF as well":  {"main", inputs{"sarif": "out.sarif"}, 1, "latest <check> <--format=sarif> <--output=out.sarif> <--strict=false> <-->\ncached: []\nlatest" + plain},
		"inputs as text": {"main", inputs{"paths": "my docs\r\n\n  $(echo x) *\n--help", "since": "origin/a;b", "baseline": "known.json", "strict": "true"}, 1, "<--since=origin/a;b> <--baseline=known.json> <--strict=true> <--> <my docs> <$(echo x) *> <--help>\n"},
	} {
		t.Run(name, func(t *testing.T) {
			output, status := newRunner(t).run(test.ref, test.inputs, event{name: "push"})
			assert.Contains(t, output, test.output)
			assert.Equal(t, test.status, status)
			if test.status == 2 {
				assert.NotContains(t, output, "<check>")
			}
		})
	}
}

func TestActionGoesOnOnlyIfTheCheckoutHoldsThePullRequest(t *testing.T) {
	git := func(dir string, args ...string) string {
		settings := []string{"-C", dir, "-c", "user.name=test", "-c", "user.email=test@example.com", "-c", "protocol.file.allow=always"}
		cmd := exec.Command("git", append(settings, args...)...)
		cmd.Env = []string{"PATH=" + os.Getenv("PATH"), "GIT_CONFIG_NOSYSTEM=1"}
		out, err := cmd.CombinedOutput()
		require.NoError(t, err, string(out))
		return strings.TrimSpace(string(out))
	}
	origin := t.TempDir()
	git(origin, "init", "-q", "-b", "release")
	commits := map[string]string{}
	branch := func(name, from string, command ...string) {
		if from != "" {
			git(origin, "switch", "-qc", name, from)
		}
		git(origin, command...)
		commits[name] = git(origin, "rev-parse", "HEAD")
	}
	commit := func(message string) []string { return []string{"commit", "--allow-empty", "-m", message} }
	branch("release", "", commit("Start")...)
	branch("earlier", "release", commit("Begin a change")...)
	branch("topic", "earlier", commit("Finish it")...)
	branch("main", "release", commit("Move on\n\nparent "+commits["topic"])...)
	branch("merge", "release", "merge", "--no-ff", "-m", "Merge", "topic")
	branch("stale", "release", "merge", "--no-ff", "-m", "Merge", "earlier")
	branch("later", "merge", commit("Go on")...)

	for name, test := range map[string]struct {
		event, eventCommit, checkout, depth string
		goesOn                              bool
	}{
		"the merge":                          {"pull_request", "merge", "merge", "99", true},
		"the merge, shallow":                 {"pull_request", "merge", "merge", "1", true},
		"the head, shallow":                  {"pull_request", "merge", "topic", "1", true},
		"a commit on top of the merge":       {"pull_request", "merge", "later", "2", true},
		"the base":                           {"pull_request", "merge", "release", "99", false},
		"a review with another branch":       {"pull_request_review", "merge", "main", "99", false},
		"target with the head":               {"pull_request_target", "main", "topic", "1", true},
		"target with the merge":              {"pull_request_target", "main", "merge", "1", true},
		"target with a stale merge":          {"pull_request_target", "main", "stale", "99", false},
		"target with the base":               {"pull_request_target", "main", "release", "99", false},
		"target with the default branch":     {"pull_request_target", "main", "main", "99", false},
		"a default branch that has the head": {"pull_request_target", "later", "later", "99", false},
	} {
		t.Run(name, func(t *testing.T) {
			workspace := t.TempDir()
			git(workspace, "clone", "-q", "--depth", test.depth, "--branch", test.checkout, "file://"+origin, ".")
			if test.depth != "1" {
				git(workspace, "fetch", "-q", "origin", "release:refs/remotes/origin/release")
			}
			on := event{name: test.event, commit: commits[test.eventCommit], pullRequestHead: commits["topic"], workspace: workspace}
			output, status := newRunner(t).run("v1.0.0", inputs{"since": "origin/release"}, on)
			assert.Equal(t, test.goesOn, strings.Contains(output, "<check>"), output)
			if !test.goesOn {
				assert.Equal(t, 2, status)
				assert.Contains(t, output, "does not hold the pull request's head")
			}
		})
	}
}

func pushOf(commit string) event { return event{name: "push", ref: "refs/heads/main", commit: commit} }

func TestActionKeepsTheCacheOnlyWhereNoPullRequestHasAHand(t *testing.T) {
	for _, test := range []struct {
		event, ref string
		keeps      bool
	}{
		{"push", "refs/heads/main", true},
		{"schedule", "refs/heads/main", true},
		{"workflow_dispatch", "refs/heads/main", true},
		{"push", "refs/heads/topic", false},
		{"push", "refs/heads/main/topic", false},
		{"push", "refs/tags/main", false},
		{"workflow_dispatch", "refs/heads/topic", false},
		{"pull_request", "refs/pull/1/merge", false},
		{"pull_request", "refs/heads/main", false}, // one that has been merged
		{"pull_request_review", "refs/pull/1/merge", false},
		{"pull_request_target", "refs/heads/main", false},
		{"merge_group", "refs/heads/gh-readonly-queue/main/pr-1", false},
		{"issue_comment", "refs/heads/main", false},
		{"workflow_run", "refs/heads/main", false},
		{"repository_dispatch", "refs/heads/main", false},
	} {
		t.Run(test.event+" on "+test.ref, func(t *testing.T) {
			r := newRunner(t)
			r.run("v1.0.0", nil, pushOf("first"))
			require.Len(t, r.entries, 1, "docs with errors are saved too")
			r.cacheCalls = 0

			output, _ := r.run("v1.0.0", nil, event{name: test.event, ref: test.ref, commit: "second"})
			if test.keeps {
				assert.Contains(t, output, "cached: [first;]")
				assert.Len(t, r.entries, 2)
			} else {
				assert.Zero(t, r.cacheCalls)
				assert.NotContains(t, output, "first;", "the first run has left its folder on the runner")
			}
		})
	}
}

func TestActionRestoresTheLatestEntryOfTheSameCheck(t *testing.T) {
	r := newRunner(t)
	r.run("v1.0.0", nil, pushOf("a"))
	r.run("v1.0.0", nil, pushOf("b"))
	require.NoError(t, os.Mkdir(filepath.Join(r.workspace, "site"), 0o755))
	for _, other := range []inputs{{"paths": "blog"}, {"strict": "true"}, {"version": "latest"}, {"working-directory": "site"}} {
		output, _ := r.run("v1.0.0", other, pushOf("b"))
		assert.Contains(t, output, "cached: []", other)
	}
	assert.Len(t, r.entries, 6)

	output, _ := r.run("v1.0.0", inputs{"since": "a"}, pushOf("c"))
	assert.Contains(t, output, "cached: [a;b;]")
	r.run("v1.0.0", nil, pushOf("c"))
	assert.Len(t, r.entries, 7, "a commit is saved once")
}

func TestActionChecksOnceForBothReportsOfAPullRequest(t *testing.T) {
	r := newRunner(t)
	output, _ := r.run("v1.0.0", inputs{"sarif": "out.sarif"}, event{name: "pull_request", ref: "refs/pull/1/merge", commit: "a"})
	assert.Regexp(t, `(?s)cached: \[\].*cached: \[a;\]`, output)
	assert.Zero(t, r.cacheCalls)
}

func TestActionCanDoWithoutTheCache(t *testing.T) {
	t.Run("turned off", func(t *testing.T) {
		r := newRunner(t)
		output, _ := r.run("v1.0.0", inputs{"cache": "false"}, pushOf("a"))
		assert.Contains(t, output, "<check>")
		assert.NotContains(t, output, "cached:")
		assert.Zero(t, r.cacheCalls)
	})
	t.Run("out of order", func(t *testing.T) {
		r := newRunner(t)
		r.cacheIsDown = true
		output, status := r.run("v1.0.0", nil, pushOf("a"))
		assert.Contains(t, output, "<check>")
		assert.Equal(t, 1, status)
	})
	t.Run("with no folder", func(t *testing.T) {
		r := newRunner(t)
		require.NoError(t, os.WriteFile(filepath.Join(r.tools, "mkdir"), []byte("#!/bin/sh\nexit 9\n"), 0o755))
		output, status := r.run("v1.0.0", nil, pushOf("a"))
		assert.Contains(t, output, "<check>")
		assert.NotContains(t, output, "cached:")
		assert.Equal(t, 1, status)
	})
}
