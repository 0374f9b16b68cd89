// Command derive writes the flags of kubectl and karmadactl, and the names of Kubernetes' resources, from the
// modules that go.mod names. With -check it writes nothing, and fails if they are out of date.
//
// docproof links only the subcommands that it runs: building a whole tool reads the environment and changes
// the process's global state.
package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
	discoveryv2 "k8s.io/api/apidiscovery/v2"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/cli-runtime/pkg/genericiooptions"
	cliflag "k8s.io/component-base/cli/flag"
	"k8s.io/component-base/logs"
	kubectlcmd "k8s.io/kubectl/pkg/cmd"

	"github.com/docproof/docproof/gen/internal/engine/catalog/describe"
)

func main() { describe.Main(run) }

func run() error {
	builtIn, err := resources()
	if err != nil {
		return err
	}
	os.Clearenv() // variables turn flags on and off, and PATH adds plugins
	streams := genericiooptions.NewTestIOStreamsDiscard()
	kubectl := kubectlcmd.NewKubectlCommand(kubectlcmd.KubectlOptions{IOStreams: streams})
	karmada := karmadactl(streams)
	return errors.Join(
		describe.Emit("../apiserver/generated/resources.json", builtIn),
		describe.Emit("cmdline/generated/kubectl.json", tool(kubectl)),
		describe.Emit("cmdline/generated/karmadactl.json", tool(karmada)),
		describe.Emit("../catalog/generated/tools.json", describe.Tools(kubectl, karmada)),
	)
}

// command and flag are read by package cmdline.
type command struct {
	Path       string   `json:"path"`
	Aliases    []string `json:"aliases,omitempty"`
	Persistent []flag   `json:"persistent,omitempty"`
	Flags      []flag   `json:"flags,omitempty"`
}

type flag struct {
	Name  string `json:"name"`
	Short string `json:"short,omitempty"`
	Bare  string `json:"bare,omitempty"`
}

func tool(root *cobra.Command) []any {
	root.SetGlobalNormalizationFunc(cliflag.WordSepNormalizeFunc)
	logs.AddFlags(root.PersistentFlags()) // both tools start through component-base, which adds these
	return commands(root)
}

func commands(parent *cobra.Command) []any {
	parent.InitDefaultHelpFlag()
	all := []any{command{parent.CommandPath(), parent.Aliases, flags(parent.PersistentFlags()), flags(parent.LocalNonPersistentFlags())}}
	for _, child := range parent.Commands() {
		all = append(all, commands(child)...)
	}
	return all
}

func flags(set *pflag.FlagSet) (all []flag) {
	set.VisitAll(func(f *pflag.Flag) { all = append(all, flag{f.Name, f.Shorthand, f.NoOptDefVal}) })
	return all
}

// resource is read by package apiserver.
type resource struct {
	Group      string   `json:"group"`
	Versions   []string `json:"versions"`
	Kind       string   `json:"kind"`
	Plural     string   `json:"plural"`
	Namespaced bool     `json:"namespaced"`
	ShortNames []string `json:"shortNames,omitempty"`
	Categories []string `json:"categories,omitempty"`
	Scalable   bool     `json:"scalable,omitempty"`
}

// resources reads the discovery document that Kubernetes records from its own API server, in its order of preference.
// It leaves out the alpha and beta versions, which a server has off by default.
func resources() ([]any, error) {
	folder, err := exec.Command("go", "list", "-m", "-f", "{{.Dir}}", "k8s.io/kubernetes").Output()
	if err != nil {
		return nil, fmt.Errorf("locating k8s.io/kubernetes: %w", err)
	}
	read := func(name string, into any) error {
		data, err := os.ReadFile(filepath.Join(strings.TrimSpace(string(folder)), "api", "discovery", name))
		if err != nil {
			return err
		}
		return json.Unmarshal(data, into)
	}
	var core metav1.APIResourceList
	var groups discoveryv2.APIGroupDiscoveryList
	if err := read("api__v1.json", &core); err != nil {
		return nil, err
	}
	if err := read("aggregated_v2.json", &groups); err != nil {
		return nil, err
	}
	var all []any
	for _, r := range core.APIResources {
		scalable := slices.ContainsFunc(core.APIResources, func(other metav1.APIResource) bool { return other.Name == r.Name+"/scale" })
		if !strings.Contains(r.Name, "/") {
			all = append(all, resource{"", []string{"v1"}, r.Kind, r.Name, r.Namespaced, r.ShortNames, r.Categories, scalable})
		}
	}
	for _, group := range groups.Items {
		seen := map[string]*resource{}
		for _, version := range group.Versions {
			if strings.Contains(version.Version, "alpha") || strings.Contains(version.Version, "beta") {
				continue
			}
			for _, r := range version.Resources {
				if seen[r.Resource] == nil {
					scalable := slices.ContainsFunc(r.Subresources, func(sub discoveryv2.APISubresourceDiscovery) bool { return sub.Subresource == "scale" })
					seen[r.Resource] = &resource{group.Name, nil, r.ResponseKind.Kind, r.Resource, r.Scope == discoveryv2.ScopeNamespace, r.ShortNames, r.Categories, scalable}
					all = append(all, seen[r.Resource])
				}
				seen[r.Resource].Versions = append(seen[r.Resource].Versions, version.Version)
			}
		}
	}
	return all, nil
}
