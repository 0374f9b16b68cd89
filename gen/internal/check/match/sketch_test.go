package match

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/util/jsontree"
)

func TestSketchesConflictOnlyWhereAComparisonDiffers(t *testing.T) {
	at := jsontree.Path{"items", "0"}
	m := Matcher{
		Printed: true, Unknown: []jsontree.Path{{"items", "0", "status"}},
		Equivalent: func(string, string) bool { return true },
	}
	for name, test := range map[string]struct {
		stated, actual string
		conflicts      int
	}{
		"equal values":          {`{"a": "b", "c": 1}`, `{"a": "b", "c": "1"}`, 0},
		"other values":          {`{"a": "b", "c": {"d": 1}, "e": 3}`, `{"a": "z", "c": {"d": 2}, "e": 3}`, 2},
		"a placeholder":         {`{"a": "web-xxx"}`, `{"a": "web-1"}`, 0},
		"a mask":                {`{"a": "web-bcdfg"}`, `{"a": "web-` + engine.Masked + `"}`, 0},
		"other spaces":          {`{"a": "b, c"}`, `{"a": "b,c"}`, 0},
		"an unknown field":      {`{"status": {"a": 1}}`, `{"status": {"a": 2}}`, 0},
		"bookkeeping":           {`{"metadata": {"generation": 1}, "observedGeneration": 1}`, `{"metadata": {"generation": 2}, "observedGeneration": 2}`, 0},
		"a message":             {`{"message": "a"}`, `{"message": "b"}`, 0},
		"the items of its list": {`{"a": [1, 2]}`, `{"a": [1, 2]}`, 0},
	} {
		t.Run(name, func(t *testing.T) {
			stated := jsontree.DecodeMap([]byte(test.stated))
			actual := jsontree.DecodeMap([]byte(test.actual))
			own := Matcher{}.sketchOf(nil, stated)
			result := m.Compare(at, stated, actual)
			assert.Equal(t, test.conflicts, own.conflicts(m.sketchOf(at, actual)))
			assert.Len(t, result.Mismatches, test.conflicts)
			assert.LessOrEqual(t, result.Agreed, own.values-test.conflicts)
		})
	}
}

func TestEqualItemsAreToldApartByWhatIsUnknownOfThem(t *testing.T) {
	m := Matcher{Printed: true, Unknown: []jsontree.Path{{"items", "1", "a"}}, Unordered: []jsontree.Path{{"items"}}}
	stated := jsontree.DecodeMap([]byte(`{"items": [{"a": 2}, {"a": 1}]}`))
	actual := jsontree.DecodeMap([]byte(`{"items": [{"a": 1}, {"a": 1}]}`))
	assert.Empty(t, m.Compare(nil, stated, actual).Mismatches)
}
