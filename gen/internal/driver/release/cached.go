package release

import (
	"context"
	"crypto/sha256"
	"encoding/json"

	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/util/memo"
)

// cachedEngine has directives that share an example share its results.
type cachedEngine struct {
	engine.Engine
	name string
	memo *memo.Cache
}

func (c cachedEngine) Run(ctx context.Context, request engine.Request) (engine.Result, error) {
	// CRDs are large and are shared by many requests, so they are hashed as they are and weigh nothing.
	bare, sum := request, sha256.New()
	bare.CRDs = nil
	encoded, err := json.Marshal(bare)
	if err != nil {
		return engine.Result{}, err
	}
	sum.Write(append(encoded, c.name...))
	for _, crd := range request.CRDs {
		sum.Write(crd.JSON)
	}
	key := memo.Key(sum.Sum(nil))
	return memo.Get(c.memo, key, len(encoded), func() (engine.Result, error) { return c.Engine.Run(ctx, request) })
}
