package kubectl

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/duration"

	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/engine/apiserver"
	"github.com/docproof/docproof/gen/internal/engine/kubectl/described"
	"github.com/docproof/docproof/gen/internal/util/jsontree"
)

// This file gives the free values of a reply as one run would print them. The engine's own are alike on all members,
// and its clock stands still between commands.

// births holds when the objects of a branch were made, in seconds on the page's clock.
type births struct {
	at map[life]int64
	// pods are all that there have been. An event may name one that has gone.
	pods []target
	// last is when the last command was run.
	last int64
}

// life is an object from when it is made until it is deleted.
type life struct {
	cluster string
	ref     engine.Ref
	uid     types.UID
}

func lifeOf(t target) life { return life{t.cluster, t.ref(), t.object.GetUID()} }

// clusterAge is how long the clusters have been there when a page starts, in seconds.
const clusterAge = 47 * 60

// noteBirths dates the objects that are new since the last command.
func (r *run) noteBirths() {
	born := r.births.last
	if r.births.at == nil {
		r.births.at = map[life]int64{}
		born = -clusterAge
	}
	for _, cluster := range append([]string{""}, slices.Sorted(maps.Keys(r.plane.Members))...) {
		server := r.server(cluster)
		for _, resource := range server.Catalog.Resources {
			objects, _ := server.Storage.List(resource.Preferred(), "") // what cannot be listed is not printed either
			for _, object := range objects {
				t := target{resource, cluster, object}
				_, isKnown := r.births.at[lifeOf(t)]
				if isKnown {
					continue
				}
				r.births.at[lifeOf(t)] = born
				if resource.GroupKind() == podKind {
					r.births.pods = append(r.births.pods, t)
				}
			}
		}
	}
	r.births.last = r.SampleAt
}

func (r *run) birthOf(t target) int64 {
	born, isKnown := r.births.at[lifeOf(t)]
	if !isKnown {
		return r.SampleAt
	}
	return born
}

func (r *run) ageOf(t target) string {
	return duration.HumanDuration(time.Duration(r.SampleAt-r.birthOf(t)) * time.Second)
}

func (r *run) timeOf(t target, later time.Duration) time.Time {
	start, _ := time.Parse(time.RFC3339, engine.SampleStart) // it is a constant
	return start.Add(time.Duration(r.birthOf(t))*time.Second + later)
}

// startup is how long an object takes to become ready, and a Job to finish.
const startup = 3 * time.Second

// sample reads a command's output once more, with values in the place of masks.
func (r *run) sample(out printed) (*engine.Sample, error) {
	// A command that prints fields has been shown masked objects. It only reads, so it can run again.
	if r.printsFields() {
		r = r.newRun(r.plane, r.Command)
		r.sampling = true
		var err error
		out, err = r.execute()
		if err != nil {
			return nil, err
		}
	}
	r.sampling = true
	r.reply = engine.Reply{Kinds: r.reply.Kinds}
	err := r.read(out)
	if err != nil {
		return nil, err
	}
	sample := &engine.Sample{
		Tables: r.reply.Tables, Documents: r.reply.Documents, Lines: r.reply.Lines, Events: r.reply.Events,
		Failure: r.textSample(r.targets...)(strings.TrimSpace(appliedPatch.ReplaceAllString(out.failure, ""))),
		Named:   r.givenNames, Nodes: r.sampleNodes(),
	}
	if r.Verb == engine.VerbDescribe {
		sample.Described = r.withSampleTimes(out.text)
	}
	sample.Incomplete = slices.ContainsFunc(r.calls, func(c call) bool {
		return c.Verb == "list" && !c.Selected && !r.isOwnNamespace(c.Namespace) && !r.isComplete(c) && c.Resource.GroupKind() != nodeKind
	})
	return sample, nil
}

// sampleNodes holds the node of each pod that the command has seen, by its name in a sample.
func (r *run) sampleNodes() map[string]string {
	nodes := map[string]string{}
	for _, t := range r.targets {
		if t.resource.GroupKind() == podKind {
			nodes[sampleName(t.cluster, t.object)] = jsontree.At[string](t.object.Object, "spec", "nodeName")
		}
	}
	return nodes
}

// sampleName draws anew the suffix that a server has added to a name.
func sampleName(cluster string, object *unstructured.Unstructured) string {
	const suffixLength = 5
	name := object.GetName()
	if object.GetGenerateName() == "" || len(name) <= suffixLength || object.GetLabels()[appsv1.StatefulSetPodNameLabel] == name {
		return name
	}
	return name[:len(name)-suffixLength] + engine.Draw(engine.MaskedSuffix, cluster, object.GetNamespace(), name)
}

// sortForSample puts a list in the order of the names that a sample has.
func sortForSample(cluster string, objects []*unstructured.Unstructured) {
	slices.SortStableFunc(objects, func(a, b *unstructured.Unstructured) int {
		return cmp.Or(cmp.Compare(a.GetNamespace(), b.GetNamespace()), cmp.Compare(sampleName(cluster, a), sampleName(cluster, b)))
	})
}

// textSample is textMask for a sample.
func (r *run) textSample(targets ...target) func(string) string {
	if len(targets) == 0 {
		return func(text string) string { return text }
	}
	cluster := targets[len(targets)-1].cluster
	if r.Verb == engine.VerbDescribe {
		targets = slices.Concat(targets, slices.DeleteFunc(slices.Clone(r.births.pods), func(pod target) bool { return pod.cluster != cluster }))
	}
	free := r.samplesOf(targets)
	patterns := []string{drawn.String()}
	for _, value := range slices.SortedFunc(maps.Keys(free), func(a, b string) int { return cmp.Or(len(b)-len(a), cmp.Compare(a, b)) }) {
		patterns = append(patterns, `\b`+regexp.QuoteMeta(value)+`\b`)
	}
	pattern := regexp.MustCompile(strings.Join(patterns, "|"))
	return func(text string) string {
		return pattern.ReplaceAllStringFunc(text, func(value string) string {
			samples := free[value]
			switch {
			case len(samples) > 0:
				// Pods of several members may have one name here, and each takes its turn.
				free[value] = append(samples[1:], samples[0])
				return samples[0]
			case strings.HasPrefix(value, tokenVolume):
				return tokenVolume + engine.Draw(engine.MaskedSuffix, cluster, value)
			case r.says(value):
				return value
			}
			return engine.Draw(engine.MaskedID, value)
		})
	}
}

// samplesOf holds the samples for the names and the addresses of some objects, in the order of their clusters.
func (r *run) samplesOf(targets []target) map[string][]string {
	free := map[string][]string{}
	add := func(value, sample string) {
		if value != "" && value != sample && !slices.Contains(free[value], sample) {
			free[value] = append(free[value], sample)
		}
	}
	for _, t := range slices.SortedStableFunc(slices.Values(targets), func(a, b target) int { return cmp.Compare(a.cluster, b.cluster) }) {
		add(t.object.GetName(), sampleName(t.cluster, t.object))
		if t.resource.GroupKind() != serviceKind {
			continue
		}
		for _, address := range jsontree.Strings(t.object.Object, "spec", "clusterIPs") {
			if address != corev1.ClusterIPNone && !strings.Contains(address, ":") && !r.says(address) && !apiserver.IsPreinstalled(t.ref()) {
				add(address, engine.Draw(engine.MaskedAddress, t.cluster, t.object.GetNamespace(), t.object.GetName()))
			}
		}
	}
	return free
}

// A real cluster has had many writes before a page starts, and has others between the page's.
const firstVersion, versionsPerWrite = 4186, 7

// objectSample is mask for a sample.
func (r *run) objectSample(t target) *unstructured.Unstructured {
	sample := t.object.DeepCopy()
	inText := r.textSample(t)
	jsontree.Walk(sample.Object, func(path jsontree.Path, value jsontree.Value) {
		text, isText := value.(string)
		if !isText || path[0] == "data" {
			return
		}
		key := path[len(path)-1]
		_, isNoTime := time.Parse(time.RFC3339, text)
		switch {
		case key == "uid" && !r.says(text):
			text = engine.Draw(engine.MaskedID, t.cluster, text)
		case strings.HasSuffix(key, ".karmada.io/uid"):
			text = engine.Draw(engine.MaskedID, "", text) // that of the object on the control plane
		case key == "resourceVersion":
			writes, _ := strconv.Atoi(text) // any other text counts as none
			text = strconv.Itoa(firstVersion + versionsPerWrite*writes)
		case isNoTime != nil || r.says(text):
			text = inText(text)
		case path[0] == "status":
			text = r.timeOf(t, startup).Format(time.RFC3339)
		default:
			text = r.timeOf(t, 0).Format(time.RFC3339)
		}
		jsontree.Set(sample.Object, text, path...)
	})
	sample.SetManagedFields(nil)
	return sample
}

// cellSample takes the cell as it was read, and the text that the server printed for it.
func (r *run) cellSample(t target, column string, cell engine.Cell, text string) engine.Cell {
	switch {
	case cell.Kind != engine.CellAge || !strings.ContainsAny(text, "0123456789") && column != "AGE":
	case column == "CREATED AT":
		text = r.timeOf(t, 0).Format(time.RFC3339)
	case column == "DURATION":
		text = duration.HumanDuration(startup)
	default:
		text = r.ageOf(t)
	}
	return engine.Cell{Text: text}
}

// withSampleTimes returns what describe has printed with samples. The tool writes times in the machine's zone.
func (r *run) withSampleTimes(text string) string {
	var out strings.Builder
	done := 0
	for _, lines := range described.Read(text) {
		at := slices.IndexFunc(r.targets, func(t target) bool { return t.object.GetName() == described.Value(lines, "Name") })
		for _, line := range lines {
			if at < 0 || len(line.Path) != 1 || !slices.Contains(timeKeys, line.Path[0]) || !strings.ContainsAny(line.Value, "0123456789") {
				continue
			}
			sample := r.timeOf(r.targets[at], 0).Format(time.RFC1123Z)
			switch line.Path[0] {
			case "Duration":
				sample = duration.HumanDuration(startup)
			case "Completed At":
				sample = r.timeOf(r.targets[at], startup).Format(time.RFC1123Z)
			}
			out.WriteString(text[done:line.Offset] + sample)
			done = line.Offset + len(line.Value)
		}
	}
	return r.textSample(r.targets...)(out.String() + text[done:])
}
