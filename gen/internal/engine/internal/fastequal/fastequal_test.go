package fastequal

import (
	"testing"

	"github.com/stretchr/testify/assert"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	"k8s.io/apimachinery/pkg/api/resource"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
)

func TestTheShortcutsChangeNoAnswer(t *testing.T) {
	pod := func(cpu string, volumes []corev1.Volume) runtime.Object {
		return &corev1.Pod{Spec: corev1.PodSpec{Volumes: volumes, Overhead: corev1.ResourceList{corev1.ResourceCPU: resource.MustParse(cpu)}}}
	}
	tree := func(content map[string]any) runtime.Object { return &unstructured.Unstructured{Object: content} }
	raw := func(data []byte) runtime.Object { return &runtime.Unknown{Raw: data} }
	objects := []runtime.Object{
		pod("1", nil), pod("1000m", nil), pod("1", []corev1.Volume{}), pod("2", nil), pod("1", []corev1.Volume{{Name: "data"}}),
		tree(nil), tree(map[string]any{}), tree(map[string]any{"a": []any{}}), tree(map[string]any{"a": []any(nil)}), tree(map[string]any{"a": int64(1)}),
		raw(nil), raw([]byte{}), raw([]byte("a")), raw([]byte("ab")),
	}
	for _, a := range objects {
		for _, b := range objects {
			assert.Equal(t, plain.DeepEqual(a, b), equality.Semantic.DeepEqual(a, b), "%v and %v", a, b)
		}
	}
}
