package inclusion

import (
	"bytes"
	"path/filepath"
	"slices"
	"strings"

	"github.com/docproof/docproof/gen/internal/parse/include"
	"github.com/docproof/docproof/gen/internal/project"
)

// search says where a reference's file may be.
type search struct {
	// paths are where the generator looks, in its order.
	paths []string
	// guesses count only if no path has a file, and only if they agree. They stand in for what the project does not say.
	guesses []string
	// unknown is the setting that keeps the place from being known, if one does.
	unknown string
}

// locate returns the absolute path of a reference's file, or why there is none. From is the file that holds the reference.
func (x *expansion) locate(reference include.Reference, from string) (path, why string, err error) {
	const absent = "is not in the project"
	if strings.Contains(reference.Path, "://") {
		return "", absent, nil
	}
	where := x.searchFor(reference, from)
	if where.unknown != "" {
		return "", "depends on " + where.unknown + ", which is not understood", nil
	}
	at := slices.IndexFunc(where.paths, x.isFile)
	if at >= 0 {
		return where.paths[at], "", nil
	}
	guessed := slices.DeleteFunc(slices.Clone(where.guesses), func(guess string) bool { return !x.isFile(guess) })
	if len(guessed) == 0 {
		if len(where.paths) > 0 && len(where.guesses) == 0 && x.isInside(where.paths[0]) {
			return "", absent + ", where it would be " + x.files.Relative(where.paths[0]), nil
		}
		return "", absent, nil
	}
	for _, other := range guessed[1:] {
		same, err := x.areAlike(guessed[0], other)
		if err != nil || !same {
			return "", "may be " + x.files.Relative(guessed[0]) + " or " + x.files.Relative(other), err
		}
	}
	return guessed[0], "", nil
}

func (x *expansion) isFile(path string) bool {
	if !x.isInside(path) {
		return false
	}
	x.Tried = append(x.Tried, path)
	target, info, err := x.files.Resolve(path)
	if err != nil || !info.Mode().IsRegular() {
		return false
	}
	x.Tried = append(x.Tried, target)
	return true
}

func (p *Page) areAlike(path, other string) (bool, error) {
	first, err := p.load(path)
	if err != nil {
		return false, err
	}
	second, err := p.load(other)
	return err == nil && bytes.Equal(first.Source, second.Source), err
}

func (p *Page) isInside(path string) bool {
	return slices.ContainsFunc(p.files.Folders(), func(folder string) bool { return project.Within(folder, path) })
}

// above joins a name to some subfolders of the page's folder and of each one above it, the nearest first.
func (p *Page) above(name string, subfolders ...string) (paths []string) {
	for below, folder := "", filepath.Dir(p.path); folder != below && p.isInside(folder); below, folder = folder, filepath.Dir(folder) {
		for _, subfolder := range subfolders {
			path := filepath.Join(folder, subfolder, name)
			if !slices.Contains(paths, path) {
				paths = append(paths, path)
			}
		}
	}
	return paths
}

func beside(file, name string) search {
	return search{paths: []string{filepath.Join(filepath.Dir(file), name)}}
}

func isRelative(name string) bool {
	return strings.HasPrefix(name, "./") || strings.HasPrefix(name, "../")
}

func (p *Page) searchFor(reference include.Reference, from string) search {
	switch reference.Syntax {
	case include.Shortcode:
		return p.searchInHugo(reference)
	case include.RawLoader:
		return p.searchInDocusaurus(reference.Path)
	}
	switch {
	case reference.Name == "include_relative":
		return beside(p.path, reference.Path)
	case filepath.IsAbs(reference.Path):
		return search{} // it starts from the root of the machine that builds the site
	case reference.Syntax == include.MdBook:
		return beside(from, reference.Path)
	case reference.Syntax == include.Snippet:
		return p.searchForSnippet(reference.Path)
	}
	return p.searchForTag(reference, from)
}

// searchInDocusaurus follows webpack, to which a bare name is a package.
func (p *Page) searchInDocusaurus(name string) search {
	if isRelative(name) {
		return beside(p.path, name)
	}
	name, isAliased := strings.CutPrefix(name, "@site/")
	subfolders := []string{"."}
	if !isAliased && strings.HasPrefix(name, "/") {
		subfolders = []string{"static", "."}
	} else if !isAliased {
		return search{}
	}
	config := p.docusaurus()
	if config == "" {
		return search{guesses: p.above(name, subfolders...)}
	}
	var where search
	for _, subfolder := range subfolders {
		where.paths = append(where.paths, filepath.Join(filepath.Dir(config), subfolder, name))
	}
	return where
}

// searchInHugo knows the shortcodes of Docsy and of Kubernetes' site. Any site may define its own, under any of the names.
func (p *Page) searchInHugo(reference include.Reference) search {
	name := reference.Path
	where := search{guesses: p.above(name, ".", "examples", "static", "includes", "assets", "static/examples")}
	site := p.hugo()
	switch {
	case reference.Name == "code_sample" || reference.Name == "codenew":
		for _, folder := range p.above("", ".") {
			if filepath.Base(filepath.Dir(folder)) == "content" {
				where.paths = []string{filepath.Join(folder, "examples", name)}
			}
		}
	case reference.Name != "readfile" || site == "":
	case strings.HasPrefix(name, "/"):
		where.paths = []string{filepath.Join(hugoRoot(site), name)}
	case !p.definesReadFile(hugoRoot(site)):
		where.paths = beside(p.path, name).paths
	}
	return where
}

func hugoRoot(config string) string {
	return strings.TrimSuffix(filepath.Dir(config), string(filepath.Separator)+filepath.Join("config", "_default"))
}

func (p *Page) definesReadFile(root string) bool {
	return slices.ContainsFunc([]string{"shortcodes", "_shortcodes"}, func(folder string) bool {
		_, _, err := p.files.Resolve(filepath.Join(root, "layouts", folder, "readfile.html"))
		return err == nil
	})
}
