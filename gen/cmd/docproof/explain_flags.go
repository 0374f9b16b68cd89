package main

import (
	"github.com/spf13/cobra"
	"go.yaml.in/yaml/v3"

	"github.com/docproof/docproof/gen/internal/parse/args"
)

// addArgumentFlags adds a flag for each directive argument, and returns the mapping that they fill in.
func addArgumentFlags(cmd *cobra.Command) *yaml.Node {
	arguments := &yaml.Node{Kind: yaml.MappingNode}
	add := func(arg *args.Arg, usage string) {
		cmd.Flags().Func(arg.Name, usage, func(text string) error { return arg.AddShort(arguments, text) })
	}
	add(args.Replicas, "schedule each of these `COUNTS` afresh: 5, 1,2,9 or 1..6")
	add(args.Clusters, "the `FLEET`: east,west or '{east: {cpu: 4}, west: {region: eu}}'")
	add(args.Nodes, "place pods on these `NODES`, given as for --clusters")
	add(args.Object, "the workload, as `KIND/NAME`, where there are several")
	add(args.Steps, "`STEPS` to take after the start: '[{scale: 9}, {wait: 5m}]'")
	add(args.Gates, "Karmada feature `GATES`: Failover=true,WorkloadAffinity=true")
	add(args.Flags, "a flag of a Karmada component, as `NAME=VALUE`; may be repeated")
	add(args.Profile, "gates and flags by `NAME`: release or local-up")
	add(args.Release, "the `RELEASE` of Karmada, which picks a control plane under --live")
	return arguments
}
