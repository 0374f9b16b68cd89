package example

import (
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/docproof/docproof/gen/internal/diag"
	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/parse/manifest"
	"github.com/docproof/docproof/gen/internal/util/jsontree"
	"github.com/docproof/docproof/gen/internal/util/spelling"
)

// Arguments are a directive's arguments, laid over their defaults.
type Arguments struct {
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
	Rule            diag.Rule

	// own lists the arguments that the last layer gave.
	own []string
}

// Own reports whether the directive itself gave an argument, and not a default.
func (a Arguments) Own(name string) bool { return slices.Contains(a.own, name) }

var readers = map[string]func(*Arguments, *yaml.Node) error{
	"replicas": func(a *Arguments, n *yaml.Node) (err error) { a.Replicas, err = readReplicas(n); return },
	"clusters": func(a *Arguments, n *yaml.Node) (err error) { a.Clusters, err = readPlaces(n, clusterTraits); return },
	"nodes":    func(a *Arguments, n *yaml.Node) (err error) { a.Nodes, err = readPlaces(n, nodeTraits); return },
	"object":   func(a *Arguments, n *yaml.Node) (err error) { a.Object, err = readName(n); return },
	"use":      func(a *Arguments, n *yaml.Node) (err error) { a.Use, err = readTexts(n); return },
	"steps":    func(a *Arguments, n *yaml.Node) (err error) { a.Steps, err = readSteps(n); return },
	"gates":    func(a *Arguments, n *yaml.Node) (err error) { a.Settings.Gates, err = readGates(n); return },
	"flags":    func(a *Arguments, n *yaml.Node) (err error) { a.Settings.Flags, err = readFlags(n); return },
	"profile":  func(a *Arguments, n *yaml.Node) (err error) { a.Settings.Profile, err = readProfile(n); return },
	"columns":  func(a *Arguments, n *yaml.Node) (err error) { a.Columns, err = readTexts(n); return },
	"field":    func(a *Arguments, n *yaml.Node) (err error) { a.Field, err = readPath(n); return },
	"cluster":  func(a *Arguments, n *yaml.Node) (err error) { a.Cluster, err = readText(n); return },
	"because":  func(a *Arguments, n *yaml.Node) (err error) { a.Because, err = readText(n); return },
	"reason":   func(a *Arguments, n *yaml.Node) (err error) { a.Reason, err = readText(n); return },
	"rule":     func(a *Arguments, n *yaml.Node) (err error) { a.Rule, err = readRule(n); return },
}

// ArgumentNames lists every argument.
var ArgumentNames = slices.Sorted(maps.Keys(readers))

// A colon with no space after it is the commonest slip in a flow mapping.
var missingSpace = regexp.MustCompile(`^[\w-]+:\S`)

// With reads a YAML mapping of the allowed arguments. Each one that it gives replaces its default whole.
// The error is an *Obstacle.
func (a Arguments) With(text string, allowed []string) (Arguments, error) {
	text = strings.TrimLeft(strings.ReplaceAll(text, "\u00a0", " "), " \t")
	root, err := manifest.ParseNode(text)
	if errors.Is(err, manifest.ErrTooDeep) || errors.Is(err, manifest.ErrTooLarge) {
		return a, overLimit("%v", err)
	}
	if err != nil {
		advice, found := manifest.NameLookalike(text)
		if !found {
			advice = "put quotes around a value that holds any of [ ] { } , : #"
		}
		return a, Lacks("the arguments are not YAML: %v", err).WithHelp(advice)
	}
	return a.WithNode(root, allowed)
}

// WithNode is With for YAML that is already parsed.
func (a Arguments) WithNode(root *yaml.Node, allowed []string) (Arguments, error) {
	a.own = nil
	if root == nil {
		return a, nil
	}
	err := eachEntry(root, func(name string, value *yaml.Node) error {
		switch {
		case missingSpace.MatchString(name):
			return Lacks("unknown argument %q", name).WithHelp("put a space after the colon")
		case readers[name] == nil:
			return Lacks("unknown argument %q", name).WithHelp(spelling.Hint(name, allowed))
		case !slices.Contains(allowed, name):
			return Lacks("the argument %q has no meaning here", name).WithHelp(spelling.Hint("", allowed))
		case isNull(value):
			return Lacks("the argument %q has no value", name)
		}
		a.own = append(a.own, name)
		return within(name, readers[name](&a, value))
	})
	var obstacle *Obstacle
	if err != nil && !errors.As(err, &obstacle) {
		err = within("the arguments", err)
	}
	return a, err
}

// within says where in the arguments an error is.
func within(where string, err error) error {
	if err == nil {
		return nil
	}
	obstacle := Lacks("%v", err)
	errors.As(err, &obstacle)
	obstacle.Message = where + ": " + obstacle.Message
	return obstacle
}

var replicaRange = regexp.MustCompile(`^(\d+)\s*\.\.\s*(\d+)$`)

func readReplicas(node *yaml.Node) ([]int32, error) {
	texts, err := readTexts(node)
	var counts []int32
	for _, text := range texts {
		ends := []string{text, text}
		if match := replicaRange.FindStringSubmatch(text); match != nil {
			ends = match[1:]
		}
		low, lowErr := ParseCount(ends[0])
		high, highErr := ParseCount(ends[1])
		switch {
		case lowErr != nil:
			return nil, lowErr
		case highErr != nil:
			return nil, highErr
		case low > high:
			return nil, fmt.Errorf("the range %s runs backwards", text)
		case len(counts)+int(high-low) >= engine.MaxRows:
			return nil, overLimit("more than %d rows", engine.MaxRows)
		}
		for count := low; count <= high; count++ {
			if slices.Contains(counts, count) {
				return nil, fmt.Errorf("%d is listed twice", count)
			}
			counts = append(counts, count)
		}
	}
	if err == nil && len(counts) == 0 {
		err = errors.New("the list is empty")
	}
	return counts, err
}

// ParseCount reads a number of replicas. The error is an *Obstacle.
func ParseCount(text string) (int32, error) {
	count, err := strconv.ParseUint(text, 10, 31)
	switch {
	case errors.Is(err, strconv.ErrRange) || count > engine.MaxReplicas:
		return 0, overLimit("%s is more than %d replicas", text, engine.MaxReplicas)
	case err != nil:
		return 0, Lacks("%q is not a number of replicas", text)
	}
	return int32(count), nil
}

// Name names an object as authors do: Kind/name, or Kind/namespace/name where that is not enough.
type Name struct{ Kind, Namespace, Name string }

func (n Name) String() string {
	return strings.Join(slices.DeleteFunc([]string{n.Kind, n.Namespace, n.Name}, func(part string) bool { return part == "" }), "/")
}

// Names reports whether the name fits an object. As with kubectl, the kind's case does not matter.
func (n Name) Names(ref engine.Ref) bool {
	return n.Kind != "" && strings.EqualFold(n.Kind, ref.Kind) && n.Name == ref.Name &&
		(n.Namespace == "" || n.Namespace == ref.Namespace || n.Namespace == engine.DefaultNamespace && ref.Namespace == "")
}

func readName(node *yaml.Node) (Name, error) {
	text, err := readText(node)
	parts := strings.Split(text, "/")
	switch {
	case err != nil:
		return Name{}, err
	case len(parts) < 2 || len(parts) > 3 || slices.Contains(parts, ""):
		return Name{}, fmt.Errorf("%q is not Kind/name", text)
	case len(parts) == 3:
		return Name{Kind: parts[0], Namespace: parts[1], Name: parts[2]}, nil
	}
	return Name{Kind: parts[0], Name: parts[1]}, nil
}

func readPath(node *yaml.Node) (jsontree.Path, error) {
	text, err := readText(node)
	if err != nil {
		return nil, err
	}
	path, err := jsontree.ParsePath(text)
	if err != nil {
		return nil, fmt.Errorf("%q is not a path: %w", text, err)
	}
	return path, nil
}

func readRule(node *yaml.Node) (diag.Rule, error) {
	var warnings []string
	for _, info := range diag.Rules {
		if info.Severity == diag.Warning && info.Rule != diag.BrokenLink {
			warnings = append(warnings, string(info.Rule))
		}
	}
	text, err := readChoice(node, warnings...)
	return diag.Rule(text), err
}

func readProfile(node *yaml.Node) (engine.Profile, error) {
	text, err := readChoice(node, string(engine.ProfileRelease), string(engine.ProfileLocalUp))
	if engine.Profile(text) == engine.ProfileRelease {
		return "", err
	}
	return engine.Profile(text), err
}

func readGates(node *yaml.Node) (map[string]bool, error) {
	switches, err := readSwitches(node)
	gates := map[string]bool{}
	for _, name := range slices.Sorted(maps.Keys(switches)) {
		var on bool
		if yaml.Unmarshal([]byte(switches[name]), &on) != nil || switches[name] == "" {
			return nil, fmt.Errorf("%s: %q is not true or false", name, switches[name])
		}
		gates[name] = on
	}
	return gates, err
}

func readFlags(node *yaml.Node) (map[string]string, error) {
	switches, err := readSwitches(node)
	flags := map[string]string{}
	for name, value := range switches {
		flags[strings.TrimLeft(name, "-")] = value
	}
	return flags, err
}

// readSwitches reads a mapping, or a list of NAME or NAME=VALUE as on a command line.
func readSwitches(node *yaml.Node) (map[string]string, error) {
	if resolve(node).Kind == yaml.MappingNode {
		return readTextMap(node)
	}
	texts, err := readTexts(node)
	switches := map[string]string{}
	for _, text := range texts {
		name, value, hasValue := strings.Cut(text, "=")
		if !hasValue {
			value = "true"
		}
		switches[name] = value
	}
	return switches, err
}
