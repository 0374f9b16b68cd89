package main

import (
	"fmt"
	"io"
	"maps"
	"slices"
	"text/tabwriter"
	"time"
)

// Tally sums up a run.
type Tally struct {
	// Disagreements names the cases in which the engines differ.
	Disagreements []string

	sources, topics, compared, skipped counts
	ownTimes, liveTimes                []time.Duration
}

type counts map[string]int

func (c *counts) add(name string, n int) {
	if *c == nil {
		*c = counts{}
	}
	(*c)[name] += n
}

func (t *Tally) add(example Case, got outcome) {
	t.sources.add(example.Source, 1)
	for _, topic := range example.Topics {
		t.topics.add(topic, 1)
	}
	for what, n := range got.Compared {
		t.compared.add(what, n)
	}
	for why, n := range got.Skipped {
		t.skipped.add(why, n)
	}
	t.ownTimes, t.liveTimes = append(t.ownTimes, got.ownTime), append(t.liveTimes, got.liveTime)
	if len(got.Differences) > 0 {
		t.Disagreements = append(t.Disagreements, example.Name)
	}
}

// Write prints what was compared, what was not, and how long it took.
func (t *Tally) Write(out io.Writer) error {
	table := tabwriter.NewWriter(out, 8, 0, 0, ' ', tabwriter.AlignRight)
	section := func(title string, rows counts) {
		fmt.Fprintf(table, "\n%s\n", title)
		for _, name := range slices.Sorted(maps.Keys(rows)) {
			fmt.Fprintf(table, "%d\t  %s\n", rows[name], name)
		}
	}
	section("Examples", t.sources)
	section("Random examples by topic", t.topics)
	section("Compared", t.compared)
	section("Not compared", t.skipped)
	fmt.Fprint(table, "  No API shows: which step of admission set a field, fields behind a closed gate, plugins' verdicts and scores.\n")
	fmt.Fprintf(table, "\nTime per example\n  in process  %s\n  live        %s\n", timing(t.ownTimes), timing(t.liveTimes))
	return table.Flush()
}

func timing(times []time.Duration) string {
	var sum time.Duration
	for _, taken := range times {
		sum += taken
	}
	const precision = 100 * time.Microsecond
	median, mean := slices.Sorted(slices.Values(times))[len(times)/2], sum/time.Duration(len(times))
	return fmt.Sprintf("median %s, mean %s", median.Round(precision), mean.Round(precision))
}
