package driver

import (
	"context"
	"crypto/sha256"
	"fmt"
	"path"
	"slices"

	"github.com/docproof/docproof/gen/internal/check"
	"github.com/docproof/docproof/gen/internal/check/tutorial"
	"github.com/docproof/docproof/gen/internal/check/verbs"
	"github.com/docproof/docproof/gen/internal/diag"
	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/parse/args"
	"github.com/docproof/docproof/gen/internal/parse/manifest"
	"github.com/docproof/docproof/gen/internal/parse/page"
	"github.com/docproof/docproof/gen/internal/parse/timeline"
)

// followHistory reads the page as one history, and judges its pasted output and its sentences.
func (c *checker) followHistory(ctx context.Context, claims []*claim, defaults args.Values) (err error) {
	read := timeline.Page{
		Source: c.file.Source, Nodes: defaults.Nodes, File: c.manifestsNamed, Text: c.textOf,
		Block: func(fence *page.Fence) timeline.Block { return c.heldBy(fence, claims) },
	}
	for _, place := range defaults.Clusters {
		read.Clusters = append(read.Clusters, place.Name)
	}
	for _, cl := range slices.Concat(c.givens, claims) {
		for _, place := range cl.args.Clusters {
			read.Clusters = append(read.Clusters, place.Name)
		}
		// The page has one cluster, so the last list of nodes counts for all of it.
		if cl.args.Own(args.Nodes) && (cl.verb.Role == check.Statement || cl.verb.Role == check.SetDefaults) {
			read.Nodes = cl.args.Nodes
		}
		if cl.verb.Role == check.Statement && cl.fault == nil {
			var steps []engine.Step
			steps, cl.fault = c.stepsOf(cl)
			read.Claims = append(read.Claims, &timeline.Claim{Directive: cl.Directive, Steps: steps, Object: cl.args.Object})
		}
	}
	if len(read.Claims) == 0 && !timeline.MayStateResults(read.Source, read.Clusters) {
		return nil
	}
	for _, b := range c.blocks {
		if b.include != nil {
			held := timeline.Block{Documents: b.Documents, Aside: b.owner != nil, Unreadable: b.checkUsable() != nil}
			read.Includes = append(read.Includes, timeline.Include{Block: held, Name: path.Base(b.include.Path), Span: b.include.Span})
		}
	}
	for _, name := range defaults.Use {
		read.Start = append(read.Start, c.manifestsOf(name)...)
	}
	for _, document := range read.Start {
		if document.IsCluster() {
			read.Clusters = append(read.Clusters, document.Name)
		}
	}
	told := c.readHistory(read)
	if len(told.Statements) == 0 {
		return nil
	}
	c.reportIn(0, c.judgeOf(defaults).inDoubt(told.Diagnostics)...)
	for _, command := range told.Unfollowed {
		c.leaveUnchecked(command.Span, command.Reason, false)
	}
	c.stated, err = c.judgeHistory(ctx, defaults, tutorial.Page{
		Timeline: told, Source: read.Source,
		ArgsIn: func(span diag.Span) args.Values {
			for _, given := range slices.Backward(c.givens) {
				if span.Contains(given.Span.Start) {
					return given.args
				}
			}
			return defaults
		},
		HasClaims: func(section diag.Span) bool {
			return slices.ContainsFunc(claims, func(cl *claim) bool { return cl.verb.ShowsPlacement && section.Contains(cl.Span.Start) })
		},
	})
	return err
}

// reading is a page's history as it is with no file of the project at hand.
type reading struct {
	*timeline.Timeline
	// lookups tell whether a page has a file that was looked for in vain.
	lookups []func(timeline.Page) bool
}

// readHistory reads a page once for the versions in which it is unchanged, unless other files have a hand in it.
func (c *checker) readHistory(read timeline.Page) *timeline.Timeline {
	if len(read.Claims)+len(read.Includes)+len(read.Start)+len(read.Nodes) > 0 {
		return timeline.Read(read)
	}
	key := sha256.Sum256(fmt.Appendf(nil, "%q %s", read.Clusters, read.Source))
	shared, _ := c.Cache.readings.get(key, len(read.Source)/pageLightness, func() (alone reading, _ error) {
		withoutFiles := read
		withoutFiles.File = func(name string, recursive bool) []*manifest.Document {
			alone.lookups = append(alone.lookups, func(p timeline.Page) bool { return p.File(name, recursive) != nil })
			return nil
		}
		withoutFiles.Text = func(name string) (string, bool) {
			alone.lookups = append(alone.lookups, func(p timeline.Page) bool {
				_, found := p.Text(name)
				return found
			})
			return "", false
		}
		alone.Timeline = timeline.Read(withoutFiles)
		return alone, nil
	})
	if slices.ContainsFunc(shared.lookups, func(finds func(timeline.Page) bool) bool { return finds(read) }) {
		return timeline.Read(read)
	}
	own := *shared.Timeline
	own.Diagnostics = slices.Clone(own.Diagnostics)
	return &own
}

// heldBy returns the manifests of a fence. One that a step applies does not count as applied where it stands.
func (c *checker) heldBy(fence *page.Fence, claims []*claim) (held timeline.Block) {
	for _, b := range c.blocks {
		if b.fence.Span == fence.Span && b.include == nil {
			held.Documents, held.Aside, held.Unreadable = b.Documents, b.owner != nil, b.checkUsable() != nil
		}
	}
	for _, cl := range claims {
		held.Skipped = held.Skipped || cl.verb.Role == check.Exempt && cl.Fence != nil && cl.Fence.Span == fence.Span
		held.Aside = held.Aside || slices.ContainsFunc(cl.args.Steps, func(step args.Step) bool { return slices.Contains(step.Apply, fence.ID) })
	}
	return held
}

// stepsOf returns a directive's own steps. Defaults have none in a history, where each would be taken many times.
func (c *checker) stepsOf(cl *claim) (steps []engine.Step, err error) {
	if !cl.args.Own(args.Steps) {
		return nil, nil
	}
	for _, step := range cl.args.Steps {
		sources, err := c.fetchAll(&inputs{}, cl.Span, step.Apply, true)
		if err != nil {
			return nil, err
		}
		change := step.Unresolved()
		for _, source := range sources {
			change.Apply = append(change.Apply, source.Object)
		}
		steps = append(steps, change)
	}
	return steps, nil
}

// statedUnder returns the verdicts on what a directive is about.
func (c *checker) statedUnder(directive *page.Directive) []tutorial.Verdict {
	return slices.DeleteFunc(slices.Clone(c.stated), func(v tutorial.Verdict) bool { return v.Claim == nil || v.Claim.Directive != directive })
}

// maxDifferences bounds the findings in one output that has no directive. Past a few, it is stale as a whole.
const maxDifferences = 3

// enterStatements counts every verdict, and reports and records those that no directive has.
func (c *checker) enterStatements() {
	var together []tutorial.Verdict
	for i, v := range c.stated {
		tally, anchor := &c.file.Counts.Sentences, check.AfterSentence
		if v.Output != nil {
			tally, anchor = &c.file.Counts.Outputs, check.BeforeBlock
			// What is compared as output is no longer YAML that was left unchecked.
			first, last := c.lines.Number(v.Span.Start), c.lines.Number(v.Span.End)
			c.file.Unchecked = slices.DeleteFunc(c.file.Unchecked, func(u Unchecked) bool { return first <= u.Line && u.Line <= last })
		}
		if tally.count(v); v.Partial != "" && v.Holds() {
			c.leaveUnchecked(v.Span, "the output is verified only in part: "+v.Partial, false)
		}
		switch {
		case v.Claim != nil:
			continue
		case v.Unchecked != "" && v.Output != nil:
			c.leaveUnchecked(v.Span, "the output is not checked: "+v.Unchecked, false)
		case v.Unchecked != "":
			c.leaveUnchecked(v.Span, "the sentence is not checked: "+v.Unchecked, false)
		default:
			for _, difference := range v.Differences[:min(len(v.Differences), maxDifferences)] {
				difference.Fix = nil
				c.report(difference)
			}
		}
		// The outputs of one block share a result.
		if together = append(together, v); i+1 == len(c.stated) || c.stated[i+1].Target() != v.Target() {
			c.recordStated(together, anchor)
			together = nil
		}
	}
}

func (c *checker) recordStated(verdicts []tutorial.Verdict, anchor check.Anchor) {
	if first := verdicts[0]; c.Keep >= KeepResults && (first.Output == nil || first.Output.Fence.Opening != diag.Span{}) {
		verb := verbs.All[slices.IndexFunc(verbs.All, func(verb *check.Verb) bool { return verb.Role == check.Statement && verb.Anchor == anchor })]
		result := check.ResultOf(verdicts)
		result.Verb, result.Title, result.Inline, result.Heading = verb.Name, verb.Title, anchor == check.AfterSentence, first.Heading
		c.record(first.Span, result)
	}
}

// Tally counts the pasted outputs, or the sentences, by how they came out. Partial ones are among the Verified.
type Tally struct {
	Verified  int `json:"verified"`
	Partial   int `json:"partial"`
	Differing int `json:"differing"`
	Unchecked int `json:"unchecked"`
}

func (t *Tally) count(v tutorial.Verdict) {
	switch {
	case v.Holds() && v.Partial != "":
		t.add(Tally{Verified: 1, Partial: 1})
	case v.Holds():
		t.Verified++
	case len(v.Differences) > 0 && (v.Unchecked == "" || v.Claim != nil):
		t.Differing++
	default:
		t.Unchecked++
	}
}

func (t *Tally) add(more Tally) {
	t.Verified += more.Verified
	t.Partial += more.Partial
	t.Differing += more.Differing
	t.Unchecked += more.Unchecked
}
