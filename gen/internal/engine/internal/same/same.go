// Package same compares API objects as equality.Semantic does, in less time.
package same

import (
	"bytes"
	"reflect"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	"k8s.io/apimachinery/pkg/conversion"
)

// semantic has shortcuts for the largest parts of objects. Upstream compares a Work's manifest a byte at a time, by reflection.
var semantic = func() conversion.Equalities {
	equalities := equality.Semantic.Copy()
	err := equalities.AddFuncs(bytes.Equal, identicalOrEqual[corev1.PodSpec], identicalOrEqual[map[string]any])
	if err != nil {
		panic(err)
	}
	return equalities
}()

func identicalOrEqual[T any](a, b T) bool {
	return reflect.DeepEqual(a, b) || equality.Semantic.DeepEqual(a, b)
}

// Semantically gives the answer of equality.Semantic.DeepEqual.
func Semantically[T any](a, b T) bool { return semantic.DeepEqual(a, b) }
