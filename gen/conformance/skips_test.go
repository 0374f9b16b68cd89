package main

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestTheSkipListFailsInBothDirections(t *testing.T) {
	list, err := readSkipList([]byte(`{pages: {a.md: [the clock]}, random: [{reason: a webhook, seed: 9, number: 3}], maxRandomPercent: 2}`))
	require.NoError(t, err)
	page := testCase{name: "a.md#1", page: "a.md"}
	cases := list.withWitnesses(append(randomCases(1, 100), page))
	listed := []skip{{page, "live: the clock cannot move"}, {randomCase(9, 3), "in process: a webhook could change it"}}
	for name, test := range map[string]struct {
		skips []skip
		want  string
	}{
		"as listed":               {listed, ""},
		"another seed's example":  {append(listed[:2:2], skip{cases[0], "a webhook"}), ""},
		"a new reason":            {append(listed[:2:2], skip{cases[0], "the clock"}), "does not list"},
		"one more on a page":      {append(listed[:2:2], listed[0]), "does not list"},
		"a page that is compared": {listed[1:], "a.md no longer has"},
		"a witness that is":       {listed[:1], "no longer skipped"},
		"too many":                {append(listed[:2:2], skip{cases[0], "a webhook"}, skip{cases[1], "a webhook"}), "more than 2%"},
	} {
		t.Run(name, func(t *testing.T) {
			problems := list.check(cases, test.skips, true)
			if test.want == "" {
				assert.Empty(t, problems)
				return
			}
			require.Len(t, problems, 1)
			assert.ErrorContains(t, problems[0], test.want)
		})
	}
}

func TestTheCommittedSkipListCanBeRead(t *testing.T) {
	list, err := readSkipList(skipListFile)
	require.NoError(t, err)
	assert.Positive(t, list.MaxRandomPercent)
}
