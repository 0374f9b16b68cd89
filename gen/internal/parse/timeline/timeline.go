// Package timeline reads a page's manifests, commands, pasted output and sentences as one timeline, from top to
// bottom. It executes nothing. Spans are offsets in the page, unless they say otherwise.
package timeline

import (
	"iter"
	"regexp"

	"github.com/docproof/docproof/gen/internal/diag"
	"github.com/docproof/docproof/gen/internal/diag/reason"
	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/parse/args"
	"github.com/docproof/docproof/gen/internal/parse/manifest"
	"github.com/docproof/docproof/gen/internal/parse/page"
	"github.com/docproof/docproof/gen/internal/parse/sentence"
)

// Page is a page, and what its project and its directives add.
type Page struct {
	Source []byte
	// Report is set for a pasted report, which need not be Markdown. It holds its blocks.
	Report []page.Block
	// Clusters are the names of the fleet, where the project or the page configures one.
	Clusters []string
	// Block returns what a fence holds.
	Block func(*page.Fence) Block
	// Nodes are those that the project or the page configures.
	Nodes []args.Place
	// File returns the manifests of the project that a value of -f names: a file, a folder or an address. Its error is
	// that of a file which is no YAML. Text returns a YAML file.
	File func(name string, recursive bool) ([]*manifest.Document, error)
	Text func(name string) (string, bool)
	// Includes are the files that the page shows by including them, in order.
	Includes []Include
	// Start are the objects that are in place before the page begins.
	Start  []*manifest.Document
	Claims []*Claim
	// Fill asks for Timeline.Blanks.
	Fill bool
}

// Block is what a fence holds. The spans of its documents are offsets in the fence's text.
type Block struct {
	Documents []*manifest.Document
	// Claimed is set if a directive takes the block out of the examples, and Skipped if that is `skip`.
	Claimed, Skipped bool
	// Unreadable is set if a part of it is not YAML.
	Unreadable bool
	// Faults are the errors in its YAML.
	Faults []diag.Diagnostic
}

// Include is a file that stands in the page as a block of that name would.
type Include struct {
	Block
	Name string
	Span diag.Span
}

// Claim is a directive about an output or a sentence.
type Claim struct {
	*page.Directive
	// Steps are taken just before the command that prints the output, or before the sentence.
	Steps []engine.Step
	// Object, if set, is the workload that the steps and the sentence are about.
	Object args.Name
}

// Timeline is a page as one timeline.
type Timeline struct {
	Steps []Step
	// Plain is set if the page's code has nothing of Karmada's. It is then about one cluster, which has the Nodes.
	Plain bool
	Nodes Nodes
	// Begins is where the section of the first step does.
	Begins int
	// Start and Fleet are the objects and the clusters that are in place before it.
	Start, Fleet []*manifest.Document
	// Statements are in page order.
	Statements []*Statement
	Reasons    []ScopedReason
	// Blanks are the prompted commands with no output, in page order. They are steps as they would be with one.
	Blanks []*Blank
	// Unshown are the manifests that it takes from files of the project, and does not show.
	Unshown []*manifest.Document
	// Clusters are those that the page names, and Listed those that its first `get clusters` shows.
	Clusters, Listed []string
	Unfollowed       []Unfollowed
	Misnamed         []Misnamed
	// UnknownWords are the faults of its commands that turn on the release of a tool, and Diagnostics the others.
	UnknownWords []UnknownWord
	Diagnostics  []diag.Diagnostic
	// Report is nil for a page.
	Report *Report

	ledger ledger
}

// Step is one step of the timeline.
type Step struct {
	engine.Step
	Line int
	// Written is the command as the page has it, on one line.
	Written string
	// ShowsError is set if the page shows the command to fail, and Implied if it shows only the manifests that the step applies.
	ShowsError, Implied bool
	Section             diag.Span
}

// Statement is a result that a page states: a pasted output or a sentence.
type Statement struct {
	// Span is the output or the sentence.
	Span diag.Span
	// Heading is that of its Section.
	Heading string
	Section diag.Span
	Claim   *Claim
	// Steps are those that print the output, or the one that reads the bindings for a sentence.
	Steps []int
	// Others are the steps that may have printed it instead.
	Others []OtherStep
	// Unchecked says why it cannot be compared, and Partial why a part of it proves nothing.
	Unchecked, Partial reason.Reason
	// Fault is set if the command lacks a flag that the output needs. The step has that flag.
	Fault *diag.Diagnostic
	// Exactly one of these is set.
	Output   *Output
	Sentence *Sentence
}

// OtherStep is another command that an output may be of, with the reason to think so.
type OtherStep struct {
	Step   int
	Reason reason.Reason
}

// Target is the sentence, or the block that holds the output.
func (s *Statement) Target() diag.Span {
	if s.Output != nil {
		return s.Output.Fence.Span
	}
	return s.Span
}

// Output is what a page shows a command to print.
type Output struct {
	Fence *page.Fence
	// InFence is where the output is in the fence's text.
	InFence diag.Span
	// Reply is set for a command that needs no engine.
	Reply *engine.Reply
	// Filter is the pattern of the grep that the output went through.
	Filter *regexp.Regexp
	// Cut is set for YAML of which grep, head or tail has kept a run of lines, for a description of which they have kept
	// any, and for the replies of several commands if there are too few.
	Cut bool
	// Grep is set in the place of Filter if it is Cut by a plain grep.
	Grep *regexp.Regexp
}

// Text returns the output.
func (o *Output) Text() string { return o.Fence.Text.String[o.InFence.Start:o.InFence.End] }

// ShowsError reports whether the output has an error of the tool's.
func (o *Output) ShowsError() bool { return isError(o.Text()) }

// Sentence is one that pairs clusters with counts or, on a plain page, says where pods are.
type Sentence struct {
	sentence.Sentence
	// Example, if set, holds the section's manifests, which the sentence is about instead of the timeline.
	Example []*manifest.Document
	// Announces is set if the sentence may tell the result of the change that comes next.
	Announces bool
	OfNodes   bool
}

// Unfollowed is a command that is not carried out, and may have changed something.
type Unfollowed struct {
	Span   diag.Span
	Reason reason.Reason
}

// Read follows a page.
func Read(p Page) *Timeline {
	r := parse(p, nil)
	if unshown := r.unshownKarmada(); len(unshown) > 0 {
		// They name clusters, and so bear on what the commands mean.
		r = parse(p, unshown)
	}
	if r.Plain {
		r.findNodes()
	}
	r.follow()
	if p.isReport() {
		r.finishReport()
	}
	return r.Timeline
}

func parse(p Page, unshown []*manifest.Document) *reader {
	r := &reader{Page: p, Timeline: &Timeline{}, lines: diag.NewLines(p.Source)}
	r.readItems()
	r.findClusters(unshown)
	r.parseCommands()
	r.attachOutputs()
	r.resolveFiles()
	return r
}

type reader struct {
	Page Page
	*Timeline
	lines *diag.Lines
	items []*item
	progress
}

// commands yields all of the page's, in order.
func (r *reader) commands() iter.Seq[*command] {
	return func(yield func(*command) bool) {
		for _, it := range r.items {
			for _, c := range it.commands {
				if !yield(c) {
					return
				}
			}
		}
	}
}
