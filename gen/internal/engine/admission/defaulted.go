package admission

import (
	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/util/jsontree"
)

// Defaulted returns a new object with all that admission fills in, masked, even if it is then rejected.
func (s *Server) Defaulted(object engine.Object) jsontree.Map {
	r := &request{object: object, keepsRejected: true}
	s.admit(r)
	return jsontree.DecodeMap(MaskAgainst(jsontree.Encode(r.tree), object.JSON))
}
