package project

import (
	"bytes"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/docproof/docproof/gen/internal/diag"
	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/parse/manifest"
	"github.com/docproof/docproof/gen/internal/parse/page"
	"github.com/docproof/docproof/gen/internal/util/jsontree"
	"github.com/docproof/docproof/gen/internal/util/spelling"
)

// CRD is a definition that objects can be checked against.
type CRD struct {
	engine.Object
	// Defines is the kind that it defines, in the API group InGroup.
	InGroup, Defines string
	// Path is its file, or empty for the page at hand.
	Path     string
	versions []string
	// configured is set if `crds` names its file.
	configured bool
}

// CRDIndex holds the CRDs of a project's YAML files, by API group.
type CRDIndex map[string][]CRD

// Definition reads a document as a CRD. A schema with parts left out would call real fields unknown, so it is none.
func Definition(document *manifest.Document, path string) (CRD, bool) {
	if !document.IsCRD() || document.Elided {
		return CRD{}, false
	}
	spec := jsontree.At[jsontree.Map](document.Tree, "spec")
	crd := CRD{Object: document.Object, InGroup: jsontree.At[string](spec, "group"), Defines: jsontree.At[string](spec, "names", "kind"), Path: path}
	for _, version := range jsontree.Maps(spec, "versions") {
		crd.versions = append(crd.versions, jsontree.At[string](version, "name"))
	}
	return crd, crd.InGroup != ""
}

// IndexCRDs finds the CRDs in the files that the configuration names, and in those that are checked.
func (f *FS) IndexCRDs(checked []File, parse func(text string) *manifest.Block) (CRDIndex, error) {
	configured, err := f.configuredCRDFiles()
	if err != nil {
		return nil, err
	}
	paths := slices.Clone(configured)
	for _, file := range checked {
		if IsYAML(file.Path) && file.Unfollowed.IsZero() && !slices.Contains(configured, file.Path) {
			paths = append(paths, file.Path)
		}
	}
	index := CRDIndex{}
	for i, path := range paths {
		data, err := f.ReadFile(path)
		if err != nil {
			return nil, err
		}
		held := &manifest.Block{}
		if fault, unreadable := Unreadable(data); unreadable {
			held.Diagnostics = []diag.Diagnostic{fault}
		} else if bytes.Contains(data, []byte("CustomResourceDefinition")) {
			held = parse(page.WholeFile(data).String)
		}
		// A checked file reports its own faults. One that is only configured has nowhere to.
		if len(held.Diagnostics) > 0 && i < len(configured) {
			return nil, fmt.Errorf("crds: %s: %s", f.Display(path), held.Diagnostics[0].Message)
		}
		for _, document := range held.Documents {
			if crd, ok := Definition(document, path); ok {
				crd.configured = i < len(configured)
				index[crd.InGroup] = append(index[crd.InGroup], crd)
			}
		}
	}
	return index, nil
}

func (f *FS) configuredCRDFiles() ([]string, error) {
	var paths []string
	for _, glob := range f.Config.CRDs {
		glob = strings.TrimSuffix(strings.TrimPrefix(glob, "./"), "/")
		matches, err := doublestar.Glob(os.DirFS(f.Root), "{"+glob+","+glob+"/**}", doublestar.WithFilesOnly(), doublestar.WithNoFollow())
		if err != nil {
			return nil, fmt.Errorf("crds: %s: %w", glob, err)
		}
		if matches = slices.DeleteFunc(matches, func(match string) bool { return !HasExtension(match, ".yaml", ".yml", ".json") }); len(matches) == 0 {
			return nil, fmt.Errorf("crds: %s matches no YAML file", glob)
		}
		for _, match := range matches {
			path := filepath.Join(f.Root, match)
			if _, _, err := f.Resolve(path); err != nil {
				return nil, fmt.Errorf("crds: %s is a link that leads outside the project, or nowhere", f.Display(path))
			}
			paths = append(paths, path)
		}
	}
	slices.Sort(paths)
	return slices.Compact(paths), nil
}

// All returns every CRD, in the order of their groups.
func (index CRDIndex) All() (all []CRD) {
	for _, group := range slices.Sorted(maps.Keys(index)) {
		all = append(all, index[group]...)
	}
	return all
}

// Others returns the further definitions of a kind that count for a page as its nearest does: those that are as near,
// and those that the configuration names. There are none beside a page's own definition.
func (index CRDIndex) Others(nearest CRD, from string) []CRD {
	return slices.DeleteFunc(slices.Clone(index[nearest.InGroup]), func(crd CRD) bool {
		counts := crd.configured || sharedFolders(crd.Path, from) == sharedFolders(nearest.Path, from)
		return nearest.Path == "" || crd.Defines != nearest.Defines || !counts || bytes.Equal(crd.JSON, nearest.JSON)
	})
}

// MayConcern reports whether a text names the group of any CRD.
func (index CRDIndex) MayConcern(text string) bool {
	for group := range index {
		if strings.Contains(text, group) {
			return true
		}
	}
	return false
}

// Nearest returns the definition of an object's kind: the first among a page's own, else the one in the file whose
// path has most in common with the page's and, of those, has the object's version. Failing any, it returns one for
// a kind of nearly that name, so that admission can tell a misspelling.
func (index CRDIndex) Nearest(ref engine.Ref, own []CRD, from string) (CRD, bool) {
	filed := slices.Clone(index[ref.Group()])
	nearness := func(crd CRD) int {
		shared := 2 * sharedFolders(crd.Path, from)
		if slices.Contains(crd.versions, strings.TrimPrefix(ref.APIVersion, crd.InGroup+"/")) {
			return shared + 1
		}
		return shared
	}
	slices.SortStableFunc(filed, func(a, b CRD) int { return nearness(b) - nearness(a) })

	candidates := slices.DeleteFunc(slices.Concat(own, filed), func(crd CRD) bool { return crd.InGroup != ref.Group() })
	var kinds []string
	for _, candidate := range candidates {
		kinds = append(kinds, candidate.Defines)
	}
	at := slices.Index(kinds, ref.Kind)
	if nearest, ok := spelling.Nearest(ref.Kind, kinds); ok && at < 0 {
		at = slices.Index(kinds, nearest)
	}
	if at < 0 {
		return CRD{}, false
	}
	return candidates[at], true
}

func sharedFolders(a, b string) int {
	shared := 0
	for i := 0; i < min(len(a), len(b)) && a[i] == b[i]; i++ {
		if a[i] == filepath.Separator {
			shared++
		}
	}
	return shared
}
