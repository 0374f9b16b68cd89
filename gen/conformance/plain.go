package main

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"slices"
	"strings"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/docproof/docproof/gen/conformance/internal/realcluster"
	"github.com/docproof/docproof/gen/internal/check/pasted"
	"github.com/docproof/docproof/gen/internal/engine"
)

// transcriber runs the commands of a plain request with the kubectl program.
type transcriber interface {
	Transcribe(ctx context.Context, request engine.Request) ([]realcluster.Output, error)
}

// clustersAtOnce is more than there may be cores, since a cluster spends much of its time waiting for timers.
const clustersAtOnce = 4

// What replies are counted as.
const (
	wholeReplies   = "replies of the kubectl program"
	partialReplies = "replies of the kubectl program, in part"
)

func (e enginePair) comparePlainCases(ctx context.Context, cases []testCase, total *summary, out io.Writer) error {
	var mu sync.Mutex
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(clustersAtOnce)
	for _, example := range cases {
		group.Go(func() error {
			got, outputs, err := e.comparePlain(ctx, example.request)
			if err != nil {
				return fmt.Errorf("%s: %w", example.name, err)
			}
			mu.Lock()
			defer mu.Unlock()
			total.add(example, got)
			if len(got.differences) > 0 {
				fmt.Fprintf(out, "\n%s\n", transcript(example.name, got, outputs))
			}
			return nil
		})
	}
	return group.Wait()
}

// comparePlain asks the real cluster first, since our own needs to know which way the scheduler's ties went.
func (e enginePair) comparePlain(ctx context.Context, request engine.Request) (comparedRun, []realcluster.Output, error) {
	got, start := comparedRun{comparison: newComparison(), request: request}, time.Now()
	if slices.ContainsFunc(request.Steps(), func(step engine.Step) bool { return step.Command == nil }) {
		got.skipped = "live: a step on a plain cluster is no command"
		return got, nil, nil
	}
	outputs, err := e.plain.Transcribe(ctx, request)
	if err != nil {
		return got, nil, err
	}
	got.liveTime = time.Since(start)
	for _, everyTie := range []bool{false, true} {
		own, err := e.own.Run(ctx, withPlacements(request, outputs, everyTie))
		if err != nil {
			return got, nil, err
		}
		got.comparison = compareOutputs(request, own, outputs)
		if len(got.differences) == 0 {
			break
		}
	}
	got.ownTime = time.Since(start) - got.liveTime
	return got, outputs, nil
}

// withPlacements has each command show where the real pods were. That only picks among the nodes that tie.
func withPlacements(request engine.Request, outputs []realcluster.Output, everyTie bool) engine.Request {
	plain := *request.Plain
	plain.Steps, plain.EveryTie = nil, everyTie
	for i, step := range request.Steps() {
		command := *step.Command
		command.Shown = outputs[i].Pods
		plain.Steps = append(plain.Steps, engine.Step{Command: &command})
	}
	request.Plain = &plain
	return request
}

// compareOutputs requires one branch of ours to account for every output, and returns the comparison with the nearest.
func compareOutputs(request engine.Request, own engine.Result, outputs []realcluster.Output) comparison {
	c := newComparison()
	switch {
	case hasNoVerdict(own.Problem):
		c.skipped = "in process: " + own.Problem.Message
		return c
	case own.Problem != nil || len(own.Trials) == 0:
		c.differ("the real cluster ran the commands, and in process the problem is %s", problemText(own.Problem))
		return c
	}
	var all []comparison
	for _, branch := range own.Trials[0].Branches {
		c := newComparison()
		c.outputs(request, branch, outputs)
		all = append(all, c)
	}
	return slices.MinFunc(all, func(a, b comparison) int { return cmp.Compare(len(a.differences), len(b.differences)) })
}

func (c *comparison) outputs(request engine.Request, branch engine.Branch, outputs []realcluster.Output) {
	page := pasted.Output{Plain: true, Placed: true}
	for _, object := range request.Objects {
		page.Known = append(page.Known, object.Ref)
		if object.IsNode() {
			page.Clusters = append(page.Clusters, object.Name)
		}
	}
	for i, step := range request.Steps() {
		for _, made := range step.Makes() {
			page.Known = append(page.Known, made.Ref)
		}
		page.Command, page.Text, page.Block = *step.Command, outputs[i].Text, outputs[i].Text
		c.output(fmt.Sprintf("command %d (%s)", i+1, strings.Join(realcluster.Words(page.Command), " ")), page, outputs[i].Failed, *branch.States[i+1].Reply)
	}
	if len(c.compared) == 0 && len(c.differences) == 0 {
		c.skipped = "no reply has a verdict"
	}
}

// output judges what kubectl printed as if a page had pasted it. Beyond that, both sides must fail or neither.
func (c *comparison) output(what string, printed pasted.Output, failed bool, reply engine.Reply) {
	if reply.Unsupported != "" {
		c.skippedReplies = append(c.skippedReplies, reply.Unsupported)
		return
	}
	ours := pasted.Printed(reply)
	if failed != (len(reply.Errors) > 0) {
		c.differ("%s: only one side fails; in process it prints\n%s", what, ours)
		return
	}
	if strings.TrimSpace(printed.Text+ours) == "" {
		c.compared[wholeReplies]++
		return
	}
	if strings.TrimSpace(printed.Text) == "" {
		c.differ("%s: kubectl prints nothing; in process it prints\n%s", what, ours)
		return
	}
	switch verdict := pasted.Compare(printed, reply); {
	case len(verdict.Differences) > 0:
		first := verdict.Differences[0]
		c.differ("%s: %s: kubectl has %q, and in process it is %q", what, first.Message, first.Stated, first.Actual)
	case !verdict.Unchecked.IsZero():
		c.skippedReplies = append(c.skippedReplies, verdict.Unchecked.Text)
	case !verdict.Partial.IsZero():
		c.compared[partialReplies]++
		c.omitted["parts of replies: "+verdict.Partial.Text]++
	default:
		c.compared[wholeReplies]++
	}
}

// transcript writes the real cluster's answers as a tutorial, so that checking it in process shows the disagreement.
func transcript(name string, got comparedRun, outputs []realcluster.Output) string {
	var page pageWriter
	page.heading(name, got.differences)
	page.WriteString("\n```console\n")
	for i, step := range got.request.Steps() {
		fmt.Fprintf(&page, "$ %s", commandLine(*step.Command))
		if objects := step.Objects(); len(objects) > 0 {
			page.WriteString(" <<'EOF'\n")
			for _, object := range objects {
				fmt.Fprintf(&page, "---\n%s\n", object.JSON)
			}
			page.WriteString("EOF")
		}
		fmt.Fprintln(&page, strings.TrimRight("\n"+outputs[i].Text, "\n"))
	}
	page.WriteString("```\n")
	return page.String()
}

func commandLine(command engine.Command) string {
	line := "kubectl"
	if command.Piped != nil {
		line = commandLine(*command.Piped) + " | " + line
	}
	for _, word := range realcluster.Words(command) {
		if strings.ContainsAny(word, " \t\n\"'\\$`{}[]()<>|&;*?!#") {
			word = "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
		}
		line += " " + word
	}
	return line
}
