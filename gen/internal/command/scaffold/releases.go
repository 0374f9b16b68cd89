package scaffold

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/docproof/docproof/gen/internal/project/generator"

	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/parse/args"
	"github.com/docproof/docproof/gen/internal/project"
)

// Versioned is the folders that describe one release of Karmada.
type Versioned struct {
	Release engine.Release
	Folders []string
}

var unreleasedName = regexp.MustCompile(`^(?:current|next|main|master|edge|dev|devel|development|head)$`)

// releases finds the version folders of Karmada's own docs, newest first. Another project's versions say nothing
// of the Karmada that it runs on.
func (r *repository) releases(content []string) []Versioned {
	var versions, parents []string
	for _, dir := range r.pageFolders {
		// A folder inside a version, such as the notes on an upgrade, belongs to that version.
		_, nested := project.ReleaseOfFolder(path.Dir(dir))
		if versionName.MatchString(path.Base(dir)) && isWithinAny(dir, content) && !nested && !slices.Contains(parents, path.Dir(dir)) &&
			(generator.HoldsVersions(path.Dir(dir)) || r.isFrozen(dir)) {
			parents = append(parents, path.Dir(dir))
		}
	}
	folders := map[engine.Release][]string{}
	for _, dir := range r.pageFolders {
		if !slices.Contains(parents, path.Dir(dir)) {
			continue
		}
		if release, named := project.ReleaseOfFolder(path.Base(dir)); named {
			folders[release], versions = append(folders[release], dir), append(versions, dir)
		} else if unreleasedName.MatchString(path.Base(dir)) {
			folders[engine.Next] = append(folders[engine.Next], dir)
		}
	}
	if !r.isAboutKarmada(versions) {
		return nil
	}
	var found []Versioned
	for _, parent := range parents {
		next, isCut := generator.UnreleasedBeside(r.fs, parent)
		if isCut && r.HasPages(next) {
			folders[engine.Next] = append([]string{next}, folders[engine.Next]...)
		}
	}
	for release, dirs := range folders {
		found = append(found, Versioned{release, dirs})
	}
	slices.SortFunc(found, func(a, b Versioned) int {
		if a.Release.Before(b.Release) {
			return 1
		}
		return -1
	})
	// A version that is cut later would otherwise pass for the engine's.
	parents = slices.DeleteFunc(parents, func(parent string) bool { return !generator.HoldsVersions(parent) })
	if len(parents) > 0 {
		found = append([]Versioned{{args.ReleaseOfFolder, parents}}, found...)
	}
	return found
}

// isAboutKarmada reports whether at least a quarter of the pages with manifests in some folders have Karmada's.
func (r *repository) isAboutKarmada(dirs []string) bool {
	withManifests, withKarmada := 0, 0
	for _, name := range r.files {
		if !isPage(name) || !isWithinAny(name, dirs) {
			continue
		}
		text := r.read(name)
		if strings.Contains(text, ".karmada.io/") || strings.Contains(text, "at=spec.") {
			withManifests, withKarmada = withManifests+1, withKarmada+1
		} else if strings.Contains(text, "apiVersion:") {
			withManifests++
		}
	}
	return withKarmada > 0 && 4*withKarmada >= withManifests
}

// Globs are the folders as docproof.yaml names them.
func (v Versioned) Globs() (globs []string) {
	for _, dir := range v.Folders {
		if dir = literal(dir); v.Release == args.ReleaseOfFolder {
			dir += "/" + generator.VersionGlob
		}
		globs = append(globs, dir)
	}
	return globs
}

// Enforcing returns the layout in which errors in the engine's own release fail the check, as those in current docs
// do. Its translations stay advisory.
func (l Layout) Enforcing(current engine.Release) Layout {
	var own, others []string
	for _, versioned := range l.Releases {
		if versioned.Release == current {
			own = versioned.Globs()
		} else if versioned.Release != args.ReleaseOfFolder {
			others = append(others, versioned.Globs()...)
		}
	}
	var advisory []string
	for _, dir := range l.Advisory {
		switch {
		case slices.Contains(own, dir):
		case generator.HoldsOriginalVersions(dir) && slices.ContainsFunc(own, func(folder string) bool { return isWithin(folder, dir) }):
			advisory = append(advisory, slices.DeleteFunc(slices.Clone(others), func(folder string) bool { return !isWithin(folder, dir) })...)
		default:
			advisory = append(advisory, dir)
		}
	}
	l.Advisory = advisory
	return l
}
