package kubectl

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/util/jsontree"
)

var endsAsGenerated = regexp.MustCompile(`-[a-z\d]{5,10}$`)

// withOurNames replaces the generated names that a command has from its author's cluster.
func (r *run) withOurNames(command engine.Command) (engine.Command, error) {
	command.Args = slices.Clone(command.Args)
	cluster := command.Member
	if clusters := command.Clusters(); len(clusters) == 1 && command.OnMembers() {
		cluster = clusters[0]
	}
	for _, named := range command.Resources() {
		if len(command.Makes()) > 0 && command.Verb != engine.VerbExpose || !endsAsGenerated.MatchString(named.Name) {
			continue
		}
		ours, err := r.ourName(cluster, named)
		if err != nil {
			return command, err
		}
		for i, arg := range command.Args {
			if arg == named.Name || arg == named.Type+"/"+named.Name {
				command.Args[i] = strings.TrimSuffix(arg, named.Name) + ours
			}
		}
	}
	return command, nil
}

func (r *run) ourName(cluster string, named engine.Resource) (string, error) {
	if alias := r.aliases[named.Name]; alias != "" {
		return alias, nil
	}
	candidates := r.namesakes(cluster, named)
	nodeOf := func(object *unstructured.Unstructured) string {
		return jsontree.At[string](object.Object, "spec", "nodeName")
	}
	node, isShown := r.nodes[named.Name]
	isElsewhere := func(object *unstructured.Unstructured) bool { return nodeOf(object) != node }
	if there := slices.DeleteFunc(slices.Clone(candidates), isElsewhere); len(there) > 0 && isShown {
		candidates = there
	}
	if len(candidates) == 0 {
		return named.Name, nil
	}
	// A name that was written from a sample tells which pod is meant.
	meant := cmp.Or(r.Meant[named.Name], named.Name)
	sampled := slices.IndexFunc(candidates, func(object *unstructured.Unstructured) bool { return sampleName(cluster, object) == meant })
	if sampled >= 0 {
		candidates = candidates[sampled : sampled+1]
	}
	first := candidates[0]
	differ := slices.ContainsFunc(candidates, func(other *unstructured.Unstructured) bool { return nodeOf(other) != nodeOf(first) })
	isMixed := slices.ContainsFunc(candidates, func(other *unstructured.Unstructured) bool {
		return other.GetGenerateName() != first.GetGenerateName() || (nodeOf(other) == "") != (nodeOf(first) == "")
	})
	if isMixed || len(candidates) > 1 && !named.IsPod() || differ && !r.Reads() && r.doubtsOf(cluster).Placed[first.GetUID()] {
		return "", fmt.Errorf("it is not clear which of several %s stands for", named.Name)
	}
	r.unplaced = r.unplaced || differ
	r.givenNames[sampleName(cluster, first)] = named.Name
	if !r.Reads() {
		r.aliases[named.Name] = first.GetName()
	}
	return first.GetName(), nil
}

// namesakes returns the objects whose generated names have the form of a page's name. It is empty if one has that very name.
func (r *run) namesakes(cluster string, named engine.Resource) (found []*unstructured.Unstructured) {
	server := r.server(cluster)
	mapper, _ := connection{server: server}.ToRESTMapper() // it does not fail
	kind, err := mapper.KindFor(schema.ParseGroupResource(strings.ToLower(named.Type)).WithVersion(""))
	if err != nil {
		return nil
	}
	objects, _ := server.Storage.List(kind, r.namespace()) // the command will meet the same error
	taken := slices.Collect(maps.Values(r.aliases))
	for _, object := range objects {
		if object.GetName() == named.Name {
			return nil
		}
		if engine.MatchesMasked(r.withoutSuffixes(maskedName(object)), named.Name) && !slices.Contains(taken, object.GetName()) {
			found = append(found, object)
		}
	}
	// This release may give a template the same hash as the author's did.
	sameHash := slices.DeleteFunc(slices.Clone(found), func(object *unstructured.Unstructured) bool {
		return !strings.HasPrefix(named.Name, object.GetGenerateName())
	})
	if len(sameHash) > 0 {
		return sameHash
	}
	return found
}

// withPageNames undoes withOurNames in what a command has printed.
func (r *run) withPageNames(text string) string {
	for _, named := range r.Resources() {
		if ours := r.aliases[named.Name]; ours != "" {
			text = strings.ReplaceAll(text, ours, named.Name)
		}
	}
	return text
}
