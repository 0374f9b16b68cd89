package main

import (
	"fmt"
	"io"
	"maps"
	"slices"
	"text/tabwriter"
	"time"
)

// summary sums up a run.
type summary struct {
	// disagreements names the cases in which the engines differ.
	disagreements []string

	sources, topics, compared, skipped counts
	ownTimes, liveTimes                []time.Duration
}

type counts map[string]int

func (t *summary) add(example testCase, got comparedRun) {
	t.sources[example.source]++
	for _, topic := range example.topics {
		t.topics[topic]++
	}
	for what, n := range got.compared {
		t.compared[what] += n
	}
	for why, n := range got.skipped {
		t.skipped[why] += n
	}
	t.ownTimes, t.liveTimes = append(t.ownTimes, got.ownTime), append(t.liveTimes, got.liveTime)
	if len(got.differences) > 0 {
		t.disagreements = append(t.disagreements, example.name)
	}
}

// write prints what was compared, what was not, and how long it took.
func (t *summary) write(out io.Writer) error {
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
