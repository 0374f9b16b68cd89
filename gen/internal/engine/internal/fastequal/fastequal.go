// Package fastequal makes equality.Semantic faster in a program that imports it, and changes none of DeepEqual's answers.
// Controllers compare whole objects at every sync, and a Work's manifest is compared a byte at a time, by reflection.
//
// The shortcuts would change the answers of DeepDerivative and DeepEqualWithNilDifferentFromEmpty. No code that runs here calls those.
package fastequal

import (
	"bytes"
	"reflect"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
)

// plain has no shortcuts.
var plain = equality.Semantic.Copy()

func init() {
	err := equality.Semantic.AddFuncs(bytes.Equal, identicalOrEqual[corev1.PodSpec], identicalOrEqual[map[string]any])
	if err != nil {
		panic(err)
	}
}

func identicalOrEqual[T any](a, b T) bool { return reflect.DeepEqual(&a, &b) || plain.DeepEqual(a, b) }
