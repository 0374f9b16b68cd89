package site

import (
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/docproof/docproof/gen/internal/check"
	"github.com/docproof/docproof/gen/internal/engine"
)

func TestAnExportHasTheEngineOnlyForACardThatCanBeEdited(t *testing.T) {
	for _, isEditable := range []bool{false, true} {
		proof := placement(check.Verified, "east")
		if isEditable {
			proof.Evidence.Request.Propagate = &engine.Propagate{}
		}
		f := withProofs(t, proof)
		f.options.Browser = &BrowserEngine{modulePath: "docproof/engine.bin", workerPath: "docproof/worker.js"}
		exported, err := Export(t.Context(), f.options, f.report, filepath.Join(f.options.Project.Root, "out"))
		require.NoError(t, err)
		_, hasEngine := exported.Files["docproof/engine.bin"]
		assert.Equal(t, isEditable, hasEngine)
	}
}
