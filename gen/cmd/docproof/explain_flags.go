package main

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"
	"go.yaml.in/yaml/v3"

	"github.com/docproof/docproof/gen/internal/parse/manifest"
)

// flagReader turns a flag's text into the YAML that a directive would hold.
type flagReader func(text string) (*yaml.Node, error)

// addArgumentFlags adds a flag for each directive argument, and returns the mapping that they fill in.
// A repeated flag adds to its list or mapping.
func addArgumentFlags(cmd *cobra.Command) *yaml.Node {
	arguments := &yaml.Node{Kind: yaml.MappingNode}
	add := func(name, usage string, read flagReader) {
		var earlier *yaml.Node
		cmd.Flags().Func(name, usage, func(text string) error {
			value, err := read(strings.TrimSpace(text))
			switch {
			case err != nil:
			case earlier == nil:
				earlier, arguments.Content = value, append(arguments.Content, scalar(name), value)
			case earlier.Kind != value.Kind:
				err = errors.New("it is written in another form than the time before")
			default:
				earlier.Value, earlier.Content = value.Value, append(earlier.Content, value.Content...)
			}
			return err
		})
	}
	add("replicas", "schedule each of these `COUNTS` afresh: 5, 1,2,9 or 1..6", yamlOr(list))
	add("clusters", "the `FLEET`: east,west or '{east: {cpu: 4}, west: {region: eu}}'", yamlOr(list))
	add("nodes", "place pods on these `NODES`, given as for --clusters", yamlOr(list))
	add("object", "the workload, as `KIND/NAME`, where there are several", word)
	add("steps", "`STEPS` to take after the start: '[{scale: 9}, {wait: 5m}]'", steps)
	add("gates", "Karmada feature `GATES`: Failover=true,WorkloadAffinity=true", yamlOr(gates))
	add("flags", "a flag of a Karmada component, as `NAME=VALUE`; may be repeated", yamlOr(componentFlag))
	add("profile", "gates and flags by `NAME`: release or local-up", word)
	add("release", "the `RELEASE` of Karmada, which picks a control plane under --live", word)
	return arguments
}

// yamlOr reads a list or a mapping as YAML, and anything else in the short form.
func yamlOr(short flagReader) flagReader {
	return func(text string) (*yaml.Node, error) {
		if strings.ContainsAny(text, "{[") || strings.Contains(text, ": ") {
			return fromYAML(text)
		}
		return short(text)
	}
}

func fromYAML(text string) (*yaml.Node, error) {
	node, err := manifest.ParseNode(text)
	if node == nil {
		return nil, cmp.Or(err, errors.New("it is empty"))
	}
	return node, nil
}

func scalar(text string) *yaml.Node {
	return &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!str", Value: strings.TrimSpace(text)}
}

func word(text string) (*yaml.Node, error) { return scalar(text), nil }

func list(text string) (*yaml.Node, error) {
	items := &yaml.Node{Kind: yaml.SequenceNode}
	for item := range strings.SplitSeq(text, ",") {
		if strings.TrimSpace(item) == "" {
			return nil, errors.New("an item is empty")
		}
		items.Content = append(items.Content, scalar(item))
	}
	return items, nil
}

func steps(text string) (*yaml.Node, error) {
	value, err := fromYAML(text)
	if err != nil || value.Kind == yaml.SequenceNode {
		return value, err
	}
	return &yaml.Node{Kind: yaml.SequenceNode, Content: []*yaml.Node{value}}, nil
}

func gates(text string) (*yaml.Node, error) { return pairs("true", strings.Split(text, ",")...) }

// componentFlag takes one flag at a time, since a value may hold commas.
func componentFlag(text string) (*yaml.Node, error) {
	return pairs("VALUE", strings.TrimLeft(text, "-"))
}

func pairs(sample string, texts ...string) (*yaml.Node, error) {
	mapping := &yaml.Node{Kind: yaml.MappingNode}
	for _, text := range texts {
		name, value, found := strings.Cut(text, "=")
		if !found {
			return nil, fmt.Errorf("give it a value, as in %s=%s", name, sample)
		}
		mapping.Content = append(mapping.Content, scalar(name), scalar(value))
	}
	return mapping, nil
}
