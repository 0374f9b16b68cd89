// Package git asks the git command what has changed in a checkout, and for files as they were.
package git

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

// Checkout is a working tree. The names of its files start from Root, and have forward slashes.
type Checkout struct {
	// Root is absolute, with links resolved.
	Root string
}

// Open finds the checkout that dir is in.
func Open(ctx context.Context, dir string) (Checkout, error) {
	root, err := output(Checkout{dir}.command(ctx, "rev-parse", "--show-toplevel"))
	if err != nil {
		return Checkout{}, err
	}
	root, err = filepath.EvalSymlinks(root)
	return Checkout{root}, err
}

// Base returns the commit at which HEAD's history left ref's. What ref gained since is no part of the change.
func (c Checkout) Base(ctx context.Context, ref string) (string, error) {
	commit, err := output(c.command(ctx, "rev-parse", "--verify", "--quiet", "--end-of-options", ref+"^{commit}"))
	if err != nil && ref == "HEAD" {
		// Before the first commit, every file is new.
		return output(c.command(ctx, "hash-object", "-t", "tree", "--stdin"))
	} else if err != nil {
		return "", c.withFetchHint(ctx, fmt.Sprintf("git knows no commit %q", ref), refspec(ref))
	}
	base, err := output(c.command(ctx, "merge-base", commit, "HEAD"))
	if err != nil {
		return "", c.withFetchHint(ctx, fmt.Sprintf("%q and HEAD have no commit in common", ref), "")
	}
	return base, nil
}

// refspec brings in a branch that a single-branch clone lacks.
func refspec(ref string) string {
	if branch, ok := strings.CutPrefix(ref, "origin/"); ok && !strings.ContainsAny(branch, "~^@: ") {
		return fmt.Sprintf(" %s:refs/remotes/%s", branch, ref)
	}
	return ""
}

func (c Checkout) withFetchHint(ctx context.Context, problem, refspec string) error {
	shallow, err := output(c.command(ctx, "rev-parse", "--is-shallow-repository"))
	switch {
	case err != nil:
		return err
	case shallow == "true":
		return fmt.Errorf("%s in this shallow clone\nFetch the history with 'git fetch --unshallow origin%s'\n"+
			"In CI, set 'fetch-depth: 0' on actions/checkout, or 'GIT_DEPTH: 0' in GitLab", problem, refspec)
	case refspec != "":
		return fmt.Errorf("%s\nIf the branch exists, fetch it with 'git fetch origin%s'", problem, refspec)
	}
	return errors.New(problem)
}

// Changes maps each name that differs between base and the working tree to the name that the file had at
// base. That is the same name unless the file was renamed. Deleted files are included, and untracked ones are not.
func (c Checkout) Changes(ctx context.Context, base string) (map[string]string, error) {
	diff, err := fields(c.command(ctx, "-c", "diff.autoRefreshIndex=true",
		"diff", "--name-status", "-z", "--find-renames", "--no-relative", "--ignore-submodules=none", base, "--"))
	if err != nil {
		return nil, err
	}
	changes := map[string]string{}
	for len(diff) >= 2 {
		status, former := diff[0], diff[1]
		diff = diff[2:]
		changes[former] = former
		if strings.HasPrefix(status, "R") && len(diff) > 0 {
			changes[diff[0]], diff = former, diff[1:]
		}
	}
	return changes, nil
}

// Tracked returns the names of the files in the index. A submodule is one name.
func (c Checkout) Tracked(ctx context.Context) ([]string, error) {
	return fields(c.command(ctx, "ls-files", "-z"))
}

func (c Checkout) command(ctx context.Context, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, "git", args...)
	cmd.Dir = c.Root
	cmd.Env = append(cmd.Environ(), "GIT_OPTIONAL_LOCKS=0")
	// In a linked worktree a hook gets GIT_DIR alone, which would make any folder the top of the tree.
	if os.Getenv("GIT_WORK_TREE") == "" {
		cmd.Env = slices.DeleteFunc(cmd.Env, func(entry string) bool { return strings.HasPrefix(entry, "GIT_DIR=") })
	}
	return cmd
}

func output(cmd *exec.Cmd) (string, error) {
	out, err := cmd.Output()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok && len(exit.Stderr) > 0 {
		err = errors.New("git: " + strings.TrimPrefix(strings.TrimSpace(string(exit.Stderr)), "fatal: "))
	}
	return strings.TrimSuffix(string(out), "\n"), err
}

func fields(cmd *exec.Cmd) ([]string, error) {
	out, err := output(cmd)
	return strings.FieldsFunc(out, func(r rune) bool { return r == 0 }), err
}
