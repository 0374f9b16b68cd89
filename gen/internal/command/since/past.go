package since

import (
	"bytes"
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"

	"github.com/docproof/docproof/gen/internal/driver"
	"github.com/docproof/docproof/gen/internal/project"
	"github.com/docproof/docproof/gen/internal/util/git"
)

// past is the project as it was at the base commit, in a temporary folder.
type past struct {
	change
	now *project.Project
	// root stands for that of the checkout, and projectRoot for that of the present project.
	root, projectRoot string
	options           driver.Options
	// exported holds the names of the files that have their content though they are no sources.
	exported map[string]bool
	// unreadable says why it cannot be checked, as when the change fixes its configuration.
	unreadable error
}

// export fills dir with what a check can read. It fails only if git or the disk does.
func export(ctx context.Context, c change, now driver.Options, dir string) (*past, error) {
	p := &past{change: c, now: now.Project, root: resolve(dir)}
	rootName := nameIn(c.checkout.Root, resolve(p.now.Root))
	if !filepath.IsLocal(rootName) {
		p.unreadable = errors.New("the configuration is outside the repository")
		return p, nil
	}
	p.projectRoot = filepath.Join(p.root, rootName)

	accessed := map[string]bool{}
	for path := range now.LastRun.Accessed(p.now) {
		accessed[nameIn(c.checkout.Root, resolve(path))] = true
	}
	p.exported = accessed
	err := c.checkout.Export(ctx, c.base, p.root, func(name string) bool { return isSource(name) || accessed[name] })
	if errors.Is(err, git.ErrSubmodule) {
		p.unreadable = err
		return p, ctx.Err()
	}
	if err != nil {
		return nil, err
	}
	root, err := os.OpenRoot(p.root)
	if err != nil {
		return nil, err
	}
	defer root.Close()
	for name := range accessed {
		err = errors.Join(err, p.keepLineEnds(root, name))
	}
	p.unreadable = p.findProject(root, now)
	return p, err
}

// keepLineEnds gives an unchanged file the line ends that it has in the working tree, where git would write others.
func (p *past) keepLineEnds(root *os.Root, name string) error {
	then, _ := root.ReadFile(name)
	if len(then) == 0 || p.formers[name] != "" {
		return nil
	}
	now, _ := os.ReadFile(filepath.Join(p.checkout.Root, name))
	plain := func(text []byte) []byte { return bytes.ReplaceAll(text, []byte("\r\n"), []byte("\n")) }
	if bytes.Equal(now, then) || !bytes.Equal(plain(now), plain(then)) {
		return nil
	}
	return root.WriteFile(name, now, 0o600)
}

func (p *past) findProject(root *os.Root, now driver.Options) error {
	workDir := p.mirror(p.now.WorkDir)
	// The search for the project's root stops at .git, as it does in the checkout.
	err := errors.Join(root.MkdirAll(p.name(resolve(workDir)), 0o700), root.Mkdir(".git", 0o700))
	if err != nil {
		return err
	}
	found, err := project.Find(workDir, driver.Severities)
	if err != nil {
		return err
	}
	p.options = now
	p.options.Project, p.options.Only, p.options.Progress, p.options.LastRun = found, nil, nil, nil
	p.options.Paths = p.scope()
	return nil
}

func (p *past) name(absolute string) string { return nameIn(p.root, absolute) }

// mirror returns the past's path that is spelled as one of the present. Its links lead where they did then.
func (p *past) mirror(absolute string) string {
	return filepath.Join(p.projectRoot, p.now.Relative(absolute))
}

// former is mirror for a file that may have been moved.
func (p *past) former(absolute string) string {
	name := nameIn(p.checkout.Root, absolute)
	former := p.formers[name]
	if former == "" || former == name {
		return p.mirror(absolute)
	}
	return filepath.Join(p.root, former)
}

// scope is the paths to check, as far as they were there, and the former places of pages that were moved.
func (p *past) scope() []string {
	var paths []string
	for _, path := range p.options.Paths {
		paths = append(paths, p.mirror(p.now.Absolute(path)))
	}
	if len(paths) == 0 {
		paths = p.options.Project.ContentRoots()
	}
	for _, former := range p.renamed() {
		if isPage(former) {
			paths = append(paths, filepath.Join(p.root, former))
		}
	}
	slices.Sort(paths)
	return slices.DeleteFunc(paths, func(path string) bool {
		if !filepath.IsLocal(p.name(resolve(path))) {
			return true
		}
		probe := p.options
		probe.Paths = []string{path}
		found, err := driver.Sources(probe)
		return err != nil || len(found) == 0
	})
}

// unaffected returns the absolute paths of the present's files that had the same outcome before the change. If the
// past cannot be read there is no telling, and a fault of the past must not fail the present.
func (p *past) unaffected(traces *driver.LastRun) map[string]bool {
	if p.unreadable != nil || len(p.options.Paths) == 0 || p.options.Project.Root != p.projectRoot {
		return nil
	}
	same, err := traces.SameIn(p.options)
	p.unreadable = err
	return same
}

// formersOf returns the absolute paths that the files of a report had.
func (p *past) formersOf(checked *driver.Report) map[string]bool {
	formers := map[string]bool{}
	for _, file := range checked.Files {
		formers[p.former(file.Absolute)] = true
	}
	return formers
}

// outcomesOf checks the former selves of a report's files, and the deleted files. Its keys are absolute paths.
func (p *past) outcomesOf(ctx context.Context, present *driver.Report, keep driver.Keep) (map[string]*driver.File, error) {
	if p.unreadable != nil || len(p.options.Paths) == 0 {
		return nil, nil //nolint:nilerr // a fault of the past must not fail the present
	}
	formers := p.formersOf(present)
	options := p.options
	options.Keep = keep
	options.LastRun = &driver.LastRun{}
	options.Only = func(path string) bool { return formers[path] || p.deletes(p.name(path)) }
	for {
		checked, err := driver.Check(ctx, options)
		if err != nil {
			p.unreadable = err
			return nil, ctx.Err()
		}
		hasMore, err := p.exportMore(ctx, options.LastRun)
		if err != nil {
			return nil, err
		}
		if !hasMore {
			files := map[string]*driver.File{}
			for _, file := range checked.Files {
				files[file.Absolute] = file
			}
			return files, nil
		}
	}
}

// exportMore fills in the files that the past has read and the present has not, as when a change misspells a name.
// They were empty until now, so the check must be made again.
func (p *past) exportMore(ctx context.Context, traces *driver.LastRun) (hasMore bool, _ error) {
	missing := map[string]bool{}
	for path := range traces.Accessed(p.options.Project) {
		name := p.name(resolve(path))
		info, err := os.Stat(path)
		if err == nil && info.Mode().IsRegular() && !isSource(name) && !p.exported[name] {
			missing[name] = true
			p.exported[name] = true
		}
	}
	if len(missing) == 0 {
		return false, nil
	}
	return true, p.checkout.Export(ctx, p.base, p.root, func(name string) bool { return missing[name] })
}
