package generator

import (
	"encoding/json"
	"io/fs"
	"path"
	"path/filepath"
	"regexp"
	"strings"
)

func docusaurusLayout(root Folder) Layout {
	advisory := root.WithPages("{,*_}versioned_docs", "i18n")
	return Layout{Content: append(root.WithPages("docs", "blog", "src/pages"), advisory...), Advisory: advisory}
}

// VersionGlob matches each folder that is named for a release, within one for which HoldsVersions is true.
const VersionGlob = "version-{v,}[0-9]*.[0-9]*"

var translatedVersions = regexp.MustCompile(`/docusaurus-plugin-content-docs[^/]*$`)

// HoldsVersions reports whether Docusaurus puts a folder into this one for each version that is cut.
func HoldsVersions(folder string) bool {
	return HoldsOriginalVersions(folder) || translatedVersions.MatchString(folder)
}

// HoldsOriginalVersions is HoldsVersions without the translations.
func HoldsOriginalVersions(folder string) bool {
	return strings.HasSuffix("_"+path.Base(folder), "_versioned_docs")
}

// UnreleasedBeside returns the folder of the next version, if a folder holds versions and the site lists them as cut.
func UnreleasedBeside(tree fs.FS, versions string) (folder string, found bool) {
	if path.Base(versions) != "versioned_docs" {
		return "", false
	}
	var cut []string
	list, _ := fs.ReadFile(tree, path.Join(versions, "..", "versions.json"))
	err := json.Unmarshal(list, &cut)
	return path.Join(versions, "..", "docs"), err == nil && len(cut) > 0
}

// searchInDocusaurus follows webpack, to which a bare name is a package.
func (l *Locator) searchInDocusaurus(name string) Search {
	if isRelative(name) {
		return beside(l.page, name)
	}
	name, isAliased := strings.CutPrefix(name, "@site/")
	subfolders := []string{"."}
	if !isAliased && strings.HasPrefix(name, "/") {
		subfolders = []string{"static", "."}
	} else if !isAliased {
		return Search{}
	}
	root := l.docusaurus().Root
	if root == "" {
		return Search{Guesses: l.above(name, subfolders...)}
	}
	var where Search
	for _, subfolder := range subfolders {
		where.Paths = append(where.Paths, filepath.Join(root, subfolder, name))
	}
	return where
}
