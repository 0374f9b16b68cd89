package reference

import (
	"slices"
	"strings"

	"github.com/docproof/docproof/gen/internal/check/reference/prose"
	"github.com/docproof/docproof/gen/internal/diag"
	"github.com/docproof/docproof/gen/internal/engine/catalog"
)

// fact is what is known of one field's or flag's default.
type fact struct {
	rule diag.Rule
	// name says whose it is, for a message.
	name string
	form form
	// choices are the values that it can take, if those are known.
	choices []string
	// values starts with the default. Any others hold in some cases. It is empty if none is known.
	values []string
	// isSet says that code sets the default. Otherwise it is the word of doc, the description.
	isSet bool
	doc   string
	// parent is the field that holds it, and withoutParent what holds if that is left out.
	parent, withoutParent string
}

func factOfField(place *catalog.Place) fact {
	set := place.Default()
	f := fact{rule: diag.StaleDefault, name: place.Name + " in " + place.Kind.Name, form: formOfField(place.Field), choices: place.Values, doc: place.DefaultDoc}
	if set.Copied {
		return f
	}
	f.values = slices.Clone(set.Values)
	if len(f.values) == 0 && place.Type == catalog.Boolean && !place.Nullable {
		f.values = []string{"false"}
	}
	f.isSet = len(f.values) > 0
	if len(set.Values) > 0 && place.Parent != nil && !place.Parent.List && place.Parent.Parent != nil {
		f.parent = place.Parent.Name
		f.withoutParent = set.WithoutParent
	}
	// A description may give several, as in "A (default for these) or B (default for those)".
	if len(f.values) > 0 && strings.Count(f.doc, "(default") > 1 {
		f.values = appendNew(f.values, slices.DeleteFunc(slices.Clone(f.choices), func(choice string) bool { return !hasWord(f.doc, choice+" (default") })...)
	}
	// A CRD's default has no conditions, whatever its description says.
	if !f.isSet || place.Kind.Origin != catalog.Project {
		f.values = appendNew(f.values, f.described()...)
	}
	return f
}

func factOfFlag(flag ownedFlag) fact {
	f := fact{rule: diag.StaleFlag, name: "--" + flag.Name + " in " + flag.program.Name, form: formOfFlag(flag.Flag), doc: flag.DefaultDoc}
	// A program may work out for itself what a flag that is left at zero stands for.
	f.isSet = !flag.Varies && !slices.Contains([]string{"", "0", "-1", "0s", "[]"}, flag.Default)
	if f.isSet {
		f.values = []string{flag.Default}
	}
	f.values = appendNew(f.values, f.described()...)
	if len(f.values) > 0 && flag.Default != "" {
		f.values = appendNew(f.values, flag.Default)
	}
	return f
}

// described returns the defaults that the description states.
func (f fact) described() (values []string) {
	for _, sentence := range prose.Text(f.doc).Sentences {
		for _, stated := range sentence.Defaults() {
			if f.couldBe(stated.Value) {
				values = append(values, f.normal(stated.Value))
			}
		}
	}
	return values
}
