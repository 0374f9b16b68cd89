package patch_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/engine/internal/upstream"
	"github.com/docproof/docproof/gen/internal/engine/patch"
	"github.com/docproof/docproof/gen/internal/util/jsontree"
)

func TestGlueFollowsUpstream(t *testing.T) { upstream.CheckHashes(t, "testdata/upstream.txt") }

func TestCopiesInAPatchAreBounded(t *testing.T) {
	var operations []string
	for i := range 40 {
		operations = append(operations, fmt.Sprintf("{op: copy, from: /spec, path: /spec/copy%d}", i))
	}
	object := &unstructured.Unstructured{Object: jsontree.Map{
		"apiVersion": "example.com/v1", "kind": "Thing", "spec": jsontree.Map{"text": strings.Repeat("x", 100_000)},
	}}
	_, err := patch.Apply(object, engine.Patch{Type: "json", Text: "[" + strings.Join(operations, ",") + "]"})
	assert.ErrorContains(t, err, "larger than")
}
