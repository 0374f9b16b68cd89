// Package release holds the scripts that build, test and install release archives.
package release

import (
	"archive/tar"
	"bytes"
	"cmp"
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
	"go.yaml.in/yaml/v3"
)

const archiveName = "docproof_linux_amd64.tar.gz"

// archive holds a stand-in that prints its release and its arguments, and finds errors in the docs.
func archive(t *testing.T, version string) []byte {
	var out bytes.Buffer
	zipped := gzip.NewWriter(&out)
	files := tar.NewWriter(zipped)
	script := "#!/bin/sh\nprintf " + version + "; printf ' <%s>' \"$@\"; echo; exit 1\n"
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

// event is what set a workflow off, and the folder that its checkout is in.
type event struct{ name, commit, pullRequestHead, workspace string }

// runAction takes the steps of action.yml as a runner would, until one fails.
func runAction(t *testing.T, ref string, inputs map[string]string, on event) (output string, status int) {
	root, err := filepath.Abs("../..")
	require.NoError(t, err)
	data, err := os.ReadFile(filepath.Join(root, "action.yml"))
	require.NoError(t, err)
	var action struct {
		Inputs map[string]struct{ Default string }
		Runs   struct {
			Steps []struct {
				Run string
				Env map[string]string
			}
		}
	}
	require.NoError(t, yaml.Unmarshal(data, &action))

	values := map[string]string{
		"${{ github.action_ref }}": ref, "${{ github.action_repository }}": "fork/proof",
		"${{ github.event.pull_request.head.sha }}": on.pullRequestHead,
	}
	for name, input := range action.Inputs {
		if value, given := inputs[name]; given || strings.HasPrefix(input.Default, "${{") {
			input.Default = value
		}
		values["${{ inputs."+name+" }}"] = input.Default
	}
	server := serveReleases(t)
	values["${{ inputs.releases }}"] = strings.ReplaceAll(values["${{ inputs.releases }}"], "SERVER", server)

	temp := t.TempDir()
	pathFile := filepath.Join(temp, "path")
	require.NoError(t, os.WriteFile(pathFile, nil, 0o600))
	for _, step := range action.Runs.Steps {
		require.NotContains(t, step.Run, "${{", "an input must not become code")
		added, err := os.ReadFile(pathFile)
		require.NoError(t, err)
		cmd := exec.Command("bash", "-c", step.Run)
		cmd.Dir = cmp.Or(on.workspace, temp)
		cmd.Env = []string{
			"RUNNER_OS=Linux", "RUNNER_ARCH=X64", "RUNNER_TEMP=" + temp, "GITHUB_PATH=" + pathFile, "GITHUB_ACTION_PATH=" + root,
			"PATH=" + strings.ReplaceAll(string(added), "\n", ":") + os.Getenv("PATH"),
		}
		cmd.Env = append(cmd.Env, "GITHUB_SERVER_URL="+server, "GITHUB_EVENT_NAME="+on.name, "GITHUB_SHA="+on.commit)
		for name, expression := range step.Env {
			require.Contains(t, values, expression)
			cmd.Env = append(cmd.Env, name+"="+values[expression])
		}
		printed, _ := cmd.CombinedOutput()
		output += string(printed)
		if status = cmd.ProcessState.ExitCode(); status != 0 {
			break
		}
	}
	return output, status
}

func TestAction(t *testing.T) {
	for _, tool := range []string{"bash", "curl", "tar", "awk", "sha256sum"} {
		if _, err := exec.LookPath(tool); err != nil {
			t.Skipf("a Linux runner has %s, and this machine does not", tool)
		}
	}
	type inputs = map[string]string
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
		"SARIF as well":  {"main", inputs{"sarif": "out.sarif"}, 1, "latest <check> <--format=sarif> <--output=out.sarif> <--strict=false> <-->\nlatest" + plain},
		"inputs as text": {"main", inputs{"paths": "my docs\r\n\n  $(echo x) *\n--help", "since": "origin/a;b", "baseline": "known.json", "strict": "true"}, 1, "<--since=origin/a;b> <--baseline=known.json> <--strict=true> <--> <my docs> <$(echo x) *> <--help>\n"},
	} {
		t.Run(name, func(t *testing.T) {
			output, status := runAction(t, test.ref, test.inputs, event{name: "push"})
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
			on := event{test.event, commits[test.eventCommit], commits["topic"], workspace}
			output, status := runAction(t, "v1.0.0", map[string]string{"since": "origin/release"}, on)
			assert.Equal(t, test.goesOn, strings.Contains(output, "<check>"), output)
			if !test.goesOn {
				assert.Equal(t, 2, status)
				assert.Contains(t, output, "does not hold the pull request's head")
			}
		})
	}
}
