package reference

import (
	"slices"
	"strings"

	"github.com/docproof/docproof/gen/internal/engine/catalog"
)

// fieldPath is a field's path as a term writes it, such as `.spec.ports[0].name: http`.
type fieldPath struct {
	segments []segment
	// value follows a colon or an equals sign, and starts at valueStart.
	value      string
	valueStart int
}

// segment is a name, with its offsets in the term.
type segment struct {
	name       string
	start, end int
}

var (
	pathText  = pattern(`^(\$?\.?[A-Za-z][A-Za-z\d]*(?:\[[^\]]*\])*(?:\.(?:[A-Za-z\d][\w/-]*|\*|<[^<>]*>)(?:\[[^\]]*\])*)*)(?:\s*(?::|==?)\s*["']?([^\s"']*)["']?)?$`)
	pathPiece = pattern(`\[[^\]]*\]|<[^<>]*>|[\w*/-]+`)
	fileTypes = strings.Fields("yaml yml json md go sh txt toml conf io com org")
)

func parsePath(text string) (fieldPath, bool) {
	if isIdentifier(text) {
		return fieldPath{segments: []segment{{text, 0, len(text)}}}, true
	}
	match := pathText().FindStringSubmatchIndex(text)
	if match == nil {
		return fieldPath{}, false
	}
	var p fieldPath
	for _, at := range pathPiece().FindAllStringIndex(text[:match[3]], -1) {
		if text[at[0]] != '[' {
			p.segments = append(p.segments, segment{text[at[0]:at[1]], at[0], at[1]})
		}
	}
	if match[4] >= 0 {
		p.value = text[match[4]:match[5]]
		p.valueStart = match[4]
	}
	return p, len(p.segments) == 1 || len(p.segments) > 2 && p.isRooted() || !slices.Contains(fileTypes, p.last())
}

func (p fieldPath) last() string { return p.segments[len(p.segments)-1].name }

func isRoot(name string) bool {
	return slices.Contains([]string{"spec", "status", "metadata"}, strings.ToLower(name))
}

// isRooted reports whether a path starts at the top of an object.
func (p fieldPath) isRooted() bool { return len(p.segments) > 1 && isRoot(p.segments[0].name) }

func (p fieldPath) String() string {
	var names []string
	for _, s := range p.segments {
		names = append(names, s.name)
	}
	return strings.Join(names, ".")
}

// trail is how far a path goes in a kind.
type trail struct {
	// place is the last one that was reached, by the first length segments.
	place  *catalog.Place
	length int
	// whole is set if the rest, if there is any, lies where anything may stand.
	whole bool
}

// follow returns the trails of a path from each place of the kinds that has its first name.
func (p fieldPath) follow(kinds []*catalog.Kind) (trails []trail) {
	first := strings.ToLower(p.segments[0].name)
	for _, kind := range kinds {
		for _, start := range kind.Places()[first] {
			trails = append(trails, p.followFrom(start))
		}
	}
	return trails
}

func (p fieldPath) followFrom(start *catalog.Place) trail {
	t := trail{place: start, length: 1}
	for ; t.length < len(p.segments); t.length++ {
		name := p.segments[t.length].name
		field := t.place.Object.Field(name)
		switch {
		case field != nil:
			t.place = t.place.Child(field)
		case t.place.List && !isIdentifier(name):
		default:
			t.whole = t.place.Map || t.place.Open || !isIdentifier(name)
			return t
		}
	}
	t.whole = true
	return t
}

// ends returns the places at which trails take in all of a path, and whether any is whole.
func (p fieldPath) ends(trails []trail) (places []*catalog.Place, found bool) {
	for _, t := range trails {
		found = found || t.whole
		if t.length == len(p.segments) {
			places = append(places, t.place)
		}
	}
	return places, found
}

// correction is what a path that a kind lacks may have been meant for.
type correction struct {
	// kind is the one in which the path goes furthest, and reached counts the segments that are right.
	kind    *catalog.Kind
	reached int
	// meant is a name for the first wrong segment, which isSlip merely misspells.
	meant  string
	isSlip bool
	// moved is a place that has the path's last name.
	moved *catalog.Place
}

// correct returns the best correction of a path, preferring the earlier kinds.
func (p fieldPath) correct(kinds []*catalog.Kind) (best correction) {
	bestScore := 0
	for _, t := range p.follow(kinds) {
		if p.isRooted() && t.length == 1 && t.place.Parent != nil && t.place.Parent.Name != "template" {
			continue
		}
		c := correction{kind: t.place.Kind, reached: t.length, moved: p.moved(t.place.Kind)}
		c.meant, c.isSlip = nearest(p.segments[t.length].name, fieldNames(t.place.Object))
		score := 45 * t.length
		switch {
		case c.isSlip:
			score += 50
		case c.moved != nil:
			score += 40 - min(c.moved.Depth(), 9)
		case c.meant != "":
			score += 30
		}
		if score > bestScore {
			best = c
			bestScore = score
		}
	}
	return best
}

// moved returns the place of a kind that has a path's last name and most of its others, or nil.
func (p fieldPath) moved(kind *catalog.Kind) (best *catalog.Place) {
	bestShared := -1
	for _, place := range kind.Places()[strings.ToLower(p.last())] {
		shared := 0
		for above := place.Parent; above != nil; above = above.Parent {
			if slices.ContainsFunc(p.segments, func(s segment) bool { return above.IsCalled(s.name) }) {
				shared++
			}
		}
		// A place far from what is written is another field of the same name.
		const mostMissing = 3
		isClose := place.Depth()-1-shared <= mostMissing && len(p.segments)-1-shared <= 1 && !strings.Contains(place.Path(), "metadata.")
		if isClose && shared > bestShared {
			best = place
			bestShared = shared
		}
	}
	return best
}

func fieldNames(t *catalog.Type) (names []string) {
	for _, field := range t.All() {
		names = append(names, field.Name)
	}
	return names
}
