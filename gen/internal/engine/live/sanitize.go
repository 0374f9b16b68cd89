package live

import (
	"slices"

	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/util/jsontree"
)

// isDryRunOnly reports whether an object is only ever judged by dry run. Stored, these would have the
// control plane call an address that the page chose, or change how it treats other objects.
func isDryRunOnly(object engine.Ref) bool {
	return object.Kind == "ResourceInterpreterWebhookConfiguration" ||
		slices.Contains([]string{"admissionregistration.k8s.io", "apiregistration.k8s.io", "flowcontrol.apiserver.k8s.io"}, object.Group())
}

// sanitized returns the form in which an object is stored. Nothing contacts a cluster in Pull mode.
// CRDs do not come this way: Plane.InstallCRDs drops their conversion webhooks.
func sanitized(object engine.Object) jsontree.Map {
	manifest := jsontree.DecodeMap(object.JSON)
	jsontree.Delete(manifest, "metadata", "resourceVersion")
	if object.IsCluster() {
		jsontree.Set(manifest, "Pull", "spec", "syncMode")
		for _, field := range []string{"apiEndpoint", "proxyURL", "proxyHeader", "secretRef", "impersonatorSecretRef"} {
			jsontree.Delete(manifest, "spec", field)
		}
	}
	return manifest
}
