package override

import (
	"regexp"
	"slices"
	"strings"

	"github.com/docproof/docproof/gen/internal/diag"
	"github.com/docproof/docproof/gen/internal/parse/page"
	"github.com/docproof/docproof/gen/internal/plan"
)

// The page's structure says what a block may be. These words only tell a result from the next example's object, which
// looks the same, and say which cluster it is of.
var (
	asksForInput = regexp.MustCompile(`(?i)^\W*(?:(?:now|then|next|first|and|we|you|can|let's)\s+)*(?:suppose|assume|create|update|change|edit|save)\b|^(?:然后|再|我们)*(?:假设|请|创建|修改|更新)`)
	givesResult  = regexp.MustCompile(`(?i)\b(?:after(?:wards?)?|result(?:s|ing)?|outcome|overridden|becomes?|receives?|gets|gives|keeps|now (?:is|has|looks)|(?:will|would) (?:\w+ )?(?:be|look|have|contain|get))\b|后|结果|将|变[为成]|[得收]到`)
	otherCase    = regexp.MustCompile(`(?i)\b(?:instead|without|before|otherwise|original(?:ly)?|template|control plane)\b|之前|原始|否则|控制面`)
	condition    = regexp.MustCompile(`(?i)\b(?:if|when|with)\b|如果|若`)
	leftAlone    = regexp.MustCompile(`(?i)\b(?:others?|else\w*|rest|still|keeps?|remains?|stays?|unchanged|not)\b|其[他它余]|不|仍`)
	several      = regexp.MustCompile(`(?i)\b(?:both|policies)\b|两[个条]|这些`)

	// resultHeading is the one kind of heading that does not open a new example.
	resultHeading = regexp.MustCompile(`(?i)^(?:(?:the|expected|final) )*(?:results?|outcome):?$|^(?:预期|最终)?(?:结果|效果)$`)

	sentenceEnd = regexp.MustCompile(`[.!?]\s+|[。！？]`)
	clauseEnd   = regexp.MustCompile(`[,;，；]\s*`)
	nameChars   = regexp.MustCompile(`[A-Za-z0-9](?:[\w.-]*\w)?`)

	reading  = command(`get|describe`)
	changing = command(`patch|scale|set|label|annotate|edit|rollout|delete`)
)

// command matches a line on which a tool has one of some subcommands.
func command(subcommands string) *regexp.Regexp {
	return regexp.MustCompile(`\b(?:kubectl|karmadactl|k)(?:\s+-\S+(?:\s+[^\s-]\S*)?)*\s+(?:` + subcommands + `)\s`)
}

// prose is a page's text around its blocks.
type prose struct {
	source  []byte
	outline []page.Block
}

func readProse(source []byte) prose { return prose{source, page.Outline(source)} }

func (p prose) readsObjects(span diag.Span) bool { return reading.Match(p.source[span.Start:span.End]) }

func (p prose) changesObjects(span diag.Span) bool {
	return changing.Match(p.source[span.Start:span.End])
}

// above returns the blocks of the outline that start before a fence.
func (p prose) above(fence *page.Fence) []page.Block {
	count, _ := slices.BinarySearchFunc(p.outline, fence.Span.Start, func(b page.Block, offset int) int {
		if b.Fence != nil {
			return b.Fence.Span.Start - offset
		}
		return b.Text.Offset(0) - offset
	})
	return p.outline[:count]
}

// sectionNames reports whether the prose of a fence's section has a name before it comes to that fence.
func (p prose) sectionNames(fence *page.Fence, name string) bool {
	for _, b := range slices.Backward(p.above(fence)) {
		if b.Kind != page.CodeBlock && len(leadIn(b.Text.String).among([]string{name})) > 0 {
			return true
		}
		if b.Kind == page.HeadingBlock {
			break
		}
	}
	return false
}

// leadIn is the sentence that introduces a block.
type leadIn string

func (p prose) leadInOf(b *plan.Block) leadIn {
	for _, above := range slices.Backward(p.above(b.Fence)) {
		switch above.Kind {
		case page.CodeBlock, page.HeadingBlock:
			return ""
		case page.ParagraphBlock:
			sentences := sentenceEnd.Split(strings.TrimRight(strings.Join(strings.Fields(above.Text.String), " "), ".。"), -1)
			return leadIn(sentences[len(sentences)-1])
		}
	}
	return ""
}

type role int

const (
	unstated role = iota
	input
	result
)

// role goes by the last clause that gives one, since that is nearest to the block.
func (l leadIn) role() role {
	for _, clause := range slices.Backward(clauseEnd.Split(string(l), -1)) {
		switch {
		case asksForInput.MatchString(clause):
			return input
		case givesResult.MatchString(clause):
			return result
		}
	}
	return unstated
}

// supposes reports whether the sentence is about another case than the policy as it is shown. A condition before a
// policy's first result is only that the policy is applied.
func (l leadIn) supposes(isFirst bool) bool {
	return otherCase.MatchString(string(l)) || !isFirst && condition.MatchString(string(l))
}

func (l leadIn) mayBeOfOtherClusters() bool { return leftAlone.MatchString(string(l)) }

func (l leadIn) isOfSeveralPolicies() bool { return several.MatchString(string(l)) }

// among returns those of some names that the sentence has.
func (l leadIn) among(names []string) []string {
	words := nameChars.FindAllString(string(l), -1)
	return slices.DeleteFunc(slices.Clone(names), func(name string) bool { return !slices.Contains(words, name) })
}
