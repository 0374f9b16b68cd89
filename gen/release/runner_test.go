package release

import (
	"cmp"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"go.yaml.in/yaml/v3"
)

type inputs = map[string]string

// event is what set a workflow off, and the folder that its checkout is in.
type event struct{ name, ref, commit, pullRequestHead, workspace string }

type action struct {
	Inputs map[string]struct{ Default string }
	Runs   struct{ Steps []step }
}

type step struct {
	ID, If, Run, Uses string
	Env, With         map[string]string
	WorkingDirectory  string `yaml:"working-directory"`
	ContinueOnError   bool   `yaml:"continue-on-error"`
}

// runner takes the steps of action.yml as GitHub's would. It cleans nothing up between jobs.
type runner struct {
	t                             *testing.T
	action                        action
	root, temp, workspace, server string
	// tools is a folder that comes first on the PATH.
	tools string
	// entries are those of GitHub's cache, the oldest first.
	entries     []entry
	cacheCalls  int
	cacheIsDown bool
}

type entry struct{ key, path, folder string }

func newRunner(t *testing.T) *runner {
	for _, tool := range []string{"bash", "curl", "tar", "awk", "sha256sum", "cksum"} {
		_, err := exec.LookPath(tool)
		if err != nil {
			t.Skipf("a Linux runner has %s, and this machine does not", tool)
		}
	}
	root, err := filepath.Abs("../..")
	require.NoError(t, err)
	data, err := os.ReadFile(filepath.Join(root, "action.yml"))
	require.NoError(t, err)
	r := &runner{t: t, root: root, temp: t.TempDir(), workspace: t.TempDir(), tools: t.TempDir(), server: serveReleases(t)}
	require.NoError(t, yaml.Unmarshal(data, &r.action))
	return r
}

// job is one use of the Action.
type job struct {
	*runner
	on event
	// values holds what each name in an expression stands for.
	values   map[string]string
	pathFile string
	output   string
	status   int
}

// run returns what the steps print, and the status of the first one that fails the job.
func (r *runner) run(ref string, given inputs, on event) (output string, status int) {
	j := &job{runner: r, on: on, pathFile: r.emptyFile(), values: map[string]string{
		"github.action_ref": ref, "github.action_repository": "fork/proof",
		"github.event.pull_request.head.sha": on.pullRequestHead, "github.event.repository.default_branch": "main",
	}}
	for name, input := range r.action.Inputs {
		value, isGiven := given[name]
		if !isGiven && !strings.HasPrefix(input.Default, "${{") {
			value = input.Default
		}
		j.values["inputs."+name] = strings.ReplaceAll(value, "SERVER", r.server)
	}
	for _, s := range r.action.Runs.Steps {
		if !j.reaches(s) {
			continue
		}
		take := j.runScript
		if s.Uses != "" {
			take = j.useCache
		}
		status := take(s)
		if !s.ContinueOnError {
			j.status = cmp.Or(j.status, status)
		}
	}
	return j.output, j.status
}

func (r *runner) emptyFile() string {
	path := filepath.Join(r.t.TempDir(), "file")
	require.NoError(r.t, os.WriteFile(path, nil, 0o600))
	return path
}

func (r *runner) read(path string) string {
	data, err := os.ReadFile(path)
	require.NoError(r.t, err)
	return string(data)
}

func withoutBraces(expression string) string { return strings.Trim(expression, "${} ") }

// valueOf takes an output that no step has set for empty.
func (j *job) valueOf(expression string) string {
	name := withoutBraces(expression)
	if !strings.HasPrefix(name, "steps.") {
		require.Contains(j.t, j.values, name)
	}
	return j.values[name]
}

// reaches knows the conditions that compare names with texts. Without !cancelled(), a failure skips a step.
func (j *job) reaches(s step) bool {
	condition, despiteFailure := strings.CutPrefix(withoutBraces(s.If), "!cancelled() && ")
	if j.status != 0 && !despiteFailure {
		return false
	}
	if condition == "" {
		return true
	}
	for comparison := range strings.SplitSeq(condition, " && ") {
		words := strings.Fields(comparison)
		require.Len(j.t, words, 3)
		isEqual := j.valueOf(words[0]) == strings.Trim(words[2], "'")
		if isEqual != (words[1] == "==") {
			return false
		}
	}
	return true
}

func (j *job) runScript(s step) (status int) {
	require.NotContains(j.t, s.Run, "${{", "an input must not become code")
	outputFile := j.emptyFile()
	cmd := exec.Command("bash", "-c", s.Run)
	cmd.Dir = cmp.Or(j.on.workspace, j.workspace)
	if s.WorkingDirectory != "" {
		cmd.Dir = filepath.Join(cmd.Dir, j.valueOf(s.WorkingDirectory))
	}
	cmd.Env = []string{
		"RUNNER_OS=Linux", "RUNNER_ARCH=X64", "RUNNER_TEMP=" + j.temp,
		"GITHUB_PATH=" + j.pathFile, "GITHUB_OUTPUT=" + outputFile, "GITHUB_ACTION_PATH=" + j.root, "GITHUB_SERVER_URL=" + j.server,
		"GITHUB_EVENT_NAME=" + j.on.name, "GITHUB_REF=" + j.on.ref, "GITHUB_SHA=" + j.on.commit,
		"PATH=" + j.tools + ":" + strings.ReplaceAll(j.read(j.pathFile), "\n", ":") + os.Getenv("PATH"),
	}
	for name, expression := range s.Env {
		cmd.Env = append(cmd.Env, name+"="+j.valueOf(expression))
	}
	printed, _ := cmd.CombinedOutput()
	j.output += string(printed)
	for line := range strings.Lines(j.read(outputFile)) {
		name, value, _ := strings.Cut(strings.TrimSpace(line), "=")
		j.setOutput(s, name, value)
	}
	return cmd.ProcessState.ExitCode()
}

func (j *job) setOutput(s step, name, value string) { j.values["steps."+s.ID+".outputs."+name] = value }

// useCache stands in for the two actions of actions/cache.
func (j *job) useCache(s step) (status int) {
	require.Regexp(j.t, `^actions/cache/(restore|save)@[0-9a-f]{40}$`, s.Uses)
	require.True(j.t, s.ContinueOnError, "the cache must not fail the check")
	j.cacheCalls++
	if j.cacheIsDown {
		return 9
	}
	key := j.valueOf(s.With["key"])
	path := j.valueOf(s.With["path"])
	if strings.Contains(s.Uses, "/save@") {
		saved := entry{key: key, path: path, folder: j.t.TempDir()}
		require.NoError(j.t, os.CopyFS(saved.folder, os.DirFS(path)))
		j.entries = append(j.entries, saved)
		return 0
	}
	for _, prefix := range []string{key, j.valueOf(s.With["restore-keys"])} {
		for _, saved := range slices.Backward(j.entries) {
			if saved.path != path || !strings.HasPrefix(saved.key, prefix) {
				continue
			}
			require.NoError(j.t, os.CopyFS(path, os.DirFS(saved.folder)))
			if saved.key == key {
				j.setOutput(s, "cache-hit", "true")
			}
			return 0
		}
	}
	return 0
}
