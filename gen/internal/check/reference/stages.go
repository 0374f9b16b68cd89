package reference

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/docproof/docproof/gen/internal/check/reference/flagtext"
	"github.com/docproof/docproof/gen/internal/check/reference/prose"
	"github.com/docproof/docproof/gen/internal/diag"
	"github.com/docproof/docproof/gen/internal/engine/catalog"
)

// subjectGate returns the one gate that a sentence is about, or nil.
func (j *judge) subjectGate(sentence *prose.Sentence, named []*prose.Term) *prose.Term {
	if len(named) == 0 && sentence.Continues() {
		for earlier := sentence.Previous; earlier != nil && len(named) == 0; earlier = earlier.Previous {
			named = j.gatesIn(earlier)
		}
		if len(named) == 0 && sentence.Item != nil && sentence.Previous == nil {
			named = j.gatesInList(sentence.Item.List)
		}
	}
	if len(named) == 0 && sentence.Previous != nil && sentence.Item != nil && sentence.Text[sentence.Start-1] == '\n' && len(sentence.Terms) == 1 {
		named = j.gatesIn(sentence.Sentences[0]) // a cell of the gate's row
	}
	if len(named) == 0 || slices.ContainsFunc(named, func(term *prose.Term) bool { return term.Text != named[0].Text }) {
		return nil
	}
	return named[0]
}

// gatesInList returns the gates of a list that is short enough to be a fact sheet about one.
func (j *judge) gatesInList(list *prose.List) (named []*prose.Term) {
	const mostFacts = 12
	if len(list.Items) > mostFacts {
		return nil
	}
	for _, item := range list.Items {
		for _, passage := range item.Passages {
			for _, sentence := range passage.Sentences {
				named = append(named, j.gatesIn(sentence)...)
			}
		}
	}
	return named
}

// isPastGateSentence knows a table's rows for earlier releases, and "has been alpha since" of a gate that has moved on.
func isPastGateSentence(sentence *prose.Sentence, gate *catalog.Gate) bool {
	scope := []*prose.Sentence{sentence}
	if strings.Contains(sentence.Text, "\n") {
		scope = sentence.Sentences
	}
	releases, stage := 0, ""
	for _, part := range scope {
		count, _ := part.Releases()
		releases += count
		named, _ := part.Stage()
		stage += named
	}
	stages := []string{"Alpha", "Beta", "GA", "Deprecated"}
	hasMovedOn := stage != "" && slices.Index(stages, stage) < slices.Index(stages, gate.Stage)
	return releases > 1 || releases == 1 && hasMovedOn
}

func (j *judge) judgeStage(gate *catalog.Gate, stage string, at diag.Span, written string, certain bool) {
	if strings.EqualFold(stage, gate.Stage) {
		j.verify(at, nil)
		return
	}
	f := faultf(diag.StaleGate, at, certain, "the feature gate %s is %s, not %s", gate.Name, gate.Stage, stage)
	f.Stated = stage
	f.Actual = gate.Stage
	switch {
	case gate.Stage == "GA" || written == "GA":
		f = f.rewritten(gate.Stage)
	case written == strings.ToUpper(written):
		f = f.rewritten(strings.ToUpper(gate.Stage))
	case written == strings.ToLower(written):
		f = f.rewritten(strings.ToLower(gate.Stage))
	default:
		f = f.rewritten(gate.Stage)
	}
	j.report(f)
}

func onOrOff(on bool) string {
	if on {
		return "on"
	}
	return "off"
}

func (j *judge) judgeGateDefault(gate *catalog.Gate, state prose.Switch, certain bool) {
	if state.On == gate.On {
		j.verify(state.Span, nil)
		return
	}
	f := faultf(diag.StaleGate, state.Span, certain, "the feature gate %s is %s by default", gate.Name, onOrOff(gate.On))
	f.Stated = onOrOff(state.On)
	f.Actual = onOrOff(gate.On)
	j.report(f.rewritten(state.Opposite))
}

func (j *judge) judgeListedGates(program *catalog.Program, entries []flagtext.ListedGate, inFile func(diag.Span) diag.Span) {
	var borrowed []fault
	for _, entry := range entries {
		gate := program.Gates[entry.Name.Text]
		if gate != nil {
			on := entry.Default.Text == "true"
			j.verify(inFile(entry.Name.Span), nil)
			j.judgeStage(gate, entry.Stage.Text, inFile(entry.Stage.Span), entry.Stage.Text, true)
			j.judgeGateDefault(gate, prose.Switch{On: on, Span: inFile(entry.Default.Span), Opposite: strconv.FormatBool(!on)}, true)
			continue
		}
		f, isFault := unknownGate(entry.Name.Text, inFile(entry.Name.Span), owners{[]*catalog.Program{program}, stated})
		if isGate(entry.Name.Text) {
			borrowed = append(borrowed, f)
		} else if isFault {
			j.report(f)
		}
	}
	// These have one cause, and running the page's generator again does not mend it.
	if len(borrowed) > 0 {
		f := borrowed[0]
		f.Uncertain = true
		f.Help = fmt.Sprintf("other programs have it, and %d more of this list; a generator that builds several programs in one process mixes their gates", len(borrowed)-1)
		j.report(f)
	}
}
