// Package args reads the arguments of directives. Each argument and each step is declared here once.
package args

import (
	"errors"
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/docproof/docproof/gen/internal/diag"
	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/parse/manifest"
	"github.com/docproof/docproof/gen/internal/util/jsontree"
	"github.com/docproof/docproof/gen/internal/util/spelling"
)

// Values are a directive's arguments, laid over their defaults.
type Values struct {
	Replicas        []int32
	Clusters, Nodes []Place
	Object          Name
	Use             []string
	Steps           []Step
	Settings        engine.Settings
	Columns         []string
	Field           jsontree.Path
	Cluster         string
	Because, Reason string
	Rule            string
	// Release is the release of Karmada that the example describes. Empty means the engine's.
	Release engine.Release
	// Written holds the value of each argument as its author gave it, for the keys of records.
	Written map[string]string `json:"-"`
	// Given names the arguments of the last layer.
	Given []string
}

// Own reports whether the directive itself gave one of some arguments, and not a default.
func (v Values) Own(args ...*Arg) bool {
	return slices.ContainsFunc(args, func(arg *Arg) bool { return slices.Contains(v.Given, arg.Name) })
}

// Arg is one argument.
type Arg struct {
	Name string
	read func(*Values, *yaml.Node) error
}

// The arguments.
var (
	Use      = declare("use", readTexts, func(v *Values) *[]string { return &v.Use })
	Object   = declare("object", readName, func(v *Values) *Name { return &v.Object })
	Clusters = declare("clusters", placesWith(clusterTraits), func(v *Values) *[]Place { return &v.Clusters })
	Nodes    = declare("nodes", placesWith(nodeTraits), func(v *Values) *[]Place { return &v.Nodes })
	Gates    = declare("gates", readGates, func(v *Values) *map[string]bool { return &v.Settings.Gates })
	Flags    = declare("flags", readFlags, func(v *Values) *map[string]string { return &v.Settings.Flags })
	Profile  = declare("profile", readProfile, func(v *Values) *engine.Profile { return &v.Settings.Profile })
	Release  = declare("release", readRelease, func(v *Values) *engine.Release { return &v.Release })
	Replicas = declare("replicas", readReplicas, func(v *Values) *[]int32 { return &v.Replicas })
	Steps    = declare("steps", readSteps, func(v *Values) *[]Step { return &v.Steps })
	Columns  = declare("columns", readTexts, func(v *Values) *[]string { return &v.Columns })
	Cluster  = declare("cluster", readText, func(v *Values) *string { return &v.Cluster })
	Field    = declare("field", readPath, func(v *Values) *jsontree.Path { return &v.Field })
	Because  = declare("because", readText, func(v *Values) *string { return &v.Because })
	Reason   = declare("reason", readText, func(v *Values) *string { return &v.Reason })
	Rule     = declare("rule", readText, func(v *Values) *string { return &v.Rule })

	// Defaults lists the arguments that can have a default, and All lists every one.
	Defaults = InputsAnd(Replicas, Steps, Columns, Cluster, Field)
	All      = slices.Concat(Defaults, []*Arg{Because, Reason, Rule})
)

func declare[T any](name string, read func(*yaml.Node) (T, error), field func(*Values) *T) *Arg {
	return &Arg{Name: name, read: func(v *Values, node *yaml.Node) (err error) {
		*field(v), err = read(node)
		return err
	}}
}

// InputsAnd adds to the arguments that describe an example. Every claim takes those, so that one line can be
// copied between claims.
func InputsAnd(more ...*Arg) []*Arg {
	return append([]*Arg{Use, Object, Clusters, Nodes, Gates, Flags, Profile, Release}, more...)
}

// Names returns the names of some arguments.
func Names(args []*Arg) (names []string) {
	for _, arg := range args {
		names = append(names, arg.Name)
	}
	return names
}

// A colon with no space after it is the commonest slip in a flow mapping.
var missingSpace = regexp.MustCompile(`^[\w-]+:\S`)

// With reads a YAML mapping of the allowed arguments. Each one that it gives replaces its default whole.
// The error is a *diag.InputError.
func (v Values) With(text string, allowed []*Arg) (Values, error) {
	text = strings.TrimLeft(strings.ReplaceAll(text, "\u00a0", " "), " \t")
	root, err := manifest.ParseNode(text)
	if errors.Is(err, manifest.ErrTooDeep) || errors.Is(err, manifest.ErrTooLarge) {
		return v, diag.Limitf("%v", err)
	}
	if err != nil {
		advice, found := manifest.NameLookalike(text)
		if !found {
			advice = "put quotes around a value that holds any of [ ] { } , : #"
		}
		return v, diag.Invalidf("the arguments are not YAML: %v", err).WithHelp(advice)
	}
	return v.WithNode(root, allowed)
}

// WithNode is With for YAML that is already parsed.
func (v Values) WithNode(root *yaml.Node, allowed []*Arg) (Values, error) {
	v.Given = nil
	if root == nil {
		return v, nil
	}
	err := eachEntry(root, func(name string, value *yaml.Node) error {
		at := slices.Index(Names(All), name)
		switch {
		case missingSpace.MatchString(name):
			return diag.Invalidf("unknown argument %q", name).WithHelp("put a space after the colon")
		case at < 0:
			return diag.Invalidf("unknown argument %q", name).WithHelp(spelling.Hint(name, Names(allowed)))
		case !slices.Contains(allowed, All[at]):
			return diag.Invalidf("the argument %q has no meaning here", name).WithHelp(spelling.Hint("", Names(allowed)))
		case isNull(value):
			return diag.Invalidf("the argument %q has no value", name)
		}
		v.Given = append(v.Given, name)
		if err := All[at].read(&v, value); err != nil {
			return diag.Within(name, err)
		}
		// Only now is it known that no anchor contains itself.
		v = v.withWritten(name, value)
		return nil
	})
	if err != nil && !diag.IsInputError(err) {
		err = diag.Within("the arguments", err)
	}
	return v, err
}
