package reference

import (
	"maps"
	"slices"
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
