package timeline

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/docproof/docproof/gen/internal/diag"
	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/parse/manifest"
	"github.com/docproof/docproof/gen/internal/util/spelling"
)

// Misnamed is a command that seems to miss an object which the page has made. Only a run can confirm that it fails.
type Misnamed struct {
	Step int
	// Name is what the command asks for, and Span is where.
	Name string
	Span diag.Span
	Help string
	// Namespace is set if the slip is in that, so that it does not exist.
	Namespace string
	// Certain is unset where a page may well mean the command to find nothing.
	Certain bool
}

// findMisnamed looks at a command whose page shows no failure.
func (r *reader) findMisnamed(c *command) (Misnamed, bool) {
	asked := c.Invocation.Command
	mayHaveMore := slices.ContainsFunc(r.Reasons, func(scope ScopedReason) bool {
		return len(scope.Names) == 0 && (scope.Values == AllValues || scope.Values == PodContents)
	})
	if mayHaveMore || c.in.held.Skipped || len(r.makers) == 0 || asked.Verb == engine.VerbCreate || asked.Verb == engine.VerbRun ||
		c.output != nil && c.blank == nil && (asked.Reads() || isError(c.output.Text())) {
		return Misnamed{}, false
	}
	for _, named := range asked.Resources() {
		kind := kindOf(named.Type)
		written := strings.ToLower(named.Type)
		isHeld := r.holdsName(named.Name)
		for _, object := range r.ObjectsAfter(len(r.Steps)) {
			// The name of one of the page's manifests is no slip for another.
			isOther := isHeld && object.Name != named.Name
			if isOther || object.deleted || kind != object.Kind && !strings.HasPrefix(written, strings.ToLower(object.Kind)) {
				continue
			}
			found, isMissed := r.misses(c, named.Name, object)
			if isMissed {
				return found, true
			}
		}
	}
	return Misnamed{}, false
}

func (r *reader) misses(c *command, name string, object Object) (Misnamed, bool) {
	asked := c.Invocation.Command
	made := fmt.Sprintf("line %d makes %s", r.Steps[object.Created].Line, object.Ref)
	own, wanted := cmp.Or(object.Namespace, engine.DefaultNamespace), cmp.Or(asked.Namespace, engine.DefaultNamespace)
	switch {
	case name == object.Name && own != wanted:
		found := Misnamed{Name: name, Span: c.spanOf(name), Help: made + " in the namespace " + own}
		if isNearMiss(wanted, own) && !r.isKnownName(c, wanted) {
			found.Namespace = wanted
		}
		found.Certain = found.Namespace != "" || !asked.Reads() && asked.Verb != engine.VerbDelete && asked.Namespace != ""
		return found, true
	case isNearMiss(name, object.Name) && !r.isKnownName(c, name):
		return Misnamed{Name: name, Span: c.spanOf(name), Help: made + "; did you mean that?", Certain: true}, true
	}
	return Misnamed{}, false
}

// siblingPart is what tells apart names like web1 and web2, or web-a and web-b.
var siblingPart = regexp.MustCompile(`-?\d+|-[a-z]\b`)

func isNearMiss(written, name string) bool {
	const shortest = 3
	if len(name) < shortest || siblingPart.ReplaceAllString(written, "") == siblingPart.ReplaceAllString(name, "") {
		return false
	}
	return spelling.IsSlip(written, name)
}

// isKnownName reports whether the page makes something of that name anywhere, or another command's output shows it.
func (r *reader) isKnownName(c *command, name string) bool {
	for other := range r.commands() {
		isMade := slices.ContainsFunc(other.Invocation.Command.Makes(), func(object engine.Object) bool { return object.Name == name })
		isShown := other != c && other.output != nil && slices.Contains(strings.Fields(other.output.Text()), name)
		if isMade || isShown {
			return true
		}
	}
	return r.holdsName(name)
}

// holdsName reports whether a manifest of the page has a name.
func (r *reader) holdsName(name string) bool {
	return slices.ContainsFunc(r.items, func(it *item) bool {
		return slices.ContainsFunc(it.held.Documents, func(document *manifest.Document) bool { return document.Name == name })
	})
}

// spanOf returns where the word that ends in a name is written.
func (c *command) spanOf(name string) diag.Span {
	for _, word := range c.Calls[c.call].Words {
		if word.Text == name || strings.HasSuffix(word.Text, "/"+name) {
			return c.in.Text.Span(word.Span)
		}
	}
	return c.span()
}
