package driver_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/docproof/docproof/gen/internal/diag"
)

func TestALiveRunJudgesARecordByWhatThePageShows(t *testing.T) {
	files := map[string]string{
		"a.md":       describing("v1.2", fenced(webPolicy)+"```console\n$ kubectl apply -f login.yaml\n$ kubectl get secret login -o yaml\ndata:\n  user: YQ==\n  ...\n```\n"),
		"login.yaml": "{apiVersion: v1, kind: Secret, metadata: {name: login}, data: {user: YQ==, password: Yg==}}\n",
	}
	recorded := recordOf(t, files)
	require.Contains(t, recorded, "user: YQ==")
	assert.NotContains(t, recorded, "Yg==")

	files[recordName] = strings.Replace(recorded, "user: YQ==", "user: YQ==\n            password: Yg==", 1)
	assert.Empty(t, run(t, withOlder(optionsFor(t, files))).Findings(), "an older record holds more")

	files[recordName] = strings.Replace(recorded, "user: YQ==", "user: Yw==", 1)
	findings := run(t, withOlder(optionsFor(t, files))).Findings()
	require.Len(t, findings, 1)
	assert.Equal(t, diag.StaleRecord, findings[0].Rule)
}
