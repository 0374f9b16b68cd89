package manifest

import (
	"strings"

	"github.com/docproof/docproof/gen/internal/diag"
	"github.com/docproof/docproof/gen/internal/diag/reason"
)

// Orphaned is the fragment of lines whose place in their object is not known.
func Orphaned(first diag.Span) Fragment {
	return Fragment{Span: first, Reason: reason.Fragment.With("an elision stands for the parents of these lines")}
}

func (p *parsed) orphans() []Fragment {
	var orphans []Fragment
	for _, i := range p.orphaned {
		orphans = append(orphans, Orphaned(p.source[i].span()))
	}
	return orphans
}

// blankOrphaned blanks the lines whose parents an elision stands for, as in
//
//	spec:
//	  ...
//	      containers:
//
// Where they belong cannot be known, so they are not judged. It returns the first line of each run.
func (m *masked) blankOrphaned() []int {
	if len(m.elisions) == 0 {
		return nil
	}
	var (
		step     = m.indentStep()
		starts   []int
		deepest  = 0 // the deepest indentation that the next line can have
		previous = -1
		elisions = m.elisions
		orphaned bool
	)
	for i, text := range m.lines {
		l := line{text: text}
		if l.content() == "" {
			continue
		}
		afterElision := false
		for len(elisions) > 0 && elisions[0].line <= i {
			afterElision = afterElision || elisions[0].line > previous+1
			elisions = elisions[1:]
		}
		if l.indent() > deepest && (orphaned || afterElision && previous >= 0 && keyLine.MatchString(text)) {
			if !orphaned {
				starts = append(starts, i)
			}
			m.lines[i], orphaned = "", true
			continue
		}
		orphaned, previous = false, i
		deepest = keyColumn(text)
		if last := l.content()[len(l.content())-1]; strings.IndexByte(":{[", last) >= 0 {
			deepest += 2*step - 1
		}
	}
	return starts
}

func keyColumn(text string) int { return len(text) - len(strings.TrimLeft(text, " -")) }

// indentStep is the most that the document indents a key's children by, where no elision is between.
func (m *masked) indentStep() int {
	step := 2
	for i := 1; i < len(m.lines); i++ {
		if strings.HasSuffix(strings.TrimSpace(m.lines[i-1]), ":") {
			step = max(step, line{text: m.lines[i]}.indent()-keyColumn(m.lines[i-1]))
		}
	}
	return step
}
