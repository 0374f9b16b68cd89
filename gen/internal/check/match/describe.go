package match

import (
	"fmt"

	"github.com/docproof/docproof/gen/internal/util/jsontree"
)

// String words a mismatch between an object and what an author has written of it.
func (m Mismatch) String() string {
	stated, statedList := m.Stated.(jsontree.List)
	actual, actualList := m.Actual.(jsontree.List)
	switch {
	case m.Actual == nil:
		return fmt.Sprintf("the object has no %s", m.Path)
	case statedList && actualList:
		return fmt.Sprintf("%s has %d items, not %d; lists are compared whole", m.Path, len(actual), len(stated))
	}
	return fmt.Sprintf("%s is %s, not %s", m.Path, jsontree.Encode(m.Actual), jsontree.Encode(m.Stated))
}
