package main

import (
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"
	"go.yaml.in/yaml/v3"

	"github.com/docproof/docproof/gen/internal/config"
	"github.com/docproof/docproof/gen/internal/util/jsontree"
)

// flagReader turns a flag's text into the YAML that a directive would hold.
type flagReader func(text string) (*yaml.Node, error)

// addArgumentFlags adds a flag for each directive argument, and returns the arguments that they fill in.
// A repeated flag adds to its list or mapping.
func addArgumentFlags(cmd *cobra.Command) config.Arguments {
	arguments := config.Arguments{}
	add := func(name, usage string, read flagReader) {
		var earlier *yaml.Node
		cmd.Flags().Func(name, usage, func(text string) error {
			value, err := read(strings.TrimSpace(text))
			if err != nil {
				return err
			}
			if earlier != nil && earlier.Kind != value.Kind {
				return errors.New("it is written in another form than the time before")
			} else if earlier != nil {
				value.Content = append(earlier.Content, value.Content...)
			}
			earlier = value
			arguments[name], err = appendJSON(nil, value)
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
	var document yaml.Node
	if err := yaml.Unmarshal([]byte(text), &document); err != nil {
		return nil, err
	}
	if len(document.Content) == 0 {
		return nil, errors.New("it is empty")
	}
	return document.Content[0], nil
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

// appendJSON keeps the order of keys, which is the fleet's order, and keeps a name such as 010 as written.
func appendJSON(out []byte, node *yaml.Node) (_ []byte, err error) {
	brackets, separators := "[]", ",,"
	switch {
	case node.Kind == yaml.AliasNode:
		return nil, errors.New("a flag cannot hold a YAML alias")
	case node.Tag == "!!null":
		return append(out, "null"...), nil
	case node.Kind == yaml.ScalarNode:
		return append(out, jsontree.Encode(node.Value)...), nil
	case node.Kind == yaml.MappingNode:
		brackets, separators = "{}", ",:"
	}
	out = append(out, brackets[0])
	for i, child := range node.Content {
		if node.Kind == yaml.MappingNode && i%2 == 0 && child.Tag != "!!str" {
			child = scalar(child.Value)
		}
		if i > 0 {
			out = append(out, separators[i%2])
		}
		if out, err = appendJSON(out, child); err != nil {
			return nil, err
		}
	}
	return append(out, brackets[1]), nil
}
