package outline

import (
	"io/fs"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
	"go.yaml.in/yaml/v3"

	"github.com/docproof/docproof/gen/internal/project/generator"
)

// Naming is what a generator reads into the names of files and folders.
type Naming struct {
	// Numbered is set if a prefix such as 01- gives a position, and is no part of an address.
	Numbered bool
	// FolderNamed is set if guides/guides.md stands for its folder.
	FolderNamed bool
	// ByteOrder is set if names are sorted by their characters, so that Z comes before a, and v1.10 before v1.9.
	ByteOrder bool
	// Partials are globs for the Markdown that is no page, and that pages may import.
	Partials []string
}

// DocusaurusPartials is the default of the option `exclude`, as far as it concerns Markdown.
var DocusaurusPartials = []string{"**/_*.{md,mdx}", "**/_*/**"}

// IsPartial takes a file's path under its edition's folder.
func (n Naming) IsPartial(source string) bool {
	return slices.ContainsFunc(n.Partials, func(glob string) bool {
		// To doublestar, a/** also matches a file that is named a.
		folder, isFolder := strings.CutSuffix(glob, "/**")
		return doublestar.MatchUnvalidated(folder+"/**", path.Dir(source)) || !isFolder && doublestar.MatchUnvalidated(glob, source)
	})
}

// DefaultNaming is for a folder that Read knows nothing of. It reports false if there is no generator at all.
func DefaultNaming(files fs.FS) (Naming, bool) {
	sites := generator.In(files, ".")
	if len(sites) > 0 && sites[0].Generator.Name() == generator.Docusaurus3.Name() {
		return docsNaming(value{}), true
	}
	return Naming{}, len(sites) > 0
}

// docsNaming follows the options of Docusaurus's docs plugin.
func docsNaming(options value) Naming {
	return Naming{Numbered: options.get("numberPrefixParser").text() != "false", FolderNamed: true, ByteOrder: true, Partials: excluded(options)}
}

func excluded(options value) []string {
	list := options.get("exclude")
	if !list.is(yaml.SequenceNode) {
		return DocusaurusPartials
	}
	var globs []string
	for _, glob := range list.items() {
		if glob.text() == "" {
			globs = append(globs, DocusaurusPartials...) // as in [...GlobExcludeDefault, "old/**"]
		} else {
			globs = append(globs, strings.TrimPrefix(glob.text(), "./"))
		}
	}
	return globs
}

var (
	numberPrefix  = regexp.MustCompile(`^(\d+)\s*[-_.]+\s*([^-_.\s].*)$`)
	dateOrVersion = regexp.MustCompile(`^\d+[-_.]\d`)
)

// CutNumber splits a name such as "01 - intro", with no extension, as Docusaurus does.
func CutNumber(name string) (number float64, rest string, found bool) {
	match := numberPrefix.FindStringSubmatch(name)
	if match == nil || dateOrVersion.MatchString(name) {
		return 0, name, false
	}
	number, _ = strconv.ParseFloat(match[1], 64)
	return number, match[2], true
}

// Unnumbered drops the number from each name of a path.
func Unnumbered(source string) string {
	names := strings.Split(source, "/")
	for i, name := range names {
		_, names[i], _ = CutNumber(name)
	}
	return strings.Join(names, "/")
}
