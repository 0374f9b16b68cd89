package verify

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/example"
	"github.com/docproof/docproof/gen/internal/parse/manifest"
	"github.com/docproof/docproof/gen/internal/parse/page"
	"github.com/docproof/docproof/gen/internal/util/jsontree"
	"github.com/docproof/docproof/gen/internal/util/spelling"
)

// crd is a definition that objects can be checked against.
type crd struct {
	engine.Object
	kind     string
	versions []string
	// path is its file, or empty for the page at hand.
	path string
}

// crdIndex holds the CRDs of a project's YAML files, by API group.
type crdIndex map[string][]crd

// mayConcern reports whether a text names the group of any CRD.
func (index crdIndex) mayConcern(text string) bool {
	for group := range index {
		if strings.Contains(text, group) {
			return true
		}
	}
	return false
}

// definition returns the group that a document defines a kind in. A schema with parts left out would call
// real fields unknown, so it defines none.
func definition(document *manifest.Document, path string) (group string, defined crd) {
	if !document.IsCRD() || document.Elided {
		return "", crd{}
	}
	defined = crd{Object: document.Object, kind: jsontree.At[string](document.Tree, "spec", "names", "kind"), path: path}
	for _, version := range jsontree.Maps(document.Tree, "spec", "versions") {
		defined.versions = append(defined.versions, jsontree.At[string](version, "name"))
	}
	return jsontree.At[string](document.Tree, "spec", "group"), defined
}

func (r *run) indexCRDs(sources []source) (crdIndex, error) {
	configured, err := r.configuredCRDFiles()
	if err != nil {
		return nil, err
	}
	paths := slices.Clone(configured)
	for _, found := range sources {
		if isYAML(found.path) && found.astray == "" && !slices.Contains(configured, found.path) {
			paths = append(paths, found.path)
		}
	}
	index := crdIndex{}
	for i, path := range paths {
		data, err := r.read(path)
		if err != nil {
			return nil, err
		}
		// A checked file reports its own faults. One that is only configured has nowhere to.
		unreadable := func(why string) error { return fmt.Errorf("crds: %s: %s", r.Project.Display(path), why) }
		if note, refused := refuseYAML(data); refused && i < len(configured) {
			return nil, unreadable(note.Message)
		} else if refused || !bytes.Contains(data, []byte("CustomResourceDefinition")) {
			continue
		}
		held := r.Cache.read(page.WholeFile(data).String, manifest.File, "")
		if len(held.Diagnostics) > 0 && i < len(configured) {
			return nil, unreadable(held.Diagnostics[0].Message)
		}
		for _, document := range held.Documents {
			if group, defined := definition(document, path); group != "" {
				index[group] = append(index[group], defined)
			}
		}
	}
	return index, nil
}

func (r *run) configuredCRDFiles() ([]string, error) {
	root, err := filepath.EvalSymlinks(r.Project.Root)
	if err != nil {
		return nil, err
	}
	var paths []string
	for _, glob := range r.Project.Config.CRDs {
		glob = strings.TrimSuffix(strings.TrimPrefix(glob, "./"), "/")
		matches, err := doublestar.Glob(os.DirFS(root), "{"+glob+","+glob+"/**}", doublestar.WithFilesOnly(), doublestar.WithNoFollow())
		if err != nil {
			return nil, fmt.Errorf("crds: %s: %w", glob, err)
		}
		if matches = slices.DeleteFunc(matches, func(match string) bool { return !isYAML(match) && !hasExtension(match, ".json") }); len(matches) == 0 {
			return nil, fmt.Errorf("crds: %s matches no YAML file", glob)
		}
		for _, match := range matches {
			path := filepath.Join(r.Project.Root, match)
			if target, err := filepath.EvalSymlinks(path); err != nil || !within(root, target) {
				return nil, fmt.Errorf("crds: %s is a link that leads outside the project, or nowhere", r.Project.Display(path))
			}
			paths = append(paths, path)
		}
	}
	slices.Sort(paths)
	return slices.Compact(paths), nil
}

// findCRD returns the nearest definition of an object's kind: in the files that the example uses, above it
// on the page, below it, or in the file whose path has most in common with the page's and, of those, has
// the object's version. Failing any, it returns one for a kind of nearly that name, so that admission can
// tell a misspelling.
func (c *checker) findCRD(ref engine.Ref, offset int, used []*example.Source) (engine.Object, bool) {
	group := ref.Group()
	if !strings.Contains(group, ".") {
		return engine.Object{}, false
	}
	var above, below []crd
	add := func(to *[]crd, sources []*example.Source) {
		for _, source := range sources {
			if definedIn, defined := definition(source.Document, ""); definedIn == group {
				*to = append(*to, defined)
			}
		}
	}
	for _, b := range c.blocks {
		if b.taken == "" && b.offset() <= offset {
			add(&above, b.sources)
		} else if b.taken == "" {
			add(&below, b.sources)
		}
	}
	add(&above, used)
	slices.Reverse(above)
	filed := slices.Clone(c.crds[group])
	nearness := func(defined crd) int {
		shared := 2 * sharedFolders(defined.path, c.source.path)
		if slices.Contains(defined.versions, strings.TrimPrefix(ref.APIVersion, group+"/")) {
			return shared + 1
		}
		return shared
	}
	slices.SortStableFunc(filed, func(a, b crd) int { return nearness(b) - nearness(a) })

	candidates := slices.Concat(above, below, filed)
	var kinds []string
	for _, candidate := range candidates {
		kinds = append(kinds, candidate.kind)
	}
	at := slices.Index(kinds, ref.Kind)
	if nearest, ok := spelling.Nearest(ref.Kind, kinds); ok && at < 0 {
		at = slices.Index(kinds, nearest)
	}
	if at < 0 {
		return engine.Object{}, false
	}
	if path := candidates[at].path; path != "" && !slices.Contains(c.file.Reads, path) {
		c.file.Reads = append(c.file.Reads, path)
	}
	return candidates[at].Object, true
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
