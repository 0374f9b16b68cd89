package kubectl

import (
	"fmt"

	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/docproof/docproof/gen/internal/engine/apiserver"
)

// place is where an object is stored.
type place struct {
	cluster         string
	resource        *apiserver.Resource
	namespace, name string
}

// checkWaiting returns a call's error, or one for an answer after which the command would sleep and ask again. Nothing changes meanwhile.
func (r *run) checkWaiting(c call) error {
	at := place{c.cluster, c.Resource, c.Namespace, c.Name}
	switch {
	case apierrors.IsConflict(c.Err) && !r.Has("server-side"):
		return fmt.Errorf("the page gives %s a resourceVersion, which differs from one cluster to the next", c.Name)
	case c.Err != nil:
		return c.Err
	case c.Verb == "delete" || c.Subresource == "eviction":
		r.deleted[at] = true
	case c.Verb == "create":
		at.name = c.Objects[0].GetName()
		delete(r.deleted, at)
	case c.Verb == "get" && r.deleted[at]:
		return fmt.Errorf("%s is there again or still after its deletion, and the command would wait for it to go", apiserver.RefOf(c.Objects[0]))
	}
	return nil
}
