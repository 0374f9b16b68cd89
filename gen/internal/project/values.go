package project

import (
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/docproof/docproof/gen/internal/diag"
	"github.com/docproof/docproof/gen/internal/util/jsontree"
	"github.com/docproof/docproof/gen/internal/util/spelling"
)

var severities = []string{string(diag.Error), string(diag.Warning), string(diag.Off)}

// values checks what types cannot say.
func (r *reader) values(c Config) {
	r.paths(jsontree.Path{"content"}, c.Content)
	r.paths(jsontree.Path{"exclude"}, c.Exclude)
	r.paths(jsontree.Path{"crds"}, c.CRDs)
	r.path(jsontree.Path{"baseline"}, c.Baseline)
	r.path(jsontree.Path{"records"}, c.Records)
	r.path(jsontree.Path{"site", "layouts"}, c.Site.Layouts)
	r.path(jsontree.Path{"site", "static"}, c.Site.Static)
	for i, edition := range c.Site.Editions {
		at := jsontree.Path{"site", "editions"}.Index(i)
		r.path(at.Child("content"), edition.Content)
		switch {
		case edition.Content == "":
			r.faultf(at, "needs `content`, the folder of its pages")
		case slices.ContainsFunc(c.Site.Editions[:i], func(other Edition) bool {
			return other.Version == edition.Version && other.Language == edition.Language
		}):
			r.faultf(at, "has the version and the language of an earlier one")
		}
	}
	r.severities(jsontree.Path{"rules"}, c.Rules)
	for i, override := range c.Overrides {
		at := jsontree.Path{"overrides"}.Index(i)
		if len(override.Files) == 0 {
			r.faultf(at, "needs files: the globs that it applies to")
		}
		r.paths(at.Child("files"), override.Files)
		r.path(at.Child("live"), override.Live)
		r.severities(at.Child("rules"), override.Rules)
	}
}

func (r *reader) paths(at jsontree.Path, paths []string) {
	for i, path := range paths {
		if path == "" {
			r.faultf(at.Index(i), "is empty")
		}
		r.path(at.Index(i), path)
	}
}

// path refuses, among others, the spellings that would quietly match nothing.
func (r *reader) path(at jsontree.Path, path string) {
	switch {
	case path == "":
	case !filepath.IsLocal(filepath.FromSlash(path)):
		r.faultf(at, "must be a relative path that stays inside the project, and is %q", path)
	case strings.Contains(path, `\`):
		r.faultf(at, "must use forward slashes: write %q", strings.ReplaceAll(path, `\`, "/"))
	case strings.Trim(path, "“”‘’") != path:
		r.faultf(at, "has curly quotes: write %q", strings.Trim(path, "“”‘’"))
	case strings.TrimSpace(path) != path:
		r.faultf(at, "starts or ends with white space: %q", path)
	case strings.HasPrefix(path, "!"):
		r.faultf(at, "starts with !, and globs cannot be negated")
	case !doublestar.ValidatePattern(path):
		r.faultf(at, "is not a valid glob: %q", path)
	}
}

func (r *reader) severities(at jsontree.Path, rules Severities) {
	for _, rule := range slices.Sorted(maps.Keys(rules)) {
		if severity := string(rules[rule]); !slices.Contains(severities, severity) {
			r.faultf(at.Child(string(rule)), "cannot be %q: %s", severity, spelling.Hint(severity, severities))
		}
	}
}
