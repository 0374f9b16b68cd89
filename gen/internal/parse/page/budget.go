package page

import (
	"bytes"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
)

// inlineBudget bounds a page's inline parsing, which is quadratic: each bracket, star or backtick may
// cost a scan of its whole paragraph. It allows about half a second.
const inlineBudget = 500_000_000

type budget struct{ spent, lastCharged int }

var budgetKey = parser.NewContextKey()

func (b *budget) exceeded() bool { return b.spent > inlineBudget }

// budgetParser charges for each such character. Once the budget is spent, it takes them as plain text.
type budgetParser struct{}

func (budgetParser) Trigger() []byte { return []byte("[]!*_~`<{") }

func (budgetParser) Parse(parent ast.Node, reader text.Reader, context parser.Context) ast.Node {
	state, lines := context.Get(budgetKey).(*budget), parent.Lines()
	_, rest := reader.PeekLine()
	if !state.exceeded() {
		state.spent += lines.At(lines.Len()-1).Stop - lines.At(0).Start
		state.lastCharged = rest.Start
		return nil
	}
	rest = rest.TrimRightSpace(reader.Source())
	reader.Advance(rest.Len())
	return ast.NewTextSegment(rest)
}

// budgetedReferences charges for reading link definitions, which is quadratic in a paragraph's lines.
type budgetedReferences struct{}

func (budgetedReferences) Transform(paragraph *ast.Paragraph, reader text.Reader, context parser.Context) {
	state, lines := context.Get(budgetKey).(*budget), paragraph.Lines()
	if lines.Len() == 0 || state.exceeded() {
		return
	}
	if first := lines.At(0); bytes.HasPrefix(bytes.TrimSpace(first.Value(reader.Source())), []byte("[")) {
		state.spent, state.lastCharged = state.spent+lines.Len()*lines.Len(), first.Start
	}
	if !state.exceeded() {
		parser.LinkReferenceParagraphTransformer.Transform(paragraph, reader, context)
	}
}
