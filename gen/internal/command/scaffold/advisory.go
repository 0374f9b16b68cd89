package scaffold

import (
	"path"
	"regexp"
	"slices"
	"strconv"

	"github.com/docproof/docproof/gen/internal/project/era"
)

var (
	versionName  = regexp.MustCompile(`^(?:(?:docs|release|version)-)?v?\d+[.-]\d+(?:[.-](?:\d+|x))?(?:-docs)?$`)
	currentName  = regexp.MustCompile(`^(?:docs|latest|main|master|next|edge|dev|devel|development|current|head)$`)
	dateInName   = regexp.MustCompile(`\b(?:19|20)\d\d[-/]\d\d\b`)
	dateInMatter = regexp.MustCompile(`(?m)^date\s*[:=]`)
)

// notCurrent returns the folders among the content whose pages do not describe today's release.
func (r *repository) notCurrent(content []string) []string {
	var found []string
	for _, dir := range r.pageFolders {
		switch name := path.Base(dir); {
		case !isWithinAny(dir, content) || isWithinAny(dir, found):
		case era.HoldsProposals(name), era.HoldsPosts(name) && r.hasDatedPosts(dir),
			versionName.MatchString(name) && r.isFrozen(dir):
			found = append(found, dir)
		}
	}
	return found
}

func (r *repository) hasDatedPosts(dir string) bool {
	return slices.ContainsFunc(folder{r, dir}.Glob("**/*.{md,mdx}"), func(page string) bool {
		return dateInName.MatchString(page) || dateInMatter.MatchString(r.read(page))
	})
}

// isFrozen reports whether a folder that is named for a release has a newer one beside it: a later release,
// a folder such as "latest", or the same pages under no release's name.
func (r *repository) isFrozen(dir string) bool {
	parent := folder{r, path.Dir(dir)}
	isNewer := func(other string) bool {
		return currentName.MatchString(path.Base(other)) || versionName.MatchString(path.Base(other)) && slices.Compare(release(other), release(dir)) > 0
	}
	return slices.ContainsFunc(parent.WithPages("*"), isNewer) || slices.ContainsFunc(folder{r, dir}.Glob("**/*.{md,mdx}"), func(page string) bool {
		return !slices.Contains([]string{"_index.md", "index.md", "README.md"}, path.Base(page)) && slices.Contains(r.files, path.Join(parent.dir, page[len(dir):]))
	})
}

var digits = regexp.MustCompile(`\d+`)

func release(dir string) []int {
	var numbers []int
	for _, text := range digits.FindAllString(path.Base(dir), -1) {
		number, _ := strconv.Atoi(text)
		numbers = append(numbers, number)
	}
	return numbers
}
