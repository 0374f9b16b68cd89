package plan

import (
	"cmp"
	"slices"

	"github.com/docproof/docproof/gen/internal/diag"
	"github.com/docproof/docproof/gen/internal/diag/reason"
	"github.com/docproof/docproof/gen/internal/parse/timeline"
)

// Gap is a part of a page that is left unchecked.
type Gap struct {
	Span   diag.Span
	Reason reason.Reason
}

func (p *Page) leaveUnchecked(at diag.Span, why reason.Reason) {
	p.Gaps = append(p.Gaps, Gap{at, why})
}

// texts holds, for each diag.TextID from 1, what moves a diagnostic from that text into a file and reports it.
type texts []func(diag.Diagnostic)

func (t *texts) add(report func(diag.Diagnostic)) diag.TextID {
	*t = append(*t, report)
	return diag.TextID(len(*t))
}

// Report moves a diagnostic from its text to the file where the fault was written. A check does not call it: the
// driver reports what results hold.
func (p *Page) Report(found diag.Diagnostic) {
	in := found.In
	found.In = 0
	switch in {
	case 0:
		p.Diagnostics = append(p.Diagnostics, found)
	case diag.Nowhere:
	default:
		(*p.texts)[in-1](found)
	}
}

// ReportIn reports diagnostics that count in a text, unless they name another.
func (p *Page) ReportIn(text diag.TextID, diagnostics ...diag.Diagnostic) {
	for _, found := range diagnostics {
		found.In = cmp.Or(found.In, text)
		p.Report(found)
	}
}

// Withdraw takes back diagnostics that the page shows on purpose.
func (p *Page) Withdraw(expected []diag.Diagnostic) {
	if len(expected) > 0 {
		p.Diagnostics = slices.DeleteFunc(p.Diagnostics, func(found diag.Diagnostic) bool { return slices.Contains(expected, found) })
	}
}

// Findings returns the diagnostics that stand once the page is checked. Those about a gate that the page names do not,
// and none has a fix if it is in doubt which release the page describes.
func (p *Page) Findings() (findings []diag.Diagnostic) {
	for _, found := range p.Diagnostics {
		if found.Gate != "" && !p.IsYAML && timeline.NamesGate(p.Source, found.Gate) {
			continue
		}
		if p.releaseInDoubt {
			found.Fix = nil
		}
		findings = append(findings, found)
	}
	return findings
}

// fail deals with an error in something that the page asked for, and that has no result of its own.
func (p *Page) fail(err error, at diag.Span) error {
	unchecked, err := diag.Classify(err, true, at, p.Report)
	if unchecked != nil {
		p.leaveUnchecked(at, unchecked.Reason())
	}
	return err
}
