package markdown

import (
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/text"

	"github.com/docproof/docproof/gen/internal/diag"
)

// Sentence is a stretch of a paragraph, and the trusted text that goes before and after it.
type Sentence struct {
	Span          diag.Span
	Before, After string
}

// writeSentences writes a block's inline content with its sentences framed. Plain text is cut where a sentence
// starts or ends. Emphasis, links and code are not, so the frame grows to hold them whole.
func (r *rendering) writeSentences(block ast.Node, sentences []Sentence) {
	open := false
	// reach opens and closes frames before a piece that covers the given offsets.
	reach := func(start, end int) {
		if open && sentences[0].Span.End <= start {
			r.trusted(sentences[0].After)
			sentences, open = sentences[1:], false
		}
		if !open && len(sentences) > 0 && sentences[0].Span.Start < end {
			r.trusted(sentences[0].Before)
			open = true
		}
	}
	for child := block.FirstChild(); child != nil; child = child.NextSibling() {
		plain, isText := child.(*ast.Text)
		if !isText {
			end := len(r.source)
			if next := child.NextSibling(); next != nil {
				end = next.Pos()
			}
			reach(child.Pos(), end)
			r.node(child)
			r.closeEnded()
			continue
		}
		for start, stop := plain.Segment.Start, plain.Segment.Stop; ; {
			reach(start, start+1)
			end := stop
			if len(sentences) > 0 {
				if end = sentences[0].Span.Start; open {
					end = sentences[0].Span.End
				}
			}
			if end <= start || end > stop {
				end = stop
			}
			piece := ast.NewTextSegment(text.NewSegment(start, end))
			piece.SetRaw(plain.IsRaw())
			piece.SetSoftLineBreak(end == stop && plain.SoftLineBreak())
			piece.SetHardLineBreak(end == stop && plain.HardLineBreak())
			r.writeStandard(piece)
			if start = end; end == stop {
				break
			}
		}
	}
	for _, sentence := range sentences {
		if !open {
			r.trusted(sentence.Before)
		}
		r.trusted(sentence.After)
		open = false
	}
}
