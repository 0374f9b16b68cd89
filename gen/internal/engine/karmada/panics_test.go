package karmada

import (
	"testing"

	workv1alpha1 "github.com/karmada-io/karmada/pkg/apis/work/v1alpha1"
	"github.com/karmada-io/karmada/pkg/controllers/execution"
	"github.com/stretchr/testify/assert"
	autoscalingv2 "k8s.io/api/autoscaling/v2"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/engine/karmada/store"
)

func TestWhosePanicItIs(t *testing.T) {
	c := store.New(noHooks{}).Client()
	for name, call := range map[string]func(){
		"an unknown method": func() { _ = c.DeleteAllOf(t.Context(), &workv1alpha1.Work{}) },
		"an unknown index":  func() { _ = c.List(t.Context(), &workv1alpha1.WorkList{}, client.MatchingFields{"absent": "x"}) },
		"an unknown type":   func() { _ = c.List(t.Context(), &autoscalingv2.HorizontalPodAutoscalerList{}) },
		"upstream":          func() { _, _ = (&execution.Controller{}).Reconcile(t.Context(), reconcile.Request{}) },
	} {
		e := &explorer{}
		func() {
			defer func() { e.checkPanic(recover()) }()
			call()
		}()
		assert.Equal(t, name != "upstream", e.problem != nil && e.problem.Kind == engine.Internal, name)
	}
}
