package unverified

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/docproof/docproof/gen/internal/check"
)

func TestAnOutputInPartIsWorseOnlyIfJudgedValuesAreLost(t *testing.T) {
	of := func(status check.Status, judged, words int) *item {
		return &item{Result: check.Result{Status: status, Judged: judged}, kind: output, words: stretch{to: words}}
	}
	const whole, part = check.Verified, check.Partial
	for name, test := range map[string]struct {
		old, now *item
		isLoss   bool
	}{
		"the same text is judged in part":  {of(whole, 6, 10), of(part, 6, 10), true},
		"a row is removed":                 {of(whole, 6, 10), of(whole, 3, 6), false},
		"an unjudged column is added":      {of(whole, 6, 10), of(part, 6, 13), false},
		"more text, and less of it judged": {of(whole, 6, 10), of(part, 4, 13), true},
		"a part becomes smaller":           {of(part, 6, 10), of(part, 4, 10), true},
		"a row of a part is removed":       {of(part, 6, 10), of(part, 3, 6), false},
		"a record answers for a part":      {of(part, 6, 10), of(part, 0, 10), false},
	} {
		assert.Equal(t, test.isLoss, test.old.isBetterThan(test.now), name)
	}
}
