package main

import (
	_ "embed"
	"fmt"
	"maps"
	"slices"
	"strings"

	"sigs.k8s.io/yaml"

	"github.com/docproof/docproof/gen/internal/engine/live"
)

//go:embed skips.yaml
var skipListFile []byte

// skip is an example that has no answer to compare.
type skip struct {
	testCase
	reason string
}

// skipList says which examples may be skipped. A reason in it stands for any message that contains it.
type skipList struct {
	// Pages holds, for each page, a reason for each of its examples that is skipped.
	Pages map[string][]string `json:"pages"`
	// Random holds the reasons for which a random example of any seed may be skipped.
	Random []randomSkip `json:"random"`
	// MaxRandomPercent bounds their share of a run of at least a hundred.
	MaxRandomPercent int `json:"maxRandomPercent"`
	// Replies holds the reasons for which a reply on a plain cluster may be skipped, and MaxReplyPercent bounds their share.
	Replies         []string `json:"replies"`
	MaxReplyPercent int      `json:"maxReplyPercent"`
}

// randomSkip has a witness, an example that is part of every run and must be skipped for the reason.
type randomSkip struct {
	Reason string `json:"reason"`
	Seed   uint64 `json:"seed"`
	Number int    `json:"number"`
}

func readSkipList(text []byte) (list skipList, err error) {
	err = yaml.UnmarshalStrict(text, &list)
	return list, err
}

func (l skipList) withWitnesses(cases []testCase) []testCase {
	for _, entry := range l.Random {
		if witness := randomCase(entry.Seed, entry.Number); !hasCase(cases, witness.name) {
			cases = append(cases, witness)
		}
	}
	return cases
}

func hasCase(cases []testCase, name string) bool {
	return slices.ContainsFunc(cases, func(example testCase) bool { return example.name == name })
}

// check fails for a skip that is not listed, and for an entry that is no longer skipped.
// The entries of pages are required only if allPages were compared.
func (l skipList) check(cases []testCase, skips []skip, allPages bool) (problems []error) {
	unused, random, skippedRandom := maps.Clone(l.Pages), 0, 0
	for _, skip := range skips {
		matches := func(reason string) bool { return strings.Contains(skip.reason, reason) }
		i := slices.IndexFunc(unused[skip.page], matches)
		switch {
		case skip.page == "" && slices.ContainsFunc(l.Random, func(entry randomSkip) bool { return matches(entry.Reason) }):
			skippedRandom++
		case i >= 0:
			unused[skip.page] = slices.Delete(slices.Clone(unused[skip.page]), i, i+1)
		case matches(live.TooSlow):
			problems = append(problems, fmt.Errorf("%s was not compared, so run it again: %s", skip.name, skip.reason))
		default:
			problems = append(problems, fmt.Errorf("%s was skipped, and skips.yaml does not list that: %s", skip.name, skip.reason))
		}
	}
	for _, page := range slices.Sorted(maps.Keys(unused)) {
		if allPages && len(unused[page]) > 0 {
			problems = append(problems, fmt.Errorf("skips.yaml lists skips that %s no longer has: %q", page, unused[page]))
		}
	}
	for _, entry := range l.Random {
		witness := randomCase(entry.Seed, entry.Number).name
		if hasCase(cases, witness) && !slices.ContainsFunc(skips, func(s skip) bool { return s.name == witness && strings.Contains(s.reason, entry.Reason) }) {
			problems = append(problems, fmt.Errorf("skips.yaml lists %s, which is no longer skipped for %q", witness, entry.Reason))
		}
	}
	for _, example := range cases {
		if example.page == "" {
			random++
		}
	}
	if random >= 100 && skippedRandom*100 > random*l.MaxRandomPercent {
		problems = append(problems, fmt.Errorf("%d of %d random examples were skipped, which is more than %d%%", skippedRandom, random, l.MaxRandomPercent))
	}
	return problems
}

// checkReplies fails for a skipped reply whose reason is not listed, and for too many among at least a hundred.
func (l skipList) checkReplies(skips []skip, compared int) (problems []error) {
	for _, skip := range skips {
		if !slices.ContainsFunc(l.Replies, func(reason string) bool { return strings.Contains(skip.reason, reason) }) {
			problems = append(problems, fmt.Errorf("a reply in %s was skipped, and skips.yaml does not list that: %s", skip.name, skip.reason))
		}
	}
	if all := len(skips) + compared; all >= 100 && len(skips)*100 > all*l.MaxReplyPercent {
		problems = append(problems, fmt.Errorf("%d of %d replies were skipped, which is more than %d%%", len(skips), all, l.MaxReplyPercent))
	}
	return problems
}
