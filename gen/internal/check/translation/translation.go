// Package translation finds where the YAML and the results of a translated page differ from those of its source.
// Comments and translated text are no difference.
package translation

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/docproof/docproof/gen/internal/diag"
	"github.com/docproof/docproof/gen/internal/parse/manifest"
	"github.com/docproof/docproof/gen/internal/parse/page"
	"github.com/docproof/docproof/gen/internal/util/jsontree"
)

// Page is one of the two pages.
type Page struct {
	*page.Page
	// Name stands for the source page in messages.
	Name    string
	Objects []Object
}

// Object is a manifest, or a fragment with no kind, in a page.
type Object struct {
	*manifest.Document
	Text page.Text
}

func (o Object) locate(path jsontree.Path) diag.Span { return o.Text.Span(o.Locate(path)) }

func (o Object) String() string {
	switch {
	case o.Kind == "":
		return "the YAML"
	case o.Name == "":
		return "the " + o.Kind
	}
	return o.Ref.String()
}

type comparison struct {
	translated, source Page
	lines              *diag.Lines
	found              []diag.Diagnostic
}

// Compare returns the differences, placed in the translation.
func Compare(translated, source Page) []diag.Diagnostic {
	c := &comparison{translated: translated, source: source, lines: diag.NewLines(source.Source)}
	c.objects()
	c.results()
	return c.found
}

// where names a place in the source page.
func (c *comparison) where(span diag.Span) string {
	return fmt.Sprintf("%s:%d", c.source.Name, c.lines.Number(span.Start))
}

func (c *comparison) report(at diag.Span, detail, format string, args ...any) {
	found := diag.Newf(diag.Translation, at, format, args...).WithHelp("copy the example from whichever page is right")
	found.Detail = detail
	c.found = append(c.found, found)
}

// objects pairs those that are the same first, and then the rest by their names and their likeness.
func (c *comparison) objects() {
	same := func(others []Object) func(Object) bool {
		encoded := map[string]bool{}
		for _, other := range others {
			encoded[string(jsontree.Encode(other.Tree))] = true
		}
		return func(o Object) bool { return encoded[string(jsontree.Encode(o.Tree))] }
	}
	ours := slices.DeleteFunc(slices.Clone(c.translated.Objects), same(c.source.Objects))
	theirs := slices.DeleteFunc(slices.Clone(c.source.Objects), same(c.translated.Objects))
	var missing []Object
	for _, original := range theirs {
		if at := nearest(original, ours); at >= 0 {
			c.differences(ours[at], original)
			ours = slices.Delete(ours, at, at+1)
		} else if at := nearest(original, c.translated.Objects); original.Kind != "" && (at < 0 || len(changes(c.translated.Objects[at], original)) > 0) {
			missing = append(missing, original)
		}
	}
	for _, extra := range ours {
		if at := nearest(extra, c.source.Objects); at >= 0 && extra.Ref == c.source.Objects[at].Ref {
			c.differences(extra, c.source.Objects[at])
		} else if extra.Kind != "" {
			c.report(extra.locate(nil), extra.String(), "%s is not in the source page, %s", extra, c.source.Name)
		}
	}
	if len(missing) > 0 {
		c.report(diag.Span{}, "missing", "the translation lacks %s of %s%s", missing[0], c.where(missing[0].locate(nil)), andMore(len(missing)-1, "objects"))
	}
}

// nearest returns the index of the object of the same kind that differs least, or -1. One of the same name comes first.
func nearest(to Object, among []Object) int {
	best, least := -1, []int(nil)
	for i, other := range among {
		sharesKey := slices.ContainsFunc(jsontree.Keys(to.Tree), func(key string) bool {
			// A fragment has an empty apiVersion and kind.
			return other.Tree[key] != nil && other.Tree[key] != ""
		})
		if other.Kind != to.Kind || !sharesKey {
			continue
		}
		distance := []int{max(cmp.Compare(other.Name, to.Name), cmp.Compare(to.Name, other.Name)), len(jsontree.Diff(to.Tree, other.Tree))}
		if best < 0 || slices.Compare(distance, least) < 0 {
			best, least = i, distance
		}
	}
	return best
}

func changes(translated, source Object) []jsontree.Change {
	return slices.DeleteFunc(jsontree.Diff(source.Tree, translated.Tree), func(change jsontree.Change) bool {
		before, wasText := change.Before.(string)
		after, isText := change.After.(string)
		return wasText && isText && (isTranslated(after) || placeholder.MatchString(before) && placeholder.MatchString(after) || withoutComments(before) == withoutComments(after))
	})
}

var (
	placeholder = regexp.MustCompile(`^<.*>$`)
	// comment is one in a script or a file that a string holds.
	comment = regexp.MustCompile(`(?m)(^|\s)(#|--|//)\s.*$`)
)

func withoutComments(text string) string {
	if !strings.Contains(text, "\n") {
		return text
	}
	return strings.Join(strings.Fields(comment.ReplaceAllString(text, "")), " ")
}

// isTranslated reports whether a value of one line has letters that English does not.
func isTranslated(text string) bool {
	return !strings.Contains(strings.TrimSpace(text), "\n") && strings.ContainsFunc(text, func(r rune) bool { return r > unicode.MaxASCII && unicode.IsLetter(r) })
}

// differences reports the first, and counts the rest.
func (c *comparison) differences(translated, source Object) {
	all := changes(translated, source)
	if len(all) == 0 {
		return
	}
	first, more := all[0], andMore(len(all)-1, "fields differ")
	at, there, detail := translated.locate(first.Path), c.where(source.locate(first.Path)), translated.String()+" "+first.Path.String()
	switch {
	case first.After == nil:
		c.report(at, detail, "%s lacks %s, which %s has%s", translated, first.Path, there, more)
	case first.Before == nil:
		c.report(at, detail, "%s has %s, which %s lacks%s", translated, first.Path, there, more)
	default:
		c.report(at, detail, "%s has %s in %s, and %s has %s%s", translated, brief(first.After), first.Path, there, brief(first.Before), more)
	}
}

func brief(value jsontree.Value) string {
	const enough = 40
	text := []rune(jsontree.Text(value))
	if len(text) > enough {
		text = append(text[:enough], '…')
	}
	return fmt.Sprintf("%q", string(text))
}

func andMore(count int, what string) string {
	if count == 0 {
		return ""
	}
	return fmt.Sprintf(" (more %s: %d)", what, count)
}
