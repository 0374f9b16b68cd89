package site

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"sigs.k8s.io/yaml"

	"github.com/docproof/docproof/gen/internal/check"
	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/scenario"
	"github.com/docproof/docproof/gen/internal/util/escape"
)

// download writes a proof's example as one file for `kubectl apply`, and names it by its content.
// Clusters and nodes are only described: applying them would overwrite the reader's real ones.
func download(proof check.Result) (name string, manifests []byte, err error) {
	var out bytes.Buffer
	comment := func(format string, args ...any) {
		fmt.Fprintf(&out, "# %s\n", escape.Line(fmt.Sprintf(format, args...)))
	}

	comment("Run by docproof with Karmada %s and Kubernetes %s.", proof.Versions.Karmada, proof.Versions.Kubernetes)
	if settings := proof.Settings.Describe(); len(settings) > 0 {
		comment("Settings: %s", strings.Join(settings, ", "))
	}
	if propagate := proof.Evidence.Request.Propagate; propagate != nil && len(propagate.Steps) > 0 {
		comment("This is the starting state. The page's steps follow from it.")
	}
	var applied []scenario.Input
	for _, in := range proof.Evidence.Inputs {
		if in.IsCluster() || in.IsNode() {
			comment("Expects %s", strings.Join(append([]string{in.String()}, in.Traits...), ", "))
		} else {
			applied = append(applied, in)
		}
	}
	applied = append(prerequisites(applied, proof.Evidence.Request.CRDs), applied...)
	slices.SortStableFunc(applied, func(a, b scenario.Input) int { return applyOrder(a.Ref) - applyOrder(b.Ref) })

	for _, in := range applied {
		text, err := yaml.JSONToYAML(in.JSON)
		if err != nil {
			// YAML refuses a few characters that JSON leaves bare, and kubectl reads JSON too.
			if text, err = escape.JSON(in.JSON); err != nil {
				return "", nil, err
			}
		}
		out.WriteString("---\n")
		switch in.Origin {
		case scenario.Assumed:
			comment("Assumed: the page does not show this object.")
		case scenario.Completed:
			comment("The page shows part of this object. The rest is assumed.")
		}
		out.Write(text)
	}
	sum := sha256.Sum256(out.Bytes())
	return fmt.Sprintf("%sexamples/%s-%x.yaml", ownFolder, safeSegment(proof.Subject.Name), sum[:6]), out.Bytes(), nil
}

// applyOrder puts policies before workloads, so that a workload meets all of them at once.
func applyOrder(ref engine.Ref) int {
	return slices.Index([]bool{ref.Kind == "Namespace", ref.IsCRD(), ref.IsKarmada(), true}, true)
}

// prerequisites are the namespaces and CRDs that the objects need and do not include.
func prerequisites(inputs []scenario.Input, crds []engine.Object) []scenario.Input {
	var needed []scenario.Input
	need := func(object engine.Object, origin scenario.Origin) {
		same := func(in scenario.Input) bool { return in.Same(object.Ref) }
		if !slices.ContainsFunc(inputs, same) && !slices.ContainsFunc(needed, same) {
			needed = append(needed, scenario.Input{Object: object, Origin: origin})
		}
	}
	for _, in := range inputs {
		if name := in.Namespace; name != "" && name != engine.DefaultNamespace && !strings.HasPrefix(name, "kube-") {
			quoted, _ := json.Marshal(name) // a string always encodes
			need(engine.Object{
				Ref:  engine.Ref{APIVersion: "v1", Kind: "Namespace", Name: name},
				JSON: fmt.Appendf(nil, `{"apiVersion":"v1","kind":"Namespace","metadata":{"name":%s}}`, quoted),
			}, scenario.Assumed)
		}
		for _, crd := range crds {
			if _, group, _ := strings.Cut(crd.Name, "."); group == in.Group() {
				need(crd, scenario.Written)
			}
		}
	}
	return needed
}
