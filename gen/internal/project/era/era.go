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

var (
	proposals = regexp.MustCompile(`(?i)^(?:(?:design[-_])?proposals?|designs?|design[-_]docs|enhancements|[kg]eps|rfcs?|adrs?|decisions|_?archived?)$`)
	posts     = regexp.MustCompile(`(?i)^(?:blogs?|_?posts|news)$`)
	// notes are the folders of notes on releases and of upgrade guides.
	notes = strings.Fields("announcements changelog changelogs migrations release-notes releasenotes releases upgrade upgrades upgrading")
)

// HoldsProposals reports whether a folder's name says that it holds proposals, or pages that are kept for the record.
func HoldsProposals(folder string) bool { return proposals.MatchString(folder) }

// HoldsPosts reports whether a folder's name is that of a blog.
func HoldsPosts(folder string) bool { return posts.MatchString(folder) }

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
	file = strings.ToLower(file)
	for folder := range strings.SplitSeq(path.Dir(file), "/") {
		isBlog := HoldsPosts(strings.TrimPrefix(folder, "docusaurus-plugin-content-"))
		if isBlog || HoldsProposals(folder) || slices.Contains(notes, folder) || name().MatchString(folder) {
			return true
		}
	}
	return name().MatchString(path.Base(file)) || title().Match(titleOf(source))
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
