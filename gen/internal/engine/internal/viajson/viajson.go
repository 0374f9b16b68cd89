// Package viajson turns API objects into maps and back through JSON. Upstream's converter copies its whole cache for
// each field that it meets first, which costs a short run more than all its conversions do.
package viajson

import (
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/json"

	"github.com/docproof/docproof/gen/internal/util/jsontree"
)

// ToMap returns an object's fields, with whole numbers as int64.
func ToMap(object runtime.Object) (fields jsontree.Map, _ error) {
	data, err := json.Marshal(object)
	if err != nil {
		return nil, err
	}
	err = json.Unmarshal(data, &fields)
	return fields, err
}

// FromMap fills an empty object.
func FromMap(fields jsontree.Map, into runtime.Object) error {
	data, err := json.Marshal(fields)
	if err != nil {
		return err
	}
	return json.Unmarshal(data, into)
}
