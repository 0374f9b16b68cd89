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

// change is the difference between a base commit and the working tree.
type change struct {
	checkout git.Checkout
	base     string
	// former maps each name that differs to the name that its file had at base.
	former map[string]string
	// baseline is the absolute path of the baseline in use, or empty.
	baseline string
}

func findChange(ctx context.Context, dir, ref string) (c change, err error) {
	if c.checkout, err = git.Open(ctx, dir); err != nil {
		return c, err
	}
	if c.base, err = c.checkout.Base(ctx, ref); err != nil {
		return c, err
	}
	c.former, err = c.checkout.Changes(ctx, c.base)
	return c, err
}

// name is what git calls a file. It starts with ".." for one outside the checkout.
func (c change) name(absolute string) string { return nameIn(c.checkout.Root, absolute) }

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

func (c change) formerName(absolute string) string {
	name := c.name(absolute)
	if former, ok := c.former[name]; ok {
		return former
	}
	return name
}

// touches reports whether a file changed, or what it links to.
func (c change) touches(absolute string) bool {
	return c.touchesName(c.name(absolute)) || c.touchesName(c.name(resolve(absolute)))
}

// touchesName counts a file as changed if its submodule did, and also if git cannot know.
func (c change) touchesName(name string) bool {
	if !filepath.IsLocal(name) {
		return true
	}
	for ; name != "."; name = path.Dir(name) {
		if _, ok := c.former[name]; ok {
			return true
		}
	}
	return false
}

func (c change) deletes(name string) bool {
	_, err := os.Lstat(filepath.Join(c.checkout.Root, name))
	return err != nil && c.touchesName(name) && !slices.Contains(c.renamed(), name)
}

// renamed lists the former names of the files that were moved.
func (c change) renamed() []string {
	var formers []string
	for name, former := range c.former {
		if name != former {
			formers = append(formers, former)
		}
	}
	return formers
}

func (c change) touchesConfig() bool {
	for name := range c.former {
		if path.Base(name) == project.FileName {
			return true
		}
	}
	return false
}

// reachesOthers reports whether the change holds anything that another file could depend on. A name with no
// extension may be a link to a folder, or a submodule.
func (c change) reachesOthers() bool {
	for name := range c.former {
		if isData(name) || c.isBaseline(name) || path.Ext(name) == "" || isFolder(filepath.Join(c.checkout.Root, name)) {
			return true
		}
	}
	return false
}

func isData(name string) bool { return project.HasExtension(name, ".yaml", ".yml", ".json") }

func isSource(name string) bool { return isData(name) || project.HasExtension(name, ".md", ".mdx") }
