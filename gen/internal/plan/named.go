package plan

import (
	"net/url"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/docproof/docproof/gen/internal/parse/manifest"
	"github.com/docproof/docproof/gen/internal/parse/page"
	"github.com/docproof/docproof/gen/internal/project"
)

// This file finds the project's files that a page's commands name. Their own checks report their faults.

// ManifestsNamed returns those of a file, a folder or an address. It has none unless all can be read.
func (p *Page) ManifestsNamed(name string, recursive bool) []*manifest.Document {
	switch address, err := url.Parse(name); {
	case err == nil && (address.Scheme == "http" || address.Scheme == "https"):
		return p.manifestsAt(address.Path)
	case isManifestFile(name):
		return p.ManifestsOf(name)
	case filepath.IsAbs(name):
		return nil
	}
	for _, from := range []string{filepath.Dir(p.Absolute), p.Files.Root} {
		// Every page has the folder ".", and a reader's own is seldom that one.
		if documents, whole := p.manifestsIn(filepath.Join(from, name), name, recursive); whole && len(documents) > 0 && path.Clean(name) != "." {
			return documents
		}
	}
	return nil
}

func isManifestFile(name string) bool { return project.IsYAML(name) || path.Ext(name) == ".json" }

// maxDepth bounds how far -R goes down.
const maxDepth = 8

// manifestsIn reads a folder as kubectl does. The name is its path from the reader's.
func (p *Page) manifestsIn(folder, name string, recursive bool) (documents []*manifest.Document, whole bool) {
	for _, entry := range p.Files.List(folder) {
		inner, isWhole := []*manifest.Document(nil), true
		switch {
		case entry.IsDir() && recursive:
			isWhole = strings.Count(name, "/") < maxDepth
			if isWhole {
				inner, isWhole = p.manifestsIn(filepath.Join(folder, entry.Name()), path.Join(name, entry.Name()), true)
			}
		case isManifestFile(entry.Name()):
			inner = p.manifestsInFile(filepath.Join(folder, entry.Name()))
			isWhole = len(inner) > 0
		}
		if !isWhole {
			return nil, false
		}
		documents = append(documents, inner...)
	}
	return documents, true
}

// maxSegments bounds the ends of an address that are tried.
const maxSegments = 8

// manifestsAt returns those of the file whose path is the longest end of an address, from the root or from a folder
// above the page. A bare name counts only from the root, since any site may have a deployment.yaml.
func (p *Page) manifestsAt(address string) []*manifest.Document {
	segments := strings.Split(strings.Trim(path.Clean("/"+address), "/"), "/")
	if !isManifestFile(address) {
		return nil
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
	return nil
}

// ManifestsOf returns the manifests of a file, or none.
func (p *Page) ManifestsOf(name string) []*manifest.Document {
	if text, found := p.TextOf(name); found {
		return p.documentsIn(text)
	}
	return nil
}

func (p *Page) manifestsInFile(file string) []*manifest.Document {
	if text, found := p.textIn(file); found {
		p.Reads = append(p.Reads, file)
		return p.documentsIn(text)
	}
	return nil
}

func (p *Page) documentsIn(text string) []*manifest.Document {
	if held := p.Read(text, manifest.File, ""); len(held.Diagnostics) == 0 {
		return slices.Clip(held.Documents)
	}
	return nil
}

// TextOf returns a file of YAML or JSON, from beside the page or from the project's root.
func (p *Page) TextOf(name string) (string, bool) {
	if !isManifestFile(name) {
		return "", false
	}
	found, tried, err := p.Files.Locate(p.Absolute, name)
	p.Reads = append(p.Reads, tried...)
	if err != nil {
		return "", false
	}
	return p.textIn(found)
}

func (p *Page) textIn(file string) (string, bool) {
	data, err := p.Files.ReadFile(file)
	if _, unreadable := project.Unreadable(data); err != nil || unreadable {
		return "", false
	}
	return page.WholeFile(data).String, true
}
