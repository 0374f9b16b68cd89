package site

import (
	"fmt"
	"io/fs"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/docproof/docproof/gen/internal/output/site/folder"
)

// mermaidPath is where a site has the copy of Mermaid that its project has installed.
const mermaidPath = ownFolder + "mermaid.min.js"

// findAssets lists the files that can be published as they are: the static folder's, and whatever is
// no page in an edition's own. It also reads the project's layouts.
func (d *Draft) findAssets() (err error) {
	site := d.options.Project.Config.Site
	if d.static, err = d.projectFiles("site.static", site.Static); err != nil {
		return err
	}
	d.leaveOutHome(d.static)
	for _, e := range d.editions {
		if e.assets, err = d.filesIn(e.root); err != nil {
			return err
		}
		maps.DeleteFunc(e.assets, func(name, absolute string) bool {
			return isPage(name) || absolute == d.options.Project.File || d.inSetting(site.Layouts, absolute) || d.inSetting(site.Static, absolute) ||
				d.editionOf(absolute) != e
		})
		d.leaveOutHome(e.assets)
	}
	for _, folder := range d.generatorFolders() {
		absolute := filepath.Join(folder, "node_modules", "mermaid", "dist", "mermaid.min.js")
		if _, inside := under(d.options.Project.Root, absolute); !inside {
			continue
		}
		d.Reads = append(d.Reads, absolute)
		// Only Mermaid's own folder may be behind a link, as package managers make one.
		if target, info, err := d.files.Resolve(absolute); err == nil && info.Mode().IsRegular() && filepath.Base(target) == filepath.Base(absolute) {
			d.mermaid = target
		}
	}

	layouts, err := d.projectFiles("site.layouts", site.Layouts)
	d.layouts = staging{}
	for name, absolute := range layouts {
		if d.layouts[path.Join("layouts", name)], err = d.files.ReadFile(absolute); err != nil {
			return err
		}
	}
	return err
}

// Linked returns the absolute paths of the files that are published because a page links to them.
func (d *Draft) Linked() []string { return slices.Collect(maps.Values(d.linked)) }

func (d *Draft) leaveOutHome(files map[string]string) {
	if absolute, ok := files["index.html"]; ok {
		d.notice("%s is left out, since the home page has its address", d.options.Project.Display(absolute))
		delete(files, "index.html")
	}
}

// ownerOf returns the edition that publishes an asset: this one, else the one that it translates.
func (e *edition) ownerOf(asset string) *edition {
	if _, ok := e.assets[asset]; ok {
		return e
	} else if e.original != nil && e.original.assets[asset] != "" {
		return e.original
	}
	return nil
}

func (d *Draft) inSetting(setting, absolute string) bool {
	if setting == "" {
		return false
	}
	_, inside := under(filepath.Join(d.options.Project.Root, setting), absolute)
	return inside
}

// projectFiles lists a folder that the configuration names, if it names one.
func (d *Draft) projectFiles(key, setting string) (map[string]string, error) {
	if setting == "" {
		return map[string]string{}, nil
	}
	root := filepath.Join(d.options.Project.Root, setting)
	if info := d.publicInfo(root); info == nil || !info.IsDir() {
		return nil, fmt.Errorf("%s is %q, which is not a folder in the project", key, setting)
	}
	return d.filesIn(root)
}

// filesIn maps the names of a folder's publishable files to their absolute paths.
func (d *Draft) filesIn(root string) (map[string]string, error) {
	files := map[string]string{}
	// The separator makes the walk enter a root that is a link.
	err := filepath.WalkDir(root+string(filepath.Separator), func(absolute string, entry fs.DirEntry, err error) error {
		name, _ := under(root, absolute)
		switch {
		case err != nil || name == ".":
			return err
		case isPrivate(entry.Name()) || d.options.Project.Excludes(absolute) || entry.IsDir() && folder.IsSite(absolute):
			if entry.IsDir() {
				return fs.SkipDir
			}
		case entry.IsDir():
		case entry.Type().IsRegular() || d.mayPublish(absolute):
			files[name] = absolute
		default:
			d.notice("%s is left out, since it is not a file inside the project", d.options.Project.Display(absolute))
		}
		return nil
	})
	return files, err
}

// isPrivate reports whether a file or folder of this name is kept off a site.
func isPrivate(name string) bool {
	return name == "node_modules" || strings.HasPrefix(name, ".") && !slices.Contains([]string{".", ".well-known", ".nojekyll"}, name)
}

// publicInfo describes what a path leads to, if that is in the project or the site's folder and is not private there.
func (d *Draft) publicInfo(absolute string) fs.FileInfo {
	target, info, err := d.files.Resolve(absolute)
	if err != nil {
		return nil
	}
	for _, root := range []string{d.options.Root, d.options.Project.Root} {
		root, _, _ := d.files.Resolve(root)
		if name, inside := under(root, target); inside && !slices.ContainsFunc(strings.Split(name, "/"), isPrivate) {
			return info
		}
	}
	return nil
}

func (d *Draft) mayPublish(absolute string) bool {
	info := d.publicInfo(absolute)
	return info != nil && info.Mode().IsRegular()
}
