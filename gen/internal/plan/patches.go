package plan

import (
	"path"
	"path/filepath"
	"slices"

	"github.com/docproof/docproof/gen/internal/parse/manifest"
	"github.com/docproof/docproof/gen/internal/parse/page"
)

// withPagePatches marks the objects of a fence that its title, or a kustomization on the page, calls patches.
func (p *Page) withPagePatches(held *Content, title string) *Content {
	isListed := func(name string) bool { return name != "" && p.listedPatches()[path.Base(name)] }
	isPatch := func(document *manifest.Document) bool {
		return manifest.NamesPatch(title) || isListed(title) || isListed(document.File)
	}
	if !slices.ContainsFunc(held.Documents, isPatch) {
		return held
	}
	return held.asPatches(isPatch)
}

func patchesListedIn(source []byte) []string {
	return manifest.ListedPatches(page.WholeFile(source).String)
}

func patchNames(source []byte) map[string]bool {
	names := map[string]bool{}
	for _, listed := range patchesListedIn(source) {
		names[path.Base(listed)] = true
	}
	return names
}

func everyDocument(*manifest.Document) bool { return true }

// readWhole finds the objects of a YAML file. They are patches if its name says so.
func (p *Page) readWhole(file string, text page.Text) *Content {
	held := p.Read(text.String, manifest.File, "")
	if manifest.NamesPatch(filepath.Base(file)) {
		return held.asPatches(everyDocument)
	}
	return held
}

// withFilePatches marks a YAML file's objects if a kustomization beside or above it lists it as a patch.
func (p *Page) withFilePatches(file string, held *Content) (*Content, error) {
	if !slices.ContainsFunc(held.Documents, func(document *manifest.Document) bool { return !document.Elided }) {
		return held, nil
	}
	reads := p.Reads
	for _, name := range []string{"kustomization.yaml", "kustomization.yml", "../kustomization.yaml", "../kustomization.yml"} {
		if listed, err := p.isPatchOf(file, name); listed || err != nil {
			return held.asPatches(everyDocument), err
		}
		// A kustomization that does not list the file has no bearing on it.
		p.Reads = reads
	}
	return held, nil
}

func (p *Page) isPatchOf(file, name string) (bool, error) {
	kustomization, tried, missing := p.Files.Locate(file, name)
	p.Reads = append(p.Reads, tried...)
	if missing != nil {
		return false, nil //nolint:nilerr // most files have no kustomization
	}
	data, err := p.Files.ReadFile(kustomization)
	if err != nil {
		return false, err
	}
	return slices.ContainsFunc(patchesListedIn(data), func(listed string) bool {
		return filepath.Join(filepath.Dir(kustomization), listed) == file
	}), nil
}
