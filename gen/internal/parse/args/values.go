package args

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
	"github.com/docproof/docproof/gen/internal/util/jsontree"
)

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
			return nil, diag.Limitf("more than %d rows", engine.MaxRows)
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

// ParseCount reads a number of replicas. The error is a *diag.InputError.
func ParseCount(text string) (int32, error) {
	count, err := strconv.ParseUint(text, 10, 31)
	switch {
	case errors.Is(err, strconv.ErrRange) || count > engine.MaxReplicas:
		return 0, diag.Limitf("%s is more than %d replicas", text, engine.MaxReplicas)
	case err != nil:
		return 0, diag.Invalidf("%q is not a number of replicas", text)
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
