package reference

import (
	"slices"

	"github.com/docproof/docproof/gen/internal/check"

	"github.com/docproof/docproof/gen/internal/engine/catalog"
)

// fieldTip returns nil if the places differ, since it could then describe the wrong one.
func fieldTip(places []*catalog.Place) *check.Tip {
	first := places[0]
	if slices.ContainsFunc(places, func(place *catalog.Place) bool { return place.Doc != first.Doc && place.Kind.Name == first.Kind.Name }) {
		return nil
	}
	tip := &check.Tip{Name: first.Kind.Name + "." + first.Path(), Type: first.TypeName(), Description: first.Doc}
	if first.Closed {
		tip.Type += ": " + series(slices.DeleteFunc(slices.Clone(first.Values), func(value string) bool { return value == "" || first.DeprecatedValues[value] != "" }), "or")
	}
	set := first.Default()
	if len(set.Values) > 0 && !set.Copied {
		tip.Default = series(set.Values, "or")
	}
	if set.WithoutParent != "" && !slices.Contains(set.Values, set.WithoutParent) {
		tip.Default += " (" + set.WithoutParent + " with no " + first.Parent.Name + ")"
	}
	return tip
}

func flagTip(flags []ownedFlag) *check.Tip {
	first := flags[0]
	tip := &check.Tip{Name: "--" + first.Name, Type: first.Type, Description: first.Doc}
	if len(flags) == 1 {
		tip.Name = first.program.Name + " " + tip.Name
	}
	if first.Default != "[]" && !slices.ContainsFunc(flags, func(flag ownedFlag) bool { return flag.Default != first.Default }) {
		tip.Default = first.Default
	}
	return tip
}

func gateTip(gate *catalog.Gate) *check.Tip {
	return &check.Tip{Name: gate.Name, Type: gate.Stage + " feature gate", Default: onOrOff(gate.On), Description: gate.About}
}
