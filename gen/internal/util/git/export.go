package git

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"strings"
)

// ErrSubmodule is the error for a commit with a submodule whose files cannot be had.
var ErrSubmodule = errors.New("its former files are not in this checkout")

// The modes of what is no plain file.
const (
	linkMode      = "120000"
	submoduleMode = "160000"
)

// Export writes a commit to a folder, with its links and its submodules. A file that wanted does not pick is there, and
// is empty. It leaves the checkout and its index alone.
func (c Checkout) Export(ctx context.Context, commit, dir string, wanted func(name string) bool) error {
	root, err := os.OpenRoot(dir)
	if err != nil {
		return err
	}
	defer root.Close()
	index := filepath.Join(dir, ".git-index")
	defer os.Remove(index)
	withOwnIndex := func(args ...string) *exec.Cmd {
		settings := []string{"-c", "core.sparseCheckout=false", "-c", "core.splitIndex=false", "-c", "core.fsmonitor=false"}
		cmd := c.command(ctx, append(settings, args...)...)
		cmd.Env = append(cmd.Env, "GIT_INDEX_FILE="+index)
		return cmd
	}
	_, err = output(withOwnIndex("read-tree", commit))
	if err != nil {
		return err
	}
	entries, err := fields(withOwnIndex("ls-files", "--stage", "-z"))
	if err != nil {
		return err
	}
	var names strings.Builder
	for _, entry := range entries {
		head, name, _ := strings.Cut(entry, "\t")
		mode, object := strings.Fields(head)[0], strings.Fields(head)[1]
		switch {
		case mode == submoduleMode:
			err = c.exportSubmodule(ctx, name, object, root, wanted)
		case mode == linkMode || wanted(name):
			names.WriteString(name + "\x00")
		default:
			err = touch(root, name)
		}
		if err != nil {
			return err
		}
	}
	write := withOwnIndex("checkout-index", "--force", "-z", "--stdin", "--prefix="+filepath.ToSlash(dir)+"/")
	write.Stdin = strings.NewReader(names.String())
	_, err = output(write)
	return err
}

func (c Checkout) exportSubmodule(ctx context.Context, name, commit string, into *os.Root, wanted func(name string) bool) error {
	err := into.MkdirAll(name, 0o700)
	if err != nil {
		return err
	}
	submodule := Checkout{filepath.Join(c.Root, name)}
	entries, err := os.ReadDir(submodule.Root)
	if err == nil && len(entries) == 0 {
		return nil // it is not checked out, so no check reads it
	}
	err = submodule.Export(ctx, commit, filepath.Join(into.Name(), name), func(inner string) bool { return wanted(path.Join(name, inner)) })
	if err != nil {
		return fmt.Errorf("the submodule %s: %w", name, ErrSubmodule)
	}
	return nil
}

// touch makes an empty file, unless there is one of that name.
func touch(root *os.Root, name string) error {
	err := root.MkdirAll(path.Dir(name), 0o700)
	if err != nil {
		return err
	}
	file, err := root.OpenFile(name, os.O_RDONLY|os.O_CREATE, 0o600)
	if err != nil {
		return err
	}
	return file.Close()
}
