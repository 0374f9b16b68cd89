package project

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/project/generator"
)

// editionFolder matches the folders in which a page's versions and its original language differ, but for those of releases.
var editionFolder = regexp.MustCompile(`^(?:(?:versioned_)?docs|en|current|latest|next|version-.*)$`)

// PageOf returns a name that is the same for the versions and the translations of a page.
func (p *Project) PageOf(absolute string) string {
	name := p.Relative(absolute)
	within := ""
	for _, edition := range p.Config.Site.Editions {
		folder := path.Clean(edition.Content) + "/"
		if strings.HasPrefix(name, folder) && len(folder) > len(within) {
			within = folder
		}
	}
	name = strings.TrimPrefix(name, within)
	sources := generator.SourcesOf(name)
	if len(sources) > 0 {
		name = sources[0]
	}
	folders := slices.DeleteFunc(strings.Split(path.Dir(name), "/"), func(folder string) bool {
		return editionFolder.MatchString(folder) || versionFolder.MatchString(folder)
	})
	stem := strings.TrimSuffix(strings.TrimSuffix(path.Base(name), path.Ext(name)), ".en")
	return path.Join(append(folders, stem)...)
}

// FolderOfOtherRelease returns the release of Karmada or Kubernetes that a page's folder is named for, if that is another
// than those of an engine.
func (p *Project) FolderOfOtherRelease(absolute string, than engine.Versions) (engine.Release, bool) {
	named, isNamed := ReleaseOfFolder(path.Dir(p.Relative(absolute)))
	kubernetes, _ := engine.ParseRelease(than.Kubernetes)
	return named, isNamed && strings.HasPrefix(string(named), "v1.") && named != than.Release() && named != kubernetes
}
