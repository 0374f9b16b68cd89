package local

import (
	"bytes"
	"regexp"
	"slices"
	"strings"

	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/util/jsontree"
)

// unboundedInput is a part of a request on which upstream may take any amount of memory or time.
type unboundedInput struct {
	// name is what to call it in a message.
	name   string
	object engine.Ref
	path   string
}

// findUnboundedInput returns what makes a request unsafe to answer in this process, or nil. A false find
// costs only the start of a child.
func findUnboundedInput(request engine.Request) *unboundedInput {
	objects := slices.Clip(request.Objects)
	if request.Identify != nil {
		objects = append(objects, engine.Object{JSON: request.Identify})
	}
	propagates := request.Propagate != nil && !request.ShapeOnly
	for _, step := range request.Steps() {
		objects = append(objects, step.Objects()...)
	}
	if slices.ContainsFunc(request.Steps(), func(step engine.Step) bool { return mayWriteUnbounded(step, objects) }) {
		return &unboundedInput{name: "patch or command"}
	}
	for _, object := range objects {
		switch {
		case hasHugeExponent(object.JSON):
			return &unboundedInput{name: "quantity with a huge exponent", object: object.Ref}
		case propagates && interpretsAny(object, objects):
			return &unboundedInput{name: "Lua", object: object.Ref, path: "spec.customizations"}
		case propagates && object.IsOverridePolicy() && bytes.Contains(object.JSON, []byte(`"yaml"`)) && slices.ContainsFunc(objects, mayHoldAlias):
			// A fieldOverrider parses YAML out of a string, and expands its aliases.
			return &unboundedInput{name: "YAML with aliases", object: object.Ref, path: "spec"}
		}
	}
	return nil
}

var (
	// riskyPatch matches an alias, an escape or a fieldOverrider for YAML, in a patch that is JSON or YAML.
	riskyPatch   = regexp.MustCompile(`\*|\\|yaml`)
	longExponent = regexp.MustCompile(`[^A-Za-z][eE][+-]?[0-9]{5}`)
)

// mayWriteUnbounded reports whether a step's patch or words could add what findUnboundedInput looks for in manifests.
func mayWriteUnbounded(step engine.Step, objects []engine.Object) bool {
	var patches []string
	if step.Patch != nil {
		patches = append(patches, step.Patch.Text)
	}
	for command := step.Command; command != nil; command = command.Piped {
		if longExponent.Match(jsontree.Encode(command.Flags)) || longExponent.Match(jsontree.Encode(command.Args)) {
			return true
		}
		patches = append(patches, command.Flag("patch"), command.Flag("overrides"))
	}
	patch := strings.Join(patches, "")
	return patch != "" && (riskyPatch.MatchString(patch) || longExponent.MatchString(patch) ||
		slices.ContainsFunc(objects, func(object engine.Object) bool { return object.Kind == "ResourceInterpreterCustomization" }))
}

// hugeExponent matches quantities such as 1e-2000000000, which Kubernetes writes out in full to round or compare.
var hugeExponent = regexp.MustCompile(`^ *[+-]?[0-9.]*[eE][+-]?[0-9]{5,} *$`)

func hasHugeExponent(manifest []byte) bool {
	for text := range bytes.SplitSeq(manifest, []byte(`"`)) {
		if len(text) > len("e9999") && (text[len(text)-1] == ' ' || '0' <= text[len(text)-1] && text[len(text)-1] <= '9') && hugeExponent.Match(text) {
			return true
		}
	}
	return false
}

func interpretsAny(customization engine.Object, objects []engine.Object) bool {
	if !customization.IsKarmada() || customization.Kind != "ResourceInterpreterCustomization" {
		return false
	}
	kind := jsontree.At[string](jsontree.DecodeMap(customization.JSON), "spec", "target", "kind")
	// A step that names no kind may keep the one that is stored.
	return kind == "" || slices.ContainsFunc(objects, func(object engine.Object) bool { return object.Kind == kind })
}

func mayHoldAlias(object engine.Object) bool {
	hasAnchor := bytes.ContainsRune(object.JSON, '&') || bytes.Contains(object.JSON, []byte(`\u0026`))
	return hasAnchor && bytes.ContainsRune(object.JSON, '*')
}
