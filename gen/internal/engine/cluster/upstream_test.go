package cluster_test

import (
	"testing"

	"github.com/docproof/docproof/gen/internal/engine/internal/upstream"
)

func TestGlueFollowsUpstream(t *testing.T) { upstream.CheckHashes(t, "testdata/upstream.txt") }
