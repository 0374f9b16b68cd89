package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"strconv"
	"strings"

	"github.com/spf13/cobra"
	"go.yaml.in/yaml/v3"

	"github.com/docproof/docproof/gen/internal/config"
	"github.com/docproof/docproof/gen/internal/jsontree"
)

// addArgumentFlags adds a flag for each directive argument, and returns the arguments that they fill in.
func addArgumentFlags(cmd *cobra.Command) config.Arguments {
	arguments := config.Arguments{}
	add := func(name, usage string, parse func(string) (jsontree.Value, error)) {
		cmd.Flags().Func(name, usage, func(text string) error {
			if text = strings.TrimSpace(text); text == "" {
				return errors.New("it is empty")
			}
			value, err := parse(text)
			if err != nil {
				return err
			}
			arguments[name], err = json.Marshal(combine(arguments[name], value))
			if err != nil {
				return errors.New("every key must be a string: put it in quotes")
			}
			return nil
		})
	}
	add("replicas", "schedule each of these `COUNTS` afresh: 5, 1,2,9 or 1..6", yamlOr(counts))
	add("clusters", "the `FLEET`: east,west or '{east: {cpu: 4}, west: {region: eu}}'", yamlOr(names))
	add("nodes", "place pods on these `NODES`, given as for --clusters", yamlOr(names))
	add("object", "the workload, as `KIND/NAME`, where there are several", word)
	add("steps", "`STEPS` to take after the start: '[{scale: 9}, {wait: 5m}]'", steps)
	add("gates", "Karmada feature `GATES`: Failover=true,WorkloadAffinity=true", yamlOr(gates))
	add("flags", "a flag of a Karmada component, as `NAME=VALUE`; may be repeated", yamlOr(componentFlag))
	add("profile", "gates and flags by `NAME`: release or local-up", word)
	return arguments
}

// combine lets a repeated flag add to a list or a mapping.
func combine(earlier json.RawMessage, value jsontree.Value) jsontree.Value {
	before, _ := jsontree.Decode(earlier)
	switch value := value.(type) {
	case jsontree.List:
		if before, ok := before.(jsontree.List); ok {
			return append(before, value...)
		}
	case jsontree.Map:
		if before, ok := before.(jsontree.Map); ok {
			maps.Copy(before, value)
			return before
		}
	}
	return value
}

// yamlOr reads a list or a mapping as a directive would have it, and anything else in the short form.
func yamlOr(short func(string) (jsontree.Value, error)) func(string) (jsontree.Value, error) {
	return func(text string) (jsontree.Value, error) {
		if strings.ContainsAny(text, "{[") || strings.Contains(text, ": ") {
			return fromYAML(text)
		}
		return short(text)
	}
}

func fromYAML(text string) (value jsontree.Value, err error) {
	err = yaml.Unmarshal([]byte(text), &value)
	return value, err
}

func word(text string) (jsontree.Value, error) { return text, nil }

func counts(text string) (jsontree.Value, error) {
	if strings.Contains(text, "..") {
		return text, nil
	}
	return fromYAML("[" + text + "]")
}

func names(text string) (jsontree.Value, error) {
	var list jsontree.List
	for name := range strings.SplitSeq(text, ",") {
		list = append(list, strings.TrimSpace(name))
	}
	return list, nil
}

func steps(text string) (jsontree.Value, error) {
	value, err := fromYAML(text)
	if one, ok := value.(jsontree.Map); ok {
		return jsontree.List{one}, err
	}
	return value, err
}

func gates(text string) (jsontree.Value, error) {
	set := jsontree.Map{}
	for pair := range strings.SplitSeq(text, ",") {
		name, state, _ := strings.Cut(strings.TrimSpace(pair), "=")
		on, err := strconv.ParseBool(state)
		if err != nil {
			return nil, fmt.Errorf("write %s=true or %[1]s=false", name)
		}
		set[name] = on
	}
	return set, nil
}

// componentFlag takes one flag at a time, since a value may hold commas.
func componentFlag(text string) (jsontree.Value, error) {
	name, value, found := strings.Cut(strings.TrimLeft(text, "-"), "=")
	if !found {
		return nil, fmt.Errorf("write %s=VALUE", name)
	}
	return jsontree.Map{name: value}, nil
}
