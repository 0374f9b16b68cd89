package reference

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/docproof/docproof/gen/internal/check/reference/flagtext"
	"github.com/docproof/docproof/gen/internal/check/reference/prose"
	"github.com/docproof/docproof/gen/internal/diag"
	"github.com/docproof/docproof/gen/internal/diag/reason"
	"github.com/docproof/docproof/gen/internal/engine/catalog"
)

// gateOf returns the first gate of a name that any of the programs has, or nil.
func gateOf(name string, programs []*catalog.Program) *catalog.Gate {
	for _, program := range programs {
		if program.Gates[name] != nil {
			return program.Gates[name]
		}
	}
	return nil
}

func isGate(name string) bool { return gateOf(name, servers()) != nil }

// gateCalled returns the gate that a name stands for on this page, or nil.
func (j *judge) gateCalled(name string) *catalog.Gate {
	gate := gateOf(name, []*catalog.Program{programsByName()["kube-apiserver"]})
	if gate == nil && j.ofKarmada {
		return gateOf(name, servers())
	}
	return gate
}

// judgeGateSettings verifies the gates that a --feature-gates sets, and returns the faults of the others.
func (j *judge) judgeGateSettings(flag flagtext.Flag, whose owners, inFile func(diag.Span) diag.Span) (faults []fault) {
	for _, set := range flag.Gates() {
		gate := gateOf(set.Name, whose.programs)
		if whose.ownership != stated {
			gate = j.gateCalled(set.Name)
		}
		if gate != nil {
			j.verify(inFile(set.Span), gateTip(gate))
			continue
		}
		f, isFault := unknownGate(set.Name, inFile(set.Span), whose)
		if isFault {
			faults = append(faults, f)
		}
	}
	return faults
}

var anyGate = pattern(`(?i)^(my|your|some|feature(name|gate|[a-z\d])?$|foo|bar|x+$|name$|gate)`)

// unknownGate returns the fault of a gate that its owners lack, if there is evidence that it was meant as theirs.
func unknownGate(name string, at diag.Span, whose owners) (fault, bool) {
	programs := slices.DeleteFunc(slices.Clone(whose.programs), func(program *catalog.Program) bool { return len(program.Gates) == 0 })
	if len(programs) == 0 || anyGate().MatchString(name) {
		return fault{}, false
	}
	// Kubernetes has so many gates that one is alike to any name.
	var all, karmadas []string
	for _, program := range programs {
		all = slices.AppendSeq(all, maps.Keys(program.Gates))
		if program.Name == "karmada-controller-manager" || whose.ownership != onPage && program.Origin == catalog.Karmada {
			karmadas = slices.AppendSeq(karmadas, maps.Keys(program.Gates))
		}
	}
	owner := programs[0].Name
	if whose.ownership == onPage {
		owner = string(programs[len(programs)-1].Origin)
	}
	f := faultf(diag.StaleGate, at, whose.ownership == stated, "%s has no feature gate %s", owner, name)
	slip, like := misspelt(name, all), alike(name, karmadas)
	holders := slices.DeleteFunc(slices.Clone(servers()), func(program *catalog.Program) bool { return program.Gates[name] == nil })
	switch {
	case len(holders) > 0:
		f.Help = name + " is a gate of " + series(programNames(holders), "and")
		return f, whose.ownership == stated
	case slip != "":
		f = f.meaning(slip)
	case like != "":
		f = f.meaning(like)
		f.Fix.Kind = diag.FixSuggestion
	default:
		f.Help = "a program does not start with a gate that it does not know"
	}
	f.mayBeNewer = len(karmadas) > 0 && slip == ""
	return f, whose.ownership != onPage || slip != "" || like != ""
}

// gatesIn returns the terms of a sentence that name gates.
func (j *judge) gatesIn(sentence *prose.Sentence) (terms []*prose.Term) {
	for _, term := range sentence.Terms {
		if !isUpper(term.Text[0]) || j.gateCalled(term.Text) == nil {
			continue
		}
		// Failover is a word, PropagateDeps a field and MultiClusterService a kind.
		isDistinct := isCompound(term.Text) && !j.kinds.isKnownWord(term.Text)
		if isDistinct || term.IsCalledGate() || term.Style != prose.Plain && sentence.SpeaksOfGates() {
			terms = append(terms, term)
		}
	}
	return terms
}

func (j *judge) judgeGates(sentence *prose.Sentence) {
	named := j.gatesIn(sentence)
	for _, term := range named {
		if term.Style != prose.Plain {
			j.verify(term.Span(), gateTip(j.gateCalled(term.Text)))
		}
	}
	for _, term := range sentence.Terms {
		mayBeGate := term.Style >= prose.Bold && isUpper(term.Text[0]) && isCompound(term.Text) && !isGate(term.Text)
		if mayBeGate && (term.IsCalledGate() || j.isMisspeltGate(term.Text)) {
			j.judgeUnknownGate(term)
			return
		}
	}
	stage, stageTerm := sentence.Stage()
	state, hasState := sentence.Switch()
	if stageTerm == nil && !hasState {
		return
	}
	term := j.subjectGate(sentence, named)
	if term == nil || isPastGateSentence(sentence, j.gateCalled(term.Text)) {
		return
	}
	gate := j.gateCalled(term.Text)
	certain := term.Sentence.Terms[0] == term || term.Previous().Start == term.Sentence.Start && strings.EqualFold(term.Previous().Text, "the")
	if stageTerm != nil {
		j.judgeStage(gate, stage, stageTerm.Span(), stageTerm.Text, certain)
	}
	if hasState {
		j.judgeGateDefault(gate, state, certain)
	}
}

// isMisspeltGate reports whether a long name is a slip away from one of Karmada's gates, on a page about Karmada.
func (j *judge) isMisspeltGate(name string) bool {
	const shortest = 14
	if !j.ofKarmada || len(name) < shortest || j.kinds.isKnownWord(name) {
		return false
	}
	meant := misspelt(name, slices.Collect(maps.Keys(programsByName()["karmada-controller-manager"].Gates)))
	return meant != "" && !differInNumber(name, meant) && !j.kinds.isKnownWord(meant)
}

func (j *judge) judgeUnknownGate(term *prose.Term) {
	whose := j.ownersOfFlag(term)
	if whose.ownership == onPage && len(whose.programs) == 0 {
		whose.programs = []*catalog.Program{programsByName()["kube-apiserver"]}
	}
	f, isFault := unknownGate(term.Text, term.Span(), whose)
	if isFault {
		j.report(f)
	} else {
		j.leave(term.Span(), reason.UnknownProgram.With(term.Text))
	}
}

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
