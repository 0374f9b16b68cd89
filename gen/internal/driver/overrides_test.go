package driver_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/docproof/docproof/gen/internal/diag/reason"
)

func TestTheResultOfAnOverrideInADatedPostIsLeftAlone(t *testing.T) {
	const (
		object = "```yaml\napiVersion: v1\nkind: ConfigMap\nmetadata: {name: a}\ndata: {level: low}\n```\n\n"
		policy = "```yaml\napiVersion: policy.karmada.io/v1alpha1\nkind: OverridePolicy\nmetadata: {name: a}\nspec:\n" +
			"  overrideRules: [{overriders: {plaintext: [{operator: replace, path: /data/level, value: high}]}}]\n```\n\n"
		page = object + policy + "The result is:\n\n" + object
	)
	files := run(t, optionsFor(t, map[string]string{"blog/2021-03-04-news.md": page, "docs/guide.md": page})).Files
	assert.Empty(t, files[0].Findings)
	require.Len(t, files[0].Unchecked, 1)
	assert.Equal(t, reason.PastResult, files[0].Unchecked[0].Code)
	assert.Len(t, files[1].Findings, 1)
}
