package cluster

import (
	"strconv"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/engine/admission"
	"github.com/docproof/docproof/gen/internal/engine/apiserver"
	"github.com/docproof/docproof/gen/internal/engine/scheduling"
)

// standInNode stands for all the nodes that the page does not show. No client sees it.
const standInNode = "unlisted-node"

func isStandIn(object Object) bool {
	_, isNode := object.(*corev1.Node)
	return isNode && object.GetName() == standInNode
}

func (c *Cluster) bootstrap(start []engine.Object) error {
	for _, name := range apiserver.SystemNamespaces {
		c.install(apiserver.NewNamespace(name))
	}
	if !c.config.Nodes.Complete {
		c.join(&corev1.Node{ObjectMeta: metav1.ObjectMeta{Name: standInNode}})
	}
	for _, stored := range start {
		object, err := decode(stored)
		if err != nil {
			return err
		}
		if node, isNode := object.(*corev1.Node); isNode {
			c.join(node)
		} else {
			c.put(object)
		}
	}
	return nil
}

// join is a kubelet's registration.
func (c *Cluster) join(node *corev1.Node) {
	if !metav1.HasLabel(node.ObjectMeta, corev1.LabelOSStable) {
		metav1.SetMetaDataLabel(&node.ObjectMeta, corev1.LabelOSStable, "linux")
	}
	scheduling.Register(node)
	c.install(node)
}

// install stores an object that no client has sent, and that needs no admission.
func (c *Cluster) install(object Object) {
	k := keyOf(object)
	object.SetUID(types.UID(admission.GeneratedID(k.Kind, k.Namespace, k.Name, strconv.Itoa(c.namesakes[k]))))
	c.put(object)
}
