package scaffold

import (
	"cmp"
	"crypto/sha256"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/docproof/docproof/gen/internal/parse/manifest"
	"github.com/docproof/docproof/gen/internal/parse/page"
	"github.com/docproof/docproof/gen/internal/project"
	"github.com/docproof/docproof/gen/internal/util/jsontree"
)

var (
	examplesName = regexp.MustCompile(`(?i)^_?(?:examples?|samples?)$`)
	crdFolder    = regexp.MustCompile(`(?i)(?:^|[/_-])crds?(?:$|[/_-])`)
	testFolder   = regexp.MustCompile(`(?i)(?:^|/)(?:tests?|e2e|fixtures|hack|third[-_]party)(?:$|/)`)
)

// exampleFolders returns the outermost folders that are named for examples and hold manifests.
func (r *repository) exampleFolders() []string {
	var found []string
	for _, name := range r.files {
		if !isYAML(name) || isWithinAny(name, found) || testFolder.MatchString(name) {
			continue
		}
		parts := strings.Split(path.Dir(name), "/")
		if at := slices.IndexFunc(parts, examplesName.MatchString); at >= 0 && strings.Contains(r.read(name), "apiVersion") {
			found = append(found, path.Join(parts[:at+1]...))
		}
	}
	return found
}

// definition is one CRD of a file.
type definition struct {
	groupKind string
	schemas   [sha256.Size]byte
}

// definitions returns the whole CRDs of a file, and none if `check` could not read it.
func (r *repository) definitions(name string) []definition {
	text := r.read(name)
	if !strings.Contains(text, "CustomResourceDefinition") {
		return nil
	}
	if _, unreadable := project.Unreadable([]byte(text)); unreadable {
		return nil
	}
	block := manifest.Read(page.WholeFile([]byte(text)).String, manifest.File)
	var found []definition
	for _, document := range block.Documents {
		spec := jsontree.At[jsontree.Map](document.Tree, "spec")
		group, kind := jsontree.At[string](spec, "group"), jsontree.At[string](spec, "names", "kind")
		if document.IsCRD() && !document.Elided && group != "" && kind != "" && len(block.Diagnostics) == 0 {
			found = append(found, definition{kind + "." + group, sha256.Sum256(jsontree.Encode(jsontree.List{spec["versions"], spec["validation"]}))})
		}
	}
	return found
}

// crdGlobs returns the files outside the content that define kinds. An example passes if any definition of its
// kind accepts it, so a second one is taken only from a folder of CRDs, and never from a bundle or a test.
func (r *repository) crdGlobs(content []string) []string {
	rank := func(name string) int {
		switch {
		case testFolder.MatchString(name):
			return 2
		case !crdFolder.MatchString(path.Dir(name)):
			return 1
		}
		return 0
	}
	files := slices.DeleteFunc(slices.Clone(r.files), func(name string) bool { return !isYAML(name) || isWithinAny(name, content) })
	// Generated bases come before the copies that charts make of them.
	slices.SortStableFunc(files, func(a, b string) int {
		return cmp.Or(rank(a)-rank(b), strings.Count(path.Dir(a), "chart")-strings.Count(path.Dir(b), "chart"))
	})
	kinds, seen, chosen := map[string]bool{}, map[definition]bool{}, map[string][]string{}
	for _, name := range files {
		defined := r.definitions(name)
		if slices.ContainsFunc(defined, func(d definition) bool { return !kinds[d.groupKind] || rank(name) == 0 && !seen[d] }) {
			for _, d := range defined {
				kinds[d.groupKind], seen[d] = true, true
			}
			chosen[path.Dir(name)] = append(chosen[path.Dir(name)], name)
		}
	}
	var globs []string
	for _, dir := range slices.Sorted(maps.Keys(chosen)) {
		globs = append(globs, r.globsOf(dir, chosen[dir])...)
	}
	return globs
}

// globsOf names some files of a folder. A wildcard also takes in the CRDs that are added later.
func (r *repository) globsOf(dir string, files []string) []string {
	pattern := "*" + path.Ext(files[0])
	others := slices.DeleteFunc(folder{r, dir}.Glob(pattern), func(name string) bool { return path.Base(name) == "kustomization.yaml" })
	if crdFolder.MatchString(dir) && slices.Equal(others, files) {
		return []string{path.Join(literal(dir), pattern)}
	}
	globs := slices.Clone(files)
	for i, name := range files {
		globs[i] = literal(name)
	}
	return globs
}

// localUpPages returns globs of the pages that have their readers start Karmada with its own script. The copies
// of a page in other versions and languages share one.
func (r *repository) localUpPages(content []string) []string {
	copies := map[string][]string{}
	for _, name := range r.files {
		if isPage(name) && isWithinAny(name, content) && strings.Contains(r.read(name), "local-up-karmada.sh") {
			end := path.Join(path.Base(path.Dir(name)), path.Base(name))
			copies[end] = append(copies[end], name)
		}
	}
	var globs []string
	for _, end := range slices.Sorted(maps.Keys(copies)) {
		if len(copies[end]) > 1 {
			globs = append(globs, "**/"+literal(end))
		} else {
			globs = append(globs, literal(copies[end][0]))
		}
	}
	return globs
}
