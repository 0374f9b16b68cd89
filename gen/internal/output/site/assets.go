package site

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/docproof/docproof/gen/internal/output/site/folder"
)

// findAssets lists the files that are published as they are: the static folder's, and whatever is
// no page in the site's own.
func (d *Draft) findAssets() error {
	site := d.options.Project.Config.Site
	static, err := d.projectFiles("site.static", site.Static)
	if err != nil {
		return err
	}
	beside, err := d.filesIn(d.options.Root)
	if err != nil {
		return err
	}
	for name, absolute := range beside {
		if !isPage(name) && absolute != d.options.Project.File && !d.inSetting(site.Layouts, absolute) && !d.inSetting(site.Static, absolute) {
			d.assets[name] = absolute
		}
	}
	for name, absolute := range static {
		d.assets[name] = absolute
	}
	if absolute, ok := d.assets["index.html"]; ok {
		d.notice("%s is left out, since the home page has its address", d.options.Project.Display(absolute))
		delete(d.assets, "index.html")
	}
	return nil
}

func (d *Draft) inSetting(setting, absolute string) bool {
	_, inside := under(filepath.Join(d.options.Project.Root, setting), absolute)
	return setting != "" && inside
}

// projectFiles lists a folder that the configuration names, if it names one.
func (d *Draft) projectFiles(key, setting string) (map[string]string, error) {
	if setting == "" {
		return nil, nil
	}
	root := filepath.Join(d.options.Project.Root, setting)
	if info, err := os.Stat(root); err != nil || !info.IsDir() || !d.mayRead(root) {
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

// mayRead reports whether a path, with its links followed, is in the project or the site's folder,
// and is not private there.
func (d *Draft) mayRead(absolute string) bool {
	target, err := filepath.EvalSymlinks(absolute)
	if err != nil {
		return false
	}
	for _, root := range []string{d.options.Root, d.options.Project.Root} {
		if root, err := filepath.EvalSymlinks(root); err == nil {
			if name, inside := under(root, target); inside {
				return !slices.ContainsFunc(strings.Split(name, "/"), isPrivate)
			}
		}
	}
	return false
}

func (d *Draft) mayPublish(absolute string) bool {
	info, err := os.Stat(absolute)
	return err == nil && info.Mode().IsRegular() && d.mayRead(absolute)
}
