package live

import (
	"slices"

	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/util/jsontree"
)

// isDryRunOnly reports whether an object is only ever judged by dry run. Stored, these would have the
// control plane call an address that the page chose, or keep docproof's own calls waiting.
func isDryRunOnly(object engine.Ref) bool {
	if object.Group() == "admissionregistration.k8s.io" {
		return object.Kind != "ValidatingAdmissionPolicy" && object.Kind != "ValidatingAdmissionPolicyBinding"
	}
	return object.Kind == "ResourceInterpreterWebhookConfiguration" ||
		slices.Contains([]string{"apiregistration.k8s.io", "flowcontrol.apiserver.k8s.io"}, object.Group())
}

// connectionFields are the fields of a Cluster's spec that say how to reach it.
var connectionFields = []string{"syncMode", "apiEndpoint", "proxyURL", "proxyHeader", "secretRef", "impersonatorSecretRef", "insecureSkipTLSVerification"}

// sanitized returns the form in which an object is stored.
// CRDs do not come this way: Plane.InstallCRDs drops their conversion webhooks.
func (x *example) sanitized(object engine.Object) jsontree.Map {
	manifest := jsontree.DecodeMap(object.JSON)
	jsontree.Delete(manifest, "metadata", "resourceVersion")
	if object.IsCluster() {
		x.setConnection(manifest)
		// A taint's age counts from the step that adds it.
		for _, taint := range jsontree.Maps(manifest, "spec", "taints") {
			delete(taint, "timeAdded")
		}
	}
	return manifest
}

// setConnection points a Cluster at its ideal member, or puts it in Pull mode, in which nothing contacts it.
func (x *example) setConnection(cluster jsontree.Map) {
	connection := jsontree.Map{"syncMode": "Pull"}
	if x.usesMembers() {
		connection = x.plane.MemberConnection(refOf(cluster).Name)
	}
	replaceConnection(cluster, connection)
}

func replaceConnection(cluster, connection jsontree.Map) {
	for _, field := range connectionFields {
		jsontree.Delete(cluster, "spec", field)
		if value, set := connection[field]; set {
			jsontree.Set(cluster, value, "spec", field)
		}
	}
}

func connectionOf(manifest jsontree.Map) jsontree.Map {
	connection := jsontree.Map{}
	for _, field := range connectionFields {
		if value, set := jsontree.Get(manifest, "spec", field); set {
			connection[field] = value
		}
	}
	return connection
}

// asWritten puts the page's own connection back into a Cluster that came from the server.
func (present *storedObject) asWritten(object jsontree.Map) jsontree.Map {
	if present != nil && present.IsCluster() && object != nil {
		replaceConnection(object, present.connection)
	}
	return object
}
