package plan

import (
	"fmt"
	"net/url"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/docproof/docproof/gen/internal/diag"
	"github.com/docproof/docproof/gen/internal/parse/manifest"
	"github.com/docproof/docproof/gen/internal/parse/page"
	"github.com/docproof/docproof/gen/internal/project"
)

// This file finds the project's files that a page's commands name.

// ManifestsNamed returns those of a file, a folder or an address. It has none unless all can be read, and the error is
// that of a file which is no YAML.
func (p *Page) ManifestsNamed(name string, recursive bool) ([]*manifest.Document, error) {
	switch address, err := url.Parse(name); {
	case err == nil && (address.Scheme == "http" || address.Scheme == "https"):
		return p.manifestsAt(address.Path)
	case isManifestFile(name):
		return p.manifestsInFile(p.locate(name))
	case filepath.IsAbs(name), path.Clean(name) == ".": // every page has the folder ".", and a reader's own is seldom that one
		return nil, nil
	}
	for _, from := range []string{filepath.Dir(p.Absolute), p.Files.Root} {
		documents, whole, err := p.manifestsIn(filepath.Join(from, name), name, recursive)
		if whole && len(documents) > 0 || err != nil {
			return documents, err
		}
	}
	return nil, nil
}

func isManifestFile(name string) bool { return project.IsYAML(name) || path.Ext(name) == ".json" }

// maxDepth bounds how far -R goes down.
const maxDepth = 8

// manifestsIn reads a folder as kubectl does. The name is its path from the reader's.
func (p *Page) manifestsIn(folder, name string, recursive bool) (documents []*manifest.Document, whole bool, err error) {
	for _, entry := range p.Files.List(folder) {
		inner, isWhole := []*manifest.Document(nil), true
		switch {
		case entry.IsDir() && recursive:
			isWhole = strings.Count(name, "/") < maxDepth
			if isWhole {
				inner, isWhole, err = p.manifestsIn(filepath.Join(folder, entry.Name()), path.Join(name, entry.Name()), true)
			}
		case isManifestFile(entry.Name()):
			inner, err = p.manifestsInFile(filepath.Join(folder, entry.Name()))
			isWhole = len(inner) > 0
		}
		if !isWhole {
			return nil, false, err
		}
		documents = append(documents, inner...)
	}
	return documents, true, nil
}

// maxSegments bounds the ends of an address that are tried.
const maxSegments = 8

// manifestsAt returns those of the file whose path is the longest end of an address, from the root or from a folder
// above the page. A bare name counts only from the root, since any site may have a deployment.yaml.
func (p *Page) manifestsAt(address string) ([]*manifest.Document, error) {
	segments := strings.Split(strings.Trim(path.Clean("/"+address), "/"), "/")
	if !isManifestFile(address) {
		return nil, nil
	}
	for first := max(len(segments)-maxSegments, 0); first < len(segments); first++ {
		folders := p.Files.Above(p.Absolute)
		if first == len(segments)-1 {
			folders = []string{p.Files.Root}
		}
		for _, folder := range folders {
			file := filepath.Join(folder, filepath.Join(segments[first:]...))
			if _, info, err := p.Files.Resolve(file); err == nil && info.Mode().IsRegular() {
				return p.manifestsInFile(file)
			}
		}
	}
	return nil, nil
}

// ManifestsOf returns the manifests of a file, or none.
func (p *Page) ManifestsOf(name string) []*manifest.Document {
	documents, _ := p.manifestsInFile(p.locate(name)) // the directive that names the file reports its error
	return documents
}

func (p *Page) manifestsInFile(file string) ([]*manifest.Document, error) {
	text, found := p.textIn(file)
	if !found {
		return nil, nil
	}
	p.Reads = append(p.Reads, file)
	held := p.Read(text, manifest.File, "")
	if len(held.Diagnostics) == 0 {
		return slices.Clip(held.Documents), nil
	}
	fault := held.Diagnostics[0]
	if fault.Rule != diag.Syntax || fault.Uncertain {
		return nil, nil
	}
	return nil, fmt.Errorf("%s cannot be read: line %d: %s", p.Project.Relative(file), diag.NewLines([]byte(text)).Number(fault.Span.Start), fault.Message)
}

// TextOf returns a file of YAML or JSON, from beside the page or from the project's root.
func (p *Page) TextOf(name string) (string, bool) { return p.textIn(p.locate(name)) }

// locate returns "" if there is no such file.
func (p *Page) locate(name string) string {
	if !isManifestFile(name) {
		return ""
	}
	found, tried, err := p.Files.Locate(p.Absolute, name)
	p.Reads = append(p.Reads, tried...)
	if err != nil {
		return ""
	}
	return found
}

func (p *Page) textIn(file string) (string, bool) {
	if file == "" {
		return "", false
	}
	data, err := p.Files.ReadFile(file)
	if _, unreadable := project.Unreadable(data); err != nil || unreadable {
		return "", false
	}
	return page.WholeFile(data).String, true
}
