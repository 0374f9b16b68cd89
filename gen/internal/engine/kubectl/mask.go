package kubectl

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"time"

	workv1alpha2 "github.com/karmada-io/karmada/pkg/apis/work/v1alpha2"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apiserver/pkg/storage/names"

	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/util/jsontree"
)

// This file says which values are free: they differ from run to run, and a mask of their form stands for them.

// counters go up with every write, and controllers write more or less often from run to run.
var counters = []string{
	"generation", "observedGeneration", "schedulerObservedGeneration", "resourceTemplateGeneration", "resourceVersion",
	"resourcetemplate.karmada.io/generation",
}

// hashLabels hold a hash of a pod template, which changes with the release that computes it.
var hashLabels = []string{appsv1.DefaultDeploymentUniqueLabelKey, appsv1.ControllerRevisionHashLabelKey, "controller.kubernetes.io/hash"}

// mask returns a copy of an object with a mask in place of all that is free.
func (r *run) mask(t target) *unstructured.Unstructured {
	if r.sampling {
		return r.objectSample(t)
	}
	masked, inText := t.object.DeepCopy(), r.textMask(t)
	// Only the reader changes the spec of Karmada's other kinds.
	countsEdits := t.resource.IsKarmada() && t.resource.Group != workKind.Group && t.resource.GroupKind() != clusterKind
	jsontree.Walk(masked.Object, func(path jsontree.Path, value jsontree.Value) {
		if len(path) == 0 || !jsontree.IsLeaf(value) || path[0] == "data" {
			return
		}
		key := path[len(path)-1]
		text, isText := value.(string)
		_, isNoTime := time.Parse(time.RFC3339, text)
		switch {
		case isNoTime == nil && !r.says(text):
			jsontree.Set(masked.Object, engine.MaskedTime, path...)
		case slices.Contains(counters, key) && (!countsEdits || isText) && engine.HasForm(engine.MaskedCount, fmt.Sprint(value)):
			jsontree.Set(masked.Object, engine.MaskedCount, path...)
		case key == "uid" && isText && !r.says(text):
			jsontree.Set(masked.Object, engine.MaskedID, path...)
		case key == workv1alpha2.WorkNameAnnotation:
			jsontree.Set(masked.Object, text[:strings.LastIndex(text, "-")+1]+engine.Masked, path...)
		case (key == "nodePort" || key == "healthCheckNodePort") && !r.says(fmt.Sprint(value)):
			jsontree.Set(masked.Object, engine.MaskedPort, path...)
		case isText && key != corev1.LastAppliedConfigAnnotation:
			jsontree.Set(masked.Object, inText(text), path...)
		}
	})
	masked.SetName(r.withoutSuffixes(maskedName(t.object)))
	masked.SetManagedFields(nil) // the tools hide them
	return masked
}

// drawn matches an id, and the name of the volume that holds a pod's token.
var drawn = regexp.MustCompile(`\b[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}\b|` + tokenVolume + `\w{5}\b`)

const tokenVolume = "kube-api-access-"

func (p *page) maskDrawn(value string) string {
	switch {
	case strings.HasPrefix(value, tokenVolume):
		return tokenVolume + engine.Masked
	case p.says(value):
		return value
	}
	return engine.MaskedID
}

// textMask returns what masks the free values of some objects in text.
func (r *run) textMask(targets ...target) func(string) string {
	if r.sampling {
		return r.textSample(targets...)
	}
	free := map[string]string{}
	for _, t := range targets {
		content := t.object.Object
		free[t.object.GetName()] = maskedName(t.object)
		for _, label := range hashLabels {
			hash := jsontree.At[string](content, "metadata", "labels", label)
			free[hash[strings.LastIndex(hash, "-")+1:]] = engine.MaskedSuffix
		}
		free[jsontree.At[string](content, "status", "podIP")] = engine.MaskedAddress
		if t.resource.GroupKind() != serviceKind {
			continue
		}
		allocated := append(jsontree.Strings(content, "spec", "clusterIPs"), jsontree.Text(jsontree.At[jsontree.Map](content, "spec")["healthCheckNodePort"]))
		for _, port := range jsontree.Maps(content, "spec", "ports") {
			allocated = append(allocated, jsontree.Text(port["nodePort"]))
		}
		for _, value := range allocated {
			if value != corev1.ClusterIPNone && value != "null" && !r.says(value) {
				free[value] = engine.MaskedPort
				if strings.ContainsAny(value, ".:") {
					free[value] = engine.MaskedAddress
				}
			}
		}
	}
	var pairs []string
	// The longest first, since a name holds its hash and one address may start with another.
	for _, value := range slices.SortedFunc(maps.Keys(free), func(a, b string) int { return cmp.Or(len(b)-len(a), cmp.Compare(a, b)) }) {
		if value != "" && value != free[value] {
			pairs = append(pairs, value, free[value])
		}
	}
	replacer := strings.NewReplacer(pairs...)
	return func(text string) string {
		if strings.Count(text, "-") >= 3 {
			text = drawn.ReplaceAllStringFunc(text, r.maskDrawn)
		}
		return r.withoutSuffixes(replacer.Replace(text))
	}
}

// withoutSuffixes masks what the server has added to a manifest's generateName, also where a pod has that name in its own.
func (p *page) withoutSuffixes(text string) string {
	for _, generated := range p.generated {
		text = generated.ReplaceAllString(text, "${1}"+engine.Masked)
	}
	return text
}

// maskedName is like web-(generated)-(generated) for a Deployment's pod.
func maskedName(object *unstructured.Unstructured) string {
	prefix := object.GetGenerateName()
	switch name := object.GetName(); {
	case (object.GroupVersionKind().GroupKind() == workKind || object.GetKind() == "ControllerRevision") && strings.Contains(name, "-"):
		return name[:strings.LastIndex(name, "-")+1] + engine.Masked
	case prefix == "" || object.GetLabels()[appsv1.StatefulSetPodNameLabel] == name:
		return withoutHash(object, name)
	case len(prefix) >= names.MaxGeneratedNameLength-1:
		// The server cuts a long prefix short, and a hash has up to ten characters.
		return strings.TrimRight(prefix[:names.MaxGeneratedNameLength-12], "-") + engine.Masked
	}
	return withoutHash(object, prefix) + engine.Masked
}

func withoutHash(object *unstructured.Unstructured, name string) string {
	if hash := object.GetLabels()[appsv1.DefaultDeploymentUniqueLabelKey]; hash != "" {
		return strings.Replace(name, "-"+hash, "-"+engine.Masked, 1)
	}
	return name
}
