package reference

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"

	"github.com/docproof/docproof/gen/internal/check"

	"github.com/docproof/docproof/gen/internal/check/reference/prose"
	"github.com/docproof/docproof/gen/internal/diag"
	"github.com/docproof/docproof/gen/internal/diag/reason"
	"github.com/docproof/docproof/gen/internal/engine/catalog"
)

// verdict is that on one reference. With no fault and no reason, it is verified.
type verdict struct {
	span   diag.Span
	fault  *diag.Diagnostic
	reason reason.Reason
	// mayBeNewer is set if the fault is a name that a later release of Karmada may have.
	mayBeNewer bool
	tip        *check.Tip
}

// judge reads one page.
type judge struct {
	page *prose.Page
	// ofKarmada is set if the page names Karmada, without which a Cluster or a Work may be anyone's.
	ofKarmada bool
	kinds     *kindScope
	programs  *programScope
	// subjects holds the terms that name something known.
	subjects map[*prose.Term]*subject
	// listed holds, for the term that opens an item, the field whose values the list gives.
	listed map[*prose.Term]*subject
	// pastSections remembers the answers of isPastSection.
	pastSections map[*prose.Section]bool
	verdicts     []verdict
}

// subject is what a term may name. One of its lists is set.
type subject struct {
	term   *prose.Term
	places []*catalog.Place
	flags  []ownedFlag
	// certain is set if the page leaves no doubt whose it is, and vague if it may well be no name at all.
	certain, vague bool
	// borrowed is set if it is a name of Kubernetes' that the page may use for another project's field.
	borrowed bool
}

// judgePage returns the verdicts on a page's references, in order. own holds the project's kinds.
func judgePage(page *prose.Page, own *kindIndex) []verdict {
	j := &judge{
		page: page, ofKarmada: bytes.Contains(page.Source, []byte("armada")),
		subjects: map[*prose.Term]*subject{}, listed: map[*prose.Term]*subject{}, pastSections: map[*prose.Section]bool{},
	}
	j.kinds = newKindScope(j.page, own, j.ofKarmada)
	j.programs = newProgramScope(j.page, j.ofKarmada)
	sections := slices.DeleteFunc(slices.Clone(j.page.Sections), j.isPastSection)
	var sentences []*prose.Sentence
	for _, section := range sections {
		for _, code := range section.Code {
			j.judgeCode(code)
		}
		for _, passage := range section.Passages {
			sentences = append(sentences, passage.Sentences...)
		}
	}
	for _, sentence := range sentences {
		j.inPresent(sentence, func() {
			for _, term := range sentence.Terms {
				j.judgeTerm(term)
			}
		})
	}
	for _, list := range j.page.Lists {
		if !j.isPastSection(list.Intro.Section) {
			j.judgeList(list)
		}
	}
	for _, sentence := range sentences {
		j.inPresent(sentence, func() {
			j.judgeValues(sentence)
			j.judgeDefaults(sentence)
			j.judgeGates(sentence)
		})
	}
	return merged(j.verdicts)
}

// inPresent judges a sentence, and takes the verdicts back if it tells of another time. Few sentences get any, so few are asked that.
func (j *judge) inPresent(sentence *prose.Sentence, judge func()) {
	before := len(j.verdicts)
	judge()
	if len(j.verdicts) > before && j.isPastSentence(sentence) {
		j.verdicts = j.verdicts[:before]
	}
}

// merged puts verdicts in order, with one for a span: a fault, or else the last, which was reached with the most context.
func merged(verdicts []verdict) (all []verdict) {
	slices.SortStableFunc(verdicts, func(a, b verdict) int { return cmp.Or(a.span.Start-b.span.Start, a.span.End-b.span.End) })
	for _, v := range verdicts {
		last := len(all) - 1
		if last < 0 || all[last].span != v.span {
			all = append(all, v)
		} else if all[last].fault == nil {
			all[last] = v
		}
	}
	return all
}

func (j *judge) judgeTerm(term *prose.Term) {
	if !j.judgeCommandSpan(term) && !j.judgeFlagTerm(term) {
		j.judgeFieldTerm(term)
	}
}

func (j *judge) add(v verdict) { j.verdicts = append(j.verdicts, v) }

func (j *judge) verify(at diag.Span, tip *check.Tip) { j.add(verdict{span: at, tip: tip}) }

func (j *judge) leave(at diag.Span, why reason.Reason) { j.add(verdict{span: at, reason: why}) }

// fault is a finding in the making.
type fault struct {
	diag.Diagnostic
	mayBeNewer bool
}

func faultf(rule diag.Rule, at diag.Span, certain bool, format string, args ...any) fault {
	found := diag.Newf(rule, at, format, args...)
	found.Uncertain = !certain
	return fault{Diagnostic: found}
}

// meaning names what was meant, and has `update --prose` put it in the fault's place.
func (f fault) meaning(text string) fault {
	f.Help = fmt.Sprintf("did you mean %q?", text)
	return f.rewritten(text)
}

func (f fault) rewritten(text string) fault {
	f.Fix = &diag.Fix{Kind: diag.FixProse, Edits: []diag.Edit{{Span: f.Span, Text: text}}}
	return f
}

func (j *judge) report(f fault) {
	j.add(verdict{span: f.Span, fault: &f.Diagnostic, mayBeNewer: f.mayBeNewer})
}
