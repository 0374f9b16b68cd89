package cluster

import (
	"fmt"
	"hash/fnv"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/client-go/kubernetes/scheme"
	"k8s.io/client-go/tools/reference"
)

// recorder stores an event at once, with no broadcaster, and only the first of its kind.
type recorder struct {
	cluster *Cluster
	from    string
}

func (r recorder) Event(object runtime.Object, kind, reason, message string) {
	about, err := reference.GetReference(scheme.Scheme, object)
	if err != nil {
		return
	}
	c := r.cluster
	c.mutex.Lock()
	defer c.mutex.Unlock()
	content := fnv.New64a()
	fmt.Fprint(content, about.UID, reason, message)
	event := &corev1.Event{
		ObjectMeta:     metav1.ObjectMeta{Namespace: about.Namespace, Name: fmt.Sprintf("%s.%x", about.Name, content.Sum64())},
		InvolvedObject: *about, Type: kind, Reason: reason, Message: message,
		Source: corev1.EventSource{Component: r.from}, FirstTimestamp: c.now(), LastTimestamp: c.now(), Count: 1,
	}
	namespace, exists := find[*corev1.Namespace](c, "", about.Namespace)
	if exists && namespace.DeletionTimestamp == nil && c.find(keyOf(event)) == nil {
		c.put(event)
	}
}

func (r recorder) Eventf(object runtime.Object, kind, reason, format string, args ...any) {
	r.Event(object, kind, reason, fmt.Sprintf(format, args...))
}

func (r recorder) AnnotatedEventf(object runtime.Object, _ map[string]string, kind, reason, format string, args ...any) {
	r.Eventf(object, kind, reason, format, args...)
}
