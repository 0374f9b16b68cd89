package admission

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/util/jsontree"
)

// Limits on the values in one object. Three bytes of YAML can decode to a struct of a kilobyte, and
// upstream joins its errors in time that grows with the square of their number.
const (
	maxValues = 6_000
	// maxWebhookValues is lower because a webhook joins its errors before we can cut them short.
	// It has room for a weight for each of engine.MaxClusters.
	maxWebhookValues = 2_200
	maxCRDValues     = 40_000
	// maxPairedItems is for the lists whose items upstream compares each with each: ports and versions.
	maxPairedItems = 500
	// maxFieldErrors is how many errors of one step of validation are reported.
	maxFieldErrors = 200
)

func (r *request) isWithinLimit() bool {
	limit := maxValues
	switch {
	case r.gvk.Kind == "CustomResourceDefinition":
		limit = maxCRDValues
	case r.webhooks().validating != nil && r.gvk.Kind != "ResourceBinding": // bindings repeat a policy and add its result
		limit = maxWebhookValues
	}
	var size size
	size.measure("", r.written)
	switch {
	case size.values > limit:
		r.report(engine.TooLarge, nil, fmt.Sprintf("this %s holds %d values, and the limit is %d", r.gvk.Kind, size.values, limit))
	case size.pairedItems > maxPairedItems:
		r.report(engine.TooLarge, nil, fmt.Sprintf("this %s lists %d ports or versions, and the limit is %d", r.gvk.Kind, size.pairedItems, maxPairedItems))
	}
	return !r.rejected()
}

type size struct {
	// values counts scalars, and mappings and lists that are empty.
	values      int
	pairedItems int
}

func (s *size) measure(key string, value jsontree.Value) {
	before := s.values
	switch node := value.(type) {
	case jsontree.Map:
		for key, child := range node {
			s.measure(key, child)
		}
	case jsontree.List:
		if key == "ports" || key == "versions" {
			s.pairedItems += len(node)
		}
		for _, child := range node {
			s.measure("", child)
		}
	}
	s.values = max(s.values, before+1)
}

// boundedStrategy passes on only the first of very many errors.
type boundedStrategy struct {
	strategy
	request *request
}

func (s boundedStrategy) Validate(ctx context.Context, object runtime.Object) field.ErrorList {
	return s.firstErrors(s.strategy.Validate(ctx, object))
}

func (s boundedStrategy) ValidateUpdate(ctx context.Context, object, old runtime.Object) field.ErrorList {
	return s.firstErrors(s.strategy.ValidateUpdate(ctx, object, old))
}

// firstErrors sorts before it cuts, since upstream finds errors in the order of maps.
func (s boundedStrategy) firstErrors(errs field.ErrorList) field.ErrorList {
	if len(errs) <= maxFieldErrors {
		return errs
	}
	s.request.truncated = true
	slices.SortFunc(errs, func(a, b *field.Error) int {
		badA, _ := a.BadValue.(string)
		badB, _ := b.BadValue.(string)
		return cmp.Or(len(a.Field)-len(b.Field), strings.Compare(a.Field, b.Field), strings.Compare(badA, badB), strings.Compare(a.Detail, b.Detail))
	})
	return errs[:maxFieldErrors]
}
