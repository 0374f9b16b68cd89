package explain

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/parse/args"
	"github.com/docproof/docproof/gen/internal/parse/page"
	"github.com/docproof/docproof/gen/internal/parse/timeline"
	"github.com/docproof/docproof/gen/internal/plan"
	"github.com/docproof/docproof/gen/internal/scenario"
	"github.com/docproof/docproof/gen/internal/util/jsontree"
)

// This file reads the few things that a report's prose states in a set form. Each gets a note, since it may be misread.

// sentence has no quotes or marks of emphasis, and line is where it starts.
type sentence struct {
	text string
	line int
}

var (
	sentenceEnd = regexp.MustCompile(`[.?!](?:\s|$)|[。？！]|$`)
	emphasis    = strings.NewReplacer("`", "", `"`, "", "**", "")
)

func sentencesIn(files []*plan.LooseFile) (all []sentence) {
	for _, file := range files {
		for _, block := range file.Outline {
			text := block.Text.String
			for start := 0; block.Kind == page.ParagraphBlock && start < len(text); {
				end := start + sentenceEnd.FindStringIndex(text[start:])[1]
				all = append(all, sentence{emphasis.Replace(text[start:end]), file.Lines.Number(block.Text.Offset(start))})
				start = end
			}
		}
	}
	return all
}

func (q *inquiry) mentionsKarmada() bool {
	return slices.ContainsFunc(q.Loose, func(file *plan.LooseFile) bool {
		return file.Outline != nil && strings.Contains(strings.ToLower(file.Text.String), "karmada")
	})
}

// takeSettings turns on the gates and flags that a report names, as a tutorial's are.
func (q *inquiry) takeSettings() error {
	for _, file := range q.Loose {
		if file.Outline == nil {
			continue
		}
		for _, named := range timeline.TurnedOn(file.Source) {
			known, err := q.Runner.Knows(q.Context, named)
			if err != nil {
				return err
			}
			both := q.Args.Settings.Over(named)
			if known && len(both.Describe()) > len(q.Args.Settings.Describe()) {
				q.Args.Settings = both
				q.Runner.Settings = q.Runner.Settings.Over(named)
				q.note("%s is on, since the report names it", strings.TrimSuffix(named.Describe()[0], "=true"))
			}
		}
	}
	return nil
}

var (
	speaksOfRoom = regexp.MustCompile(`(?i)\b(?:room|capacit(?:y|ies)|free|allocatable|fits?|holds?|space)\b`)
	// The groups of statedRoom are a cluster, an amount and its unit. It is one item of a list.
	statedRoom = regexp.MustCompile(`(?m)(?:^|[:,;(]|\band\b)[-* \t]*(?:[Cc]luster )?([a-z][a-z0-9-]*)(?: ?[:=]| has| with| fits| holds| can (?:hold|fit|take))?` +
		`(?: room for| space for)? (\d{1,6})(?: (?:free|more))?(?: ?(?i:(pod|cpu|core|replica)s?)\b|[ \t]*$|\b[,;.)]| and\b)`)
	roomUnits = map[string]string{"pod": "pods", "replica": "pods", "cpu": "cpu", "core": "cpu"}
)

// takeRoom reads a sentence like "Room: east 10 pods, west 8".
func (q *inquiry) takeRoom() {
	for _, said := range q.prose {
		places := roomStatedIn(said.text)
		if len(places) > 1 && !q.hasClusters() && q.hasPolicy() {
			q.room = places
			q.note("The room of %s is read from line %d; --clusters takes its place", strings.Join(namesOf(places), ", "), said.line)
			return
		}
	}
}

func roomStatedIn(text string) (places []args.Place) {
	if !speaksOfRoom.MatchString(text) {
		return nil
	}
	var unit string
	for at := statedRoom.FindStringSubmatchIndex(text); at != nil; at = statedRoom.FindStringSubmatchIndex(text) {
		if at[6] >= 0 {
			unit = roomUnits[strings.ToLower(text[at[6]:at[7]])]
		}
		name := text[at[2]:at[3]]
		if unit == "" || indexOf(places, name) >= 0 || len(places) == engine.MaxClusters {
			return nil
		}
		places = append(places, args.Place{Name: name, Resources: map[string]string{unit: text[at[4]:at[5]]}})
		// The mark that ends one item begins the next. The tilde keeps the rest from starting a line.
		text = "~" + text[max(at[5], at[7]):]
	}
	return places
}

// event is something that a report tells of, as steps.
type event struct {
	steps []engine.Step
	note  string
}

func stepsOf(events []event) (steps []engine.Step) {
	for _, e := range events {
		steps = append(steps, e.steps...)
	}
	return steps
}

func (q *inquiry) noteEvents(events []event) {
	for _, e := range events {
		q.note("%s; --steps takes the place of that", e.note)
	}
}

// scaling is the counts that a report's prose takes a workload through. From is empty if it starts as written.
type scaling struct {
	from   []int32
	events []event
}

var (
	// The groups of statedScale are the count to start from, and the text with those that follow.
	statedScale = regexp.MustCompile(`(?i)\b(?:scal(?:e|ed|ing)|(?:rais|increas|lower|reduc|chang)(?:e|ed|ing)? (?:the |its )?replicas)\b[^\d]{0,30}?\s(?:from (\d{1,5})(?: replicas?)?\s)?` +
		`(to \d{1,5}\b(?:(?: replicas?)?,?\s(?:and\s)?(?:then\s)?(?:(?:back|up|down)\s)?to \d{1,5}\b)*)(\s+(?:member|cluster|node|region|zone))?`)
	number = regexp.MustCompile(`\d+`)
)

// scaling reads sentences like "I scale it from 2 to 5, and then to 9".
func (q *inquiry) scaling(workload *scenario.Object) (read scaling) {
	if workload == nil || !workload.HasPods() {
		return read
	}
	for _, said := range q.prose {
		match := statedScale.FindStringSubmatch(said.text)
		if match == nil || match[3] != "" {
			continue
		}
		if match[1] != "" && len(read.events) == 0 {
			read.from = []int32{countIn(match[1])}
		}
		scaled := event{note: fmt.Sprintf("The counts to scale to are read from line %d", said.line)}
		for _, digits := range number.FindAllString(match[2], -1) {
			scaled.steps = append(scaled.steps, engine.Step{Scale: new(countIn(digits))})
		}
		read.events = append(read.events, scaled)
	}
	return read
}

func countIn(digits string) int32 {
	count, _ := strconv.ParseInt(digits, 10, 32) // there are at most five
	return int32(count)
}

var speaksOfFailure = regexp.MustCompile(`(?i)crash|unhealthy|not healthy|fail|evict|migrat|\bmove|died|OOM|BackOff|崩溃|故障|迁移|不健康`)

// failures returns the clusters that a report shows to be down, and the failure of a workload's pods if it tells of
// one and the policy has application failover.
func (q *inquiry) failures(evidence *scenario.Evidence, workload engine.Ref) (events []event) {
	for _, name := range q.shown.notReady {
		events = append(events, event{[]engine.Step{{Down: name}}, "The report shows " + name + " as not ready, so it is taken to go down after the start"})
	}
	states := evidence.Result.Trials[0].Branches[0].States
	binding, _ := states[len(states)-1].Binding(workload)
	at := slices.IndexFunc(q.prose, func(said sentence) bool { return speaksOfFailure.MatchString(said.text) })
	if at < 0 || binding.Policy == nil || len(binding.Targets) == 0 || q.written.Find(*binding.Policy) == nil {
		return events
	}
	policy := jsontree.DecodeMap(q.written.Find(*binding.Policy).Admission.Stored.JSON)
	seconds, failsOver := jsontree.Int(policy, "spec", "failover", "application", "decisionConditions", "tolerationSeconds")
	if !failsOver {
		return events
	}
	named := slices.IndexFunc(binding.Targets, func(target engine.Target) bool { return strings.Contains(q.prose[at].text, target.Cluster) })
	cluster := binding.Targets[max(named, 0)].Cluster
	return append(events, event{
		steps: []engine.Step{{Unhealthy: cluster}, {WaitSeconds: new(int64(max(seconds, 1)))}},
		note:  fmt.Sprintf("Line %d tells of a failure, so the pods are taken to fail on %s for the policy's tolerationSeconds", q.prose[at].line, cluster),
	})
}
