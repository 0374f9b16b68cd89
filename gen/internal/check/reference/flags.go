package reference

import (
	"maps"
	"slices"
	"strings"

	"github.com/docproof/docproof/gen/internal/check/reference/flagtext"
	"github.com/docproof/docproof/gen/internal/check/reference/prose"
	"github.com/docproof/docproof/gen/internal/diag"
	"github.com/docproof/docproof/gen/internal/engine/catalog"
)

// ownership says how well the page ties a flag to its programs.
type ownership int

const (
	// onPage: they are named somewhere, and the flag may be anyone's.
	onPage ownership = iota
	// nearby: they are named above the sentence.
	nearby
	// inSentence: they are named in it.
	inSentence
	// stated: the executable, the grammar or the page's structure says so.
	stated
)

type owners struct {
	programs []*catalog.Program
	ownership
}

// judgeFlagTerm looks at a term that holds flags, and reports whether it does.
func (j *judge) judgeFlagTerm(term *prose.Term) bool {
	var written []flagtext.Flag
	switch {
	case strings.HasPrefix(term.Text, "--"):
		written = flagtext.InLine(term.Text)
	case term.Style == prose.CodeSpan && isBareFlag(term, j.programs.onPage):
		written = []flagtext.Flag{{Name: term.Text, Span: diag.Span{End: len(term.Text)}}}
	default:
		return false
	}
	whose := j.ownersOfFlag(term)
	inFile := func(span diag.Span) diag.Span { return term.Part(span.Start, span.End) }
	for _, flag := range written {
		found := j.findFlag(flag.Name, whose)
		if len(found) > 0 {
			j.subjects[term] = &subject{term: term, flags: found, certain: whose.ownership == stated || isOneProjects(flag.Name) && j.ofKarmada}
			j.verify(inFile(flag.Span), flagTip(found))
		} else if f, isFault := j.unknownFlag(flag.Name, inFile(flag.Span), whose); isFault && (term.Style != prose.Plain || f.Fix != nil) {
			j.report(f)
		}
		for _, f := range j.judgeGateSettings(flag, whose, inFile) {
			j.report(f)
		}
	}
	return true
}

// isBareFlag reports whether a term is a flag's name without the dashes.
func isBareFlag(term *prose.Term, programs []*catalog.Program) bool {
	dashes := strings.Count(term.Text, "-")
	if dashes == 0 || strings.ContainsAny(term.Text, " ./=:") || term.Text[0] == '-' || programCalled(term.Text) != nil {
		return false
	}
	if term.IsCalledFlag() {
		return true
	}
	return dashes > 1 && term.Sentence.Lead() == term && slices.ContainsFunc(programs, func(program *catalog.Program) bool {
		return program.Flag(term.Text) != nil || misspelt(term.Text, slices.Collect(maps.Keys(program.Flags))) != ""
	})
}

// isOneProjects reports whether only Karmada's servers have a flag of a name that is too long to be common.
func isOneProjects(name string) bool {
	flags := flagsCalled(name, servers())
	return strings.Count(name, "-") > 1 && len(flags) > 0 && !slices.ContainsFunc(flags, func(flag ownedFlag) bool { return flag.program.Origin != catalog.Karmada })
}

func (j *judge) ownersOfFlag(term *prose.Term) owners {
	sentence := term.Sentence
	owner := term.Owner()
	before := term.Previous()
	if owner == nil && before != nil && before.Start == 0 && strings.Trim(sentence.Text[before.End:term.Start], " :：") == "" {
		owner = before
	}
	if owner != nil && j.programs.ofTerm(owner) != nil {
		return owners{[]*catalog.Program{j.programs.ofTerm(owner)}, stated}
	}
	if namesAnotherProgram(sentence.Passage.Terms()) || owner != nil && owner.Style == prose.CodeSpan {
		return owners{}
	}
	named := j.programs.inTerms(sentence.Terms)
	if len(named) > 0 {
		return owners{named, inSentence}
	}
	named, certain := j.programs.above(sentence.Passage)
	switch {
	case certain && sentence.Item.Lead() == term:
		return owners{named, stated}
	case len(named) > 0:
		return owners{named, nearby}
	}
	return owners{j.programs.onPage, onPage}
}

// findFlag returns the flags that a name may stand for.
func (j *judge) findFlag(name string, whose owners) (found []ownedFlag) {
	for _, program := range whose.programs {
		found = append(found, flagsCalled(name, withSubcommands(program))...)
	}
	if len(found) == 0 && whose.ownership != stated && !j.isAnothersFlag(name, whose) {
		whose = owners{j.programs.onPage, onPage}
		found = flagsCalled(name, whose.programs)
	}
	if whose.ownership == onPage && !strings.Contains(name, "-") && len(found) > 0 && (len(found) > 1 || found[0].program.IsTool()) {
		return nil // many programs have a --config or a --version
	}
	return found
}

// isAnothersFlag reports whether a sentence names one of Karmada's servers beside a flag that only others have, none of
// which the page names.
func (j *judge) isAnothersFlag(name string, whose owners) bool {
	if whose.ownership != inSentence || len(whose.programs) > 1 || whose.programs[0].IsTool() || whose.programs[0].Origin != catalog.Karmada {
		return false
	}
	holders := flagsCalled(name, catalog.Programs())
	return len(holders) > 0 && !slices.ContainsFunc(holders, func(flag ownedFlag) bool {
		return flag.program.IsTool() || slices.Contains(j.programs.named, flag.program)
	})
}

// unknownFlag returns the fault of a flag that its owners lack, if there is evidence that it was meant as theirs.
func (j *judge) unknownFlag(name string, at diag.Span, whose owners) (fault, bool) {
	isOwned := whose.ownership == stated || j.isAnothersFlag(name, whose)
	isSomeones := len(flagsCalled(name, catalog.Programs())) > 0 || codeHas(j.page.Sections, "--"+name)
	if !isOwned && isSomeones || len(whose.programs) == 0 {
		return fault{}, false
	}
	f, meant, isSlip := missingFlag(name, at, whose)
	const shortest = 8
	isEvident := isOwned || isSlip && len(name) >= shortest || meant != "" && (whose.ownership != onPage || j.ofKarmada && isOneProjects(meant))
	// kubectl's plugins have flags of their own.
	return f, isEvident && (whose.programs[0].Name != "kubectl" || isSlip)
}

// missingFlag describes a flag that none of its owners has.
func missingFlag(name string, at diag.Span, whose owners) (f fault, meant string, isSlip bool) {
	homes := map[string]*catalog.Program{}
	for _, program := range slices.Backward(whose.programs) {
		for _, below := range withSubcommands(program) {
			for known := range below.Flags {
				homes[known] = program
			}
		}
	}
	meant, isSlip = nearest(name, slices.Collect(maps.Keys(homes)))
	program := whose.programs[0]
	if meant != "" {
		program = homes[meant]
	}
	f = faultf(diag.StaleFlag, at, whose.ownership == stated, "%s has no flag --%s", program.Name, name)
	var holders []*catalog.Program
	for _, flag := range flagsCalled(name, servers()) {
		if flag.program.Origin == program.Origin && !program.IsTool() {
			holders = append(holders, flag.program)
		}
	}
	var help []string
	if meant != "" {
		help = append(help, "did you mean --"+meant+"?")
	}
	if len(holders) > 0 {
		help = append(help, "--"+name+" is a flag of "+series(programNames(holders), "and"))
	}
	f.Help = strings.Join(help, " ")
	if isSlip {
		f = f.rewritten(meant)
	}
	f.mayBeNewer = program.Origin == catalog.Karmada && !isSlip
	return f, meant, isSlip
}
