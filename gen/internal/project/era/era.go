// Package era tells the pages that describe the product as it is from those that tell of another time.
package era

import (
	"bytes"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"
)

// folders hold posts, notes on releases, upgrade guides and proposals.
var folders = strings.Fields(`blog blogs _posts posts news announcements docusaurus-plugin-content-blog
	changelog changelogs release-notes releasenotes releases upgrade upgrades upgrading migrations
	proposal proposals keps enhancements rfcs designs design-proposals`)

var (
	// A name says so with a date, a release, a pair of API versions, or a word.
	name = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^(19|20)\d\d-?[01]\d-?[0-3]\d|\d\.\d+\.?x?[-_](to[-_])?v?\d+\.\d|v\d\w*-to-v\d|^(change-?log|release[-_]?notes?|upgrad(e|es|ing)|history|roadmap|deprecations?)(\.|$|[-_]guide|-v?\d)`)
	})
	title = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?i)\bv?\d+\.\d+ (to|到|升级到) v?\d+\.\d|release notes|change ?log|upgrade (guide|instruction|notes)|发布说明|升级指[南导]`)
	})
)

// IsPast reports whether a page is a dated post, release notes, an upgrade guide or a proposal. Its path is
// relative to the project, with slashes.
func IsPast(file string, source []byte) bool {
	for part := range strings.SplitSeq(strings.ToLower(strings.TrimSuffix(file, path.Ext(file))), "/") {
		if slices.Contains(folders, part) && part != strings.TrimSuffix(path.Base(file), path.Ext(file)) || name().MatchString(part) {
			return true
		}
	}
	return title().Match(titleOf(source))
}

// titleOf returns the line of the front matter's title or of the first heading.
func titleOf(source []byte) []byte {
	const opening = 2048
	for line := range bytes.Lines(source[:min(len(source), opening)]) {
		line = bytes.TrimPrefix(line, []byte("\ufeff"))
		if bytes.HasPrefix(line, []byte("title")) || bytes.HasPrefix(line, []byte("# ")) {
			return line
		}
	}
	return nil
}
