package markdown

import (
	"github.com/yuin/goldmark/ast"

	"github.com/docproof/docproof/gen/internal/diag"
)

// Tip is what a name tells a reader who points at it.
type Tip struct {
	Name, Type, Default, Description string
}

// withTip writes a code span or an emphasised word, in an element that carries its tip if it has one.
func (r *rendering) withTip(node ast.Node) {
	var tip *Tip
	first, startsPlain := node.FirstChild().(*ast.Text)
	last, endsPlain := node.LastChild().(*ast.Text)
	if startsPlain && endsPlain {
		tip = r.host.Tip(diag.Span{Start: first.Segment.Start, End: last.Segment.Stop})
	}
	if tip == nil {
		r.writeStandard(node)
		return
	}
	r.write(`<span class="reference" data-name="%s" data-type="%s" data-default="%s" data-description="%s">`, tip.Name, tip.Type, tip.Default, tip.Description)
	r.writeStandard(node)
	r.write("</span>")
}
