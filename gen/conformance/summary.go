package main

import (
	"cmp"
	"fmt"
	"io"
	"maps"
	"slices"
	"text/tabwriter"
	"time"
)

// summary sums up a run.
type summary struct {
	// disagreements holds the name and the first difference of each case in which the engines differ. skips have no answer to compare.
	disagreements []string
	skips         []skip
	// skippedReplies are the commands that have none, in examples that are otherwise compared.
	skippedReplies []skip

	agreeing, topics, compared, omitted counts
	ownTimes                            []time.Duration
	// liveTimes are by family.
	liveTimes map[string][]time.Duration
}

func newSummary() *summary {
	return &summary{agreeing: counts{}, topics: counts{}, compared: counts{}, omitted: counts{}, liveTimes: map[string][]time.Duration{}}
}

type counts map[string]int

func (c counts) add(more counts) {
	for name, n := range more {
		c[name] += n
	}
}

func (t *summary) add(example testCase, got comparedRun) {
	switch {
	case got.skipped != "":
		t.skips = append(t.skips, skip{example, got.skipped})
		return
	case len(got.differences) > 0:
		t.disagreements = append(t.disagreements, example.name+": "+got.differences[0])
	default:
		t.agreeing[example.source]++
	}
	for _, reason := range got.skippedReplies {
		t.skippedReplies = append(t.skippedReplies, skip{example, reason})
	}
	for _, topic := range example.topics {
		t.topics[topic]++
	}
	t.compared.add(got.compared)
	t.omitted.add(got.omitted)
	t.ownTimes, t.liveTimes[example.family] = append(t.ownTimes, got.ownTime), append(t.liveTimes[example.family], got.liveTime)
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
	section("Examples that were compared and agree", t.agreeing)
	section("Examples that were skipped", byReason(t.skips))
	section("Replies that were skipped", byReason(t.skippedReplies))
	section("Compared random examples by topic", t.topics)
	section("Parts that were compared", t.compared)
	section("Parts that were not", t.omitted)
	fmt.Fprint(table, "  No API shows: which step of admission set a field, fields behind a closed gate, plugins' verdicts and scores.\n")
	if len(t.ownTimes) > 0 {
		fmt.Fprintf(table, "\nTime per compared example\n  in process: %s\n", timing(t.ownTimes))
		fmt.Fprintf(table, "  live: %s\n", timing(slices.Concat(slices.Collect(maps.Values(t.liveTimes))...)))
	}
	for _, family := range slices.Sorted(maps.Keys(t.liveTimes)) {
		fmt.Fprintf(table, "    %s: %s\n", family, timing(t.liveTimes[family]))
	}
	return table.Flush()
}

func byReason(skips []skip) counts {
	skipped := counts{}
	for _, skip := range skips {
		skipped[skip.reason+" ("+cmp.Or(skip.page, "random")+")"]++
	}
	return skipped
}

func timing(times []time.Duration) string {
	var sum time.Duration
	for _, taken := range times {
		sum += taken
	}
	const precision = 100 * time.Microsecond
	median, mean := slices.Sorted(slices.Values(times))[len(times)/2], sum/time.Duration(len(times))
	return fmt.Sprintf("median %s, mean %s, in all %s", median.Round(precision), mean.Round(precision), sum.Round(time.Second))
}
