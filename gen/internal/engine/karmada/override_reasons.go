package karmada

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	policyv1alpha1 "github.com/karmada-io/karmada/pkg/apis/policy/v1alpha1"
	"github.com/karmada-io/karmada/pkg/util"
	"github.com/karmada-io/karmada/pkg/util/imageparser"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/docproof/docproof/gen/internal/util/jsontree"
)

// This file words why an overrider has changed nothing. That it has is upstream's result.

const alreadySo = "the object already has the value that it gives"

func whyIdle(alone policyv1alpha1.Overriders, object *unstructured.Unstructured) string {
	switch {
	case len(alone.ImageOverrider) > 0:
		return whyImageStays(alone.ImageOverrider[0], object)
	case len(alone.CommandOverrider) > 0:
		return whyWordsStay(alone.CommandOverrider[0], "command", object)
	case len(alone.ArgsOverrider) > 0:
		return whyWordsStay(alone.ArgsOverrider[0], "args", object)
	case len(alone.LabelsOverrider) > 0:
		return whyMarksStay(alone.LabelsOverrider[0], "label", object.GetLabels())
	case len(alone.AnnotationsOverrider) > 0:
		return whyMarksStay(alone.AnnotationsOverrider[0], "annotation", object.GetAnnotations())
	}
	return alreadySo
}

// containersOf follows buildPatchesWithEmptyPredicate and buildCommandArgsPatches, which look into no other kinds.
func containersOf(object *unstructured.Unstructured) (containers []jsontree.Map, known bool) {
	switch object.GetKind() {
	case util.PodKind:
		return jsontree.Maps(object.Object, "spec", "containers"), true
	case util.ReplicaSetKind, util.DeploymentKind, util.DaemonSetKind, util.StatefulSetKind, util.JobKind:
		return jsontree.Maps(object.Object, "spec", "template", "spec", "containers"), true
	}
	return nil, false
}

func whyImageStays(overrider policyv1alpha1.ImageOverrider, object *unstructured.Unstructured) string {
	var image string
	containers, known := containersOf(object)
	switch {
	case overrider.Predicate != nil:
		image = jsontree.At[string](object.Object, strings.Split(strings.Trim(overrider.Predicate.Path, "/"), "/")...)
	case !known:
		return fmt.Sprintf("Karmada does not look for images in a %s; name the image's field with predicate.path", object.GetKind())
	case len(containers) > 0:
		image = jsontree.At[string](containers[0], "image")
	}
	parsed, err := imageparser.Parse(image)
	removes := overrider.Operator == policyv1alpha1.OverriderOpRemove
	switch {
	case err != nil:
		return alreadySo
	case overrider.Component == policyv1alpha1.Registry && removes:
		return strings.TrimSuffix(image+" has no registry to remove; "+firstPartOf(parsed), "; ")
	case overrider.Component == policyv1alpha1.Tag && removes:
		return image + " has no tag to remove"
	case overrider.Component == policyv1alpha1.Tag && overrider.Value != parsed.TagOrDigest():
		if overrider.Operator == policyv1alpha1.OverriderOpAdd {
			overrider.Value = parsed.TagOrDigest() + overrider.Value
		}
		return fmt.Sprintf("%q is no valid tag or digest, and Karmada passes over such a value", overrider.Value)
	}
	return "the image is " + image + " already"
}

// firstPartOf is empty unless an image with no registry has a first part that could be taken for one.
func firstPartOf(image *imageparser.Components) string {
	first, _, hasParts := strings.Cut(image.Repository(), "/")
	if !hasParts || image.Hostname() != "" {
		return ""
	}
	return fmt.Sprintf("%q is a part of its Repository, since a Registry has a dot or a colon in it, or is localhost", first)
}

// remarkOnRegistry is empty unless an overrider takes both its value and a part of the repository for registries.
func remarkOnRegistry(alone policyv1alpha1.Overriders, change jsontree.Change) string {
	if len(alone.ImageOverrider) == 0 || alone.ImageOverrider[0].Component != policyv1alpha1.Registry {
		return ""
	}
	image := jsontree.Text(change.Before)
	parsed, err := imageparser.Parse(image)
	registry, _ := imageparser.SplitHostname(alone.ImageOverrider[0].Value + "/")
	if err != nil || registry != "" || firstPartOf(parsed) == "" {
		return ""
	}
	return fmt.Sprintf("it gives %s, because %s has no registry to replace; %s", jsontree.Text(change.After), image, firstPartOf(parsed))
}

func whyWordsStay(overrider policyv1alpha1.CommandArgsOverrider, field string, object *unstructured.Unstructured) string {
	containers, known := containersOf(object)
	switch {
	case !known:
		return fmt.Sprintf("Karmada does not look for containers in a %s; use plaintext", object.GetKind())
	case !slices.ContainsFunc(containers, func(container jsontree.Map) bool { return container["name"] == overrider.ContainerName }):
		return fmt.Sprintf("no container has its containerName, %q", overrider.ContainerName)
	case overrider.Operator == policyv1alpha1.OverriderOpRemove:
		return fmt.Sprintf("no whole item in the container's %s is one of its values", field)
	}
	return fmt.Sprintf("only the operators add, with a value, and remove change a container's %s", field)
}

func whyMarksStay(overrider policyv1alpha1.LabelAnnotationOverrider, noun string, marks map[string]string) string {
	for _, key := range slices.Sorted(maps.Keys(overrider.Value)) {
		_, has := marks[key]
		if !has {
			return fmt.Sprintf("the object's own metadata has no %s %q, and %s passes over one that is not there", noun, key, overrider.Operator)
		}
	}
	return alreadySo
}
