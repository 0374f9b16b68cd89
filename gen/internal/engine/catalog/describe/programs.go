package describe

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
	serverfeatures "k8s.io/apiserver/pkg/util/feature"
	cliflag "k8s.io/component-base/cli/flag"
	"k8s.io/component-base/featuregate"
	"k8s.io/component-base/logs"

	"github.com/docproof/docproof/gen/internal/engine/catalog"
)

// Servers writes the table of some servers, whose gates are declared in the given packages. Building a command
// registers flags and gates for the whole process, so each is built in a child of its own.
func Servers(path string, servers []func() *cobra.Command, gatePackages ...string) error {
	const variable = "DERIVE_SERVER"
	var index int
	_, err := fmt.Sscan(os.Getenv(variable), &index)
	if err == nil {
		return json.NewEncoder(os.Stdout).Encode(server(servers[index]()))
	}
	self, err := os.Executable()
	if err != nil {
		return err
	}
	var all []catalog.Entry
	for i := range servers {
		child := exec.Command(self)
		child.Env = []string{fmt.Sprintf("%s=%d", variable, i)}
		child.Stderr = os.Stderr
		printed, err := child.Output()
		if err != nil {
			return err
		}
		var entries []catalog.Entry
		err = json.Unmarshal(printed, &entries)
		if err != nil {
			return err
		}
		all = append(all, entries...)
	}
	err = commentOnGates(all, gatePackages)
	if err != nil {
		return err
	}
	return Emit(path, merged(all))
}

func server(command *cobra.Command) []catalog.Entry {
	// As component-base's cli.Run does, through which each of them starts.
	command.SetGlobalNormalizationFunc(cliflag.WordSepNormalizeFunc)
	logs.AddFlags(command.PersistentFlags())
	command.InitDefaultHelpFlag()
	entries := flags(command.Name(), command.LocalFlags())
	flag := command.Flags().Lookup("feature-gates")
	if flag == nil {
		return entries
	}
	gates, isOwn := flag.Value.(featuregate.MutableFeatureGate)
	if !isOwn {
		gates = serverfeatures.DefaultMutableFeatureGate
	}
	stages := map[string]string{"ALPHA": "Alpha", "BETA": "Beta", "": "GA", "DEPRECATED": "Deprecated"}
	for name, spec := range gates.GetAll() {
		gate := &catalog.Gate{Name: string(name), Stage: stages[string(spec.PreRelease)], On: spec.Default}
		if gate.Stage != "" {
			entries = append(entries, catalog.Entry{Gate: gate, Programs: []string{command.Name()}})
		}
	}
	return entries
}

// Tools returns the table of some tools. A subcommand's entries leave out the flags of the tool itself.
func Tools(roots ...*cobra.Command) []catalog.Entry {
	var all []catalog.Entry
	for queue := roots; len(queue) > 0; queue = queue[1:] {
		command := queue[0]
		all = append(all, flags(command.CommandPath(), command.LocalFlags())...)
		for above := command.Parent(); above != nil && above.HasParent(); above = above.Parent() {
			all = append(all, flags(command.CommandPath(), above.PersistentFlags())...)
		}
		queue = append(queue, command.Commands()...)
	}
	return merged(all)
}

func flags(program string, set *pflag.FlagSet) (entries []catalog.Entry) {
	set.VisitAll(func(f *pflag.Flag) {
		usage, _, _ := strings.Cut(f.Usage, " Options are:\n")
		text := catalog.Describe(usage)
		flag := &catalog.Flag{Name: f.Name, Type: f.Value.Type(), Default: f.DefValue, Doc: text.Summary, DefaultDoc: text.Default}
		switch {
		case f.Name == "help":
			flag.Doc = "Shows help."
		case strings.Contains(f.DefValue, "v0.0.0") || strings.Contains(f.DefValue, ".kube/") || strings.HasSuffix(f.DefValue, ":latest"):
			flag.Default = ""
			flag.Varies = true
		}
		entries = append(entries, catalog.Entry{Flag: flag, Programs: []string{program}})
	})
	return entries
}

func commentOnGates(entries []catalog.Entry, packages []string) error {
	sources, err := ReadSources(packages...)
	if err != nil {
		return err
	}
	comments := map[string]string{}
	for _, path := range packages {
		for _, constant := range sources[path].Constants {
			comments[constant.Value] = cmp.Or(comments[constant.Value], catalog.Describe(Prose(constant.Comment)).Summary)
		}
	}
	for _, entry := range entries {
		if entry.Gate != nil {
			entry.Gate.About = comments[entry.Gate.Name]
		}
	}
	return nil
}

// merged makes one entry of those that differ only in their programs.
func merged(entries []catalog.Entry) (all []catalog.Entry) {
	byContent := map[string]catalog.Entry{}
	for _, entry := range entries {
		key := fmt.Sprint(entry.Flag, entry.Gate)
		entry.Programs = slices.Concat(byContent[key].Programs, entry.Programs)
		byContent[key] = entry
	}
	for _, key := range slices.Sorted(maps.Keys(byContent)) {
		all = append(all, byContent[key])
	}
	return all
}
