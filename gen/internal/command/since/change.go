package since

import (
	"context"
	"os"
	"path"
	"path/filepath"
	"slices"

	"github.com/docproof/docproof/gen/internal/project"
	"github.com/docproof/docproof/gen/internal/util/git"
)

// change is what git says of a base commit and the working tree. It tells which file was which, and never which are affected.
type change struct {
	checkout git.Checkout
	base     string
	// formers maps each name that differs to the name that its file had at base.
	formers map[string]string
}

func findChange(ctx context.Context, dir, ref string) (c change, err error) {
	if c.checkout, err = git.Open(ctx, dir); err != nil {
		return c, err
	}
	if c.base, err = c.checkout.Base(ctx, ref); err != nil {
		return c, err
	}
	c.formers, err = c.checkout.Changes(ctx, c.base)
	return c, err
}

// nameIn is what git calls a file under a root. It starts with ".." for one outside.
func nameIn(root, absolute string) string {
	name, err := filepath.Rel(root, filepath.Join(resolve(filepath.Dir(absolute)), filepath.Base(absolute)))
	if err != nil {
		return ".."
	}
	return filepath.ToSlash(name)
}

// resolve follows links as far as the path exists.
func resolve(absolute string) string {
	if resolved, err := filepath.EvalSymlinks(absolute); err == nil {
		return resolved
	}
	if parent := filepath.Dir(absolute); parent != absolute {
		return filepath.Join(resolve(parent), filepath.Base(absolute))
	}
	return absolute
}

// isAmong reports whether some of git's names hold a file's, or that of its submodule.
func isAmong(names map[string]string, name string) bool {
	for ; name != "." && filepath.IsLocal(name); name = path.Dir(name) {
		if names[name] != "" {
			return true
		}
	}
	return false
}

func (c change) deletes(name string) bool {
	_, err := os.Lstat(filepath.Join(c.checkout.Root, name))
	return err != nil && isAmong(c.formers, name) && !slices.Contains(c.renamed(), name)
}

// renamed lists the former names of the files that were moved.
func (c change) renamed() []string {
	var formers []string
	for name, former := range c.formers {
		if name != former {
			formers = append(formers, former)
		}
	}
	return formers
}

func isPage(name string) bool { return project.HasExtension(name, ".md", ".mdx") }

func isSource(name string) bool {
	return isPage(name) || project.HasExtension(name, ".yaml", ".yml", ".json")
}
