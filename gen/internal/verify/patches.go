package verify

import (
	"path"
	"path/filepath"
	"slices"

	"github.com/docproof/docproof/gen/internal/manifest"
	"github.com/docproof/docproof/gen/internal/page"
)

// withPagePatches marks the objects of a fence that its title, or a kustomization on the page, calls patches.
func (c *checker) withPagePatches(held *content, title string) *content {
	isListed := func(name string) bool { return name != "" && c.listedPatches()[path.Base(name)] }
	isPatch := func(document *manifest.Document) bool {
		return manifest.NamesPatch(title) || isListed(title) || isListed(document.File)
	}
	if !slices.ContainsFunc(held.Documents, isPatch) {
		return held
	}
	return held.asPatches(isPatch)
}

func patchNames(source []byte) map[string]bool {
	names := map[string]bool{}
	for _, listed := range manifest.ListedPatches(page.WholeFile(source).String) {
		names[path.Base(listed)] = true
	}
	return names
}

// withFilePatches marks a YAML file's objects if its name, or a kustomization beside or above it, calls it a patch.
func (c *checker) withFilePatches(held *content) (*content, error) {
	all := func(*manifest.Document) bool { return true }
	if manifest.NamesPatch(filepath.Base(c.source.path)) {
		return held.asPatches(all), nil
	}
	if len(held.Documents) == 0 {
		return held, nil
	}
	for _, name := range []string{"kustomization.yaml", "kustomization.yml", "../kustomization.yaml", "../kustomization.yml"} {
		reads := c.file.Reads
		kustomization, err := c.locate(name)
		if err == nil {
			data, err := c.read(kustomization)
			if err != nil {
				return nil, err
			}
			if slices.ContainsFunc(manifest.ListedPatches(page.WholeFile(data).String), func(listed string) bool {
				return filepath.Join(filepath.Dir(kustomization), listed) == c.source.path
			}) {
				return held.asPatches(all), nil
			}
		}
		// A kustomization that does not list the file has no bearing on it.
		c.file.Reads = reads
	}
	return held, nil
}
