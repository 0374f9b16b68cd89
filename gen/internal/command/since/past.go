package since

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"

	"github.com/docproof/docproof/gen/internal/driver"
	"github.com/docproof/docproof/gen/internal/project"
)

// past is the project as it was at the base commit, in a temporary folder.
type past struct {
	root    string
	options driver.Options
	// unreadable says why it cannot be checked, as when the change fixes its configuration.
	unreadable error
}

// export fills dir. It fails only if git or the disk does.
func export(ctx context.Context, c change, now driver.Options, dir string) (*past, error) {
	p := &past{root: resolve(dir)}
	if err := c.checkout.Export(ctx, c.base, p.root, func(name string) bool { return isSource(name) || c.isBaseline(name) }); err != nil {
		return nil, err
	}
	workDir := p.path(c.name(resolve(now.Project.WorkDir)))
	// The search for the project's root stops at .git, as it does in the checkout.
	if err := errors.Join(os.MkdirAll(workDir, 0o700), os.Mkdir(p.path(".git"), 0o700)); err != nil {
		return nil, err
	}
	project, err := project.Find(workDir, driver.Severities)
	if err != nil {
		p.unreadable = err
		return p, nil //nolint:nilerr // a fault of the past must not fail the present
	}
	if now.Project.File != "" && !filepath.IsLocal(c.name(now.Project.File)) {
		p.unreadable = errors.New("the configuration is outside the repository")
		return p, nil
	}

	p.options = now
	p.options.Project, p.options.Paths, p.options.Progress, p.options.LastRun = project, p.scope(c, now, project), nil, nil
	return p, nil
}

func (p *past) path(name string) string { return filepath.Join(p.root, name) }

func (p *past) name(absolute string) string { return nameIn(p.root, absolute) }

// scope is the paths to check, as far as they were there, and the former places of files that were moved.
func (p *past) scope(c change, now driver.Options, project *project.Project) []string {
	var paths []string
	for _, path := range now.Paths {
		paths = append(paths, p.path(c.name(resolve(now.Project.Absolute(path)))))
	}
	if len(now.Paths) == 0 {
		paths = project.ContentRoots()
	}
	for _, former := range c.renamed() {
		if isSource(former) && !isData(former) {
			paths = append(paths, p.path(former))
		}
	}
	slices.Sort(paths)
	return slices.DeleteFunc(paths, func(path string) bool {
		if !filepath.IsLocal(p.name(path)) {
			return true
		}
		probe := now
		probe.Project, probe.Paths = project, []string{path}
		found, err := driver.Sources(probe)
		return err != nil || len(found) == 0
	})
}

// check returns the outcome of the files that wanted picks, by name.
func (p *past) check(ctx context.Context, keep driver.Keep, wanted func(name string) bool) (map[string]*driver.File, error) {
	files := map[string]*driver.File{}
	if p.unreadable != nil || len(p.options.Paths) == 0 {
		return files, nil //nolint:nilerr // a fault of the past must not fail the present
	}
	options := p.options
	options.Keep = keep
	options.Only = func(absolute string) bool { return wanted(p.name(absolute)) }
	checked, err := driver.Check(ctx, options)
	if err != nil {
		p.unreadable = err
		return files, ctx.Err()
	}
	for _, file := range checked.Files {
		files[p.name(file.Absolute)] = file
	}
	return files, nil
}

func isFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}
