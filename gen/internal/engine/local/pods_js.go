package local

import (
	"context"

	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/engine/admission"
)

// kube-scheduler handles a signal that js/wasm lacks, so it does not compile for a browser.
func placePods(context.Context, *admission.Server, engine.Request, []engine.Object) (*engine.PodPlacement, *engine.Problem) {
	return nil, &engine.Problem{Kind: engine.Unsupported, Message: "kube-scheduler does not run in a browser, so pods cannot be placed on nodes here; docproof explain does that"}
}

func runPlain(context.Context, *admission.Server, engine.Request, []engine.Object) ([]engine.Trial, *engine.Problem) {
	return nil, &engine.Problem{Kind: engine.Unsupported, Message: "commands do not run in a browser"}
}
