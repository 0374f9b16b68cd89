package admission

import (
	"slices"
	"strconv"
	"strings"

	"github.com/docproof/docproof/gen/internal/util/jsontree"
)

// pathAsWritten translates the path of a validation error to the manifest's own fields. Validation runs on
// internal types, and its paths are written by hand: some skip a level, repeat one, or use an old name.
func (r *request) pathAsWritten(upstream string) jsontree.Path {
	elements, err := jsontree.ParsePath(upstream)
	if err != nil || upstream == "<nil>" {
		return nil
	}
	elements = r.undoConversion(elements)
	var path jsontree.Path
	here := r.shape
	for len(elements) > 0 {
		value, _ := jsontree.Get(r.written, path...)
		steps, used := follow(here, value, elements)
		path, here, elements = append(path, steps...), shapeAt(here, steps), elements[used:]
	}
	return path
}

// follow turns the first elements of a path into steps. An element that matches nothing gives none.
func follow(here shape, value jsontree.Value, elements jsontree.Path) (steps jsontree.Path, used int) {
	element := elements[0]
	if here != nil && here.item() != nil {
		if _, err := strconv.Atoi(element); err == nil {
			return elements[:1], 1
		}
		if items, _ := value.(jsontree.List); len(items) == 1 {
			return jsontree.Path{"0"}, 0
		}
		return nil, len(elements)
	}
	if here == nil || len(here.fields()) == 0 {
		// A map's key may have dots in it.
		for used := len(elements); used > 0; used-- {
			key := strings.Join(elements[:used], ".")
			if _, ok := jsontree.Get(value, key); ok {
				return jsontree.Path{key}, used
			}
		}
		if here != nil && here.entry() == nil && here.mismatch(jsontree.Map{}) != "" {
			return nil, len(elements) // a scalar
		}
		return elements[:1], 1
	}
	if _, written := jsontree.Get(value, element); here.field(element) != nil || written && here.entry() != nil {
		return elements[:1], 1
	}
	if i := slices.IndexFunc(here.fields(), func(name string) bool { return strings.EqualFold(name, element) }); i >= 0 {
		return jsontree.Path{here.fields()[i]}, 1
	}
	for _, level := range []string{"metadata", "spec"} {
		if below := here.field(level); below != nil && below.field(element) != nil {
			return jsontree.Path{level, element}, 1
		}
	}
	if element == "storage" && here.field("requests") != nil {
		return jsontree.Path{"requests", element}, 1
	}
	if element == "persistentDisk" {
		return jsontree.Path{"gcePersistentDisk"}, 1
	}
	if schema, ok := here.(schemaShape); ok && schema.requires(element) {
		return elements[:1], 1
	}
	return nil, 1
}

func (s schemaShape) requires(name string) bool {
	return s.node.ValueValidation != nil && slices.Contains(s.node.ValueValidation.Required, name)
}

// move says that conversion takes a written field to another place in the internal type.
type move struct{ internal, written string }

func moves(kind string) []move {
	switch kind {
	case "CustomResourceDefinition":
		// What all versions have in common is hoisted.
		return []move{
			{"spec.validation", "spec.versions[0].schema"},
			{"spec.subresources", "spec.versions[0].subresources"},
			{"spec.additionalPrinterColumns", "spec.versions[0].additionalPrinterColumns"},
			{"spec.selectableFields", "spec.versions[0].selectableFields"},
			{"spec.version", "spec.versions[0].name"},
			{"status.storedVersions", "spec.versions"},
			{"spec.conversion.webhookClientConfig", "spec.conversion.webhook.clientConfig"},
			{"spec.conversion.conversionReviewVersions", "spec.conversion.webhook.conversionReviewVersions"},
		}
	case "Event":
		return []move{{"involvedObject", "regarding"}, {"message", "note"}, {"reportingComponent", "reportingController"}}
	case "HorizontalPodAutoscaler":
		return []move{{"spec.metrics[0].resource.target.averageUtilization", "spec.targetCPUUtilizationPercentage"}}
	case "MultiClusterService":
		return []move{{"spec.range.providerClusters", "spec.providerClusters"}, {"spec.range.consumerClusters", "spec.consumerClusters"}}
	case "Secret":
		return []move{{"data", "stringData"}}
	case "Service":
		return []move{{"spec.clusterIPs[0]", "spec.clusterIP"}, {"spec.clusterIPs", "spec.clusterIP"}}
	}
	return nil
}

// undoConversion applies a move if that leads further into the manifest.
func (r *request) undoConversion(path jsontree.Path) jsontree.Path {
	if _, isBuiltIn := r.shape.(goShape); !isBuiltIn && !isKarmadaGroup(r.gvk.Group) {
		return path
	}
	for _, move := range moves(r.gvk.Kind) {
		internal := must(jsontree.ParsePath(move.internal))
		if !path.HasPrefix(internal) {
			continue
		}
		target := must(jsontree.ParsePath(move.written))
		moved := target.Child(path[len(internal):]...)
		_, isWritten := jsontree.Resolve(r.written, path)
		_, movedIsWritten := jsontree.Resolve(r.written, moved)
		neverWritten := shapeAt(r.shape, internal) == nil || internal[0] == "status"
		if !isWritten && (movedIsWritten || neverWritten) {
			return moved
		}
	}
	return path
}
