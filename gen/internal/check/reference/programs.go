package reference

import (
	"slices"
	"strings"
	"sync"

	"github.com/docproof/docproof/gen/internal/check/reference/prose"
	"github.com/docproof/docproof/gen/internal/engine/catalog"
)

// ownedFlag is a flag of one program.
type ownedFlag struct {
	*catalog.Flag
	program *catalog.Program
}

var programsByName = sync.OnceValue(func() map[string]*catalog.Program {
	byName := map[string]*catalog.Program{}
	for _, program := range catalog.Programs() {
		byName[program.Name] = program
	}
	// Karmada's control plane runs these two under other names.
	byName["karmada-apiserver"] = byName["kube-apiserver"]
	byName["karmada-kube-controller-manager"] = byName["kube-controller-manager"]
	return byName
})

var servers = sync.OnceValue(func() []*catalog.Program {
	return slices.DeleteFunc(slices.Clone(catalog.Programs()), (*catalog.Program).IsTool)
})

func isServer(name string) bool {
	return programsByName()[name] != nil && !programsByName()[name].IsTool()
}

// programCalled returns the program, or the longest subcommand, that a text starts with. It may return nil.
func programCalled(text string) (program *catalog.Program) {
	if !strings.HasPrefix(text, "k") && !strings.HasPrefix(text, "K") {
		return nil
	}
	name := ""
	for word := range strings.FieldsSeq(strings.Replace(strings.ToLower(text), "kubectl karmada", "karmadactl", 1)) {
		name = strings.TrimSpace(name + " " + word)
		if programsByName()[name] == nil {
			break
		}
		program = programsByName()[name]
	}
	return program
}

// withSubcommands returns a program and all below it, any of which prose may mean by its name.
func withSubcommands(program *catalog.Program) []*catalog.Program {
	if !program.IsTool() {
		return []*catalog.Program{program}
	}
	return slices.DeleteFunc(slices.Clone(catalog.Programs()), func(other *catalog.Program) bool { return !strings.HasPrefix(other.Name+" ", program.Name+" ") })
}

func flagsCalled(name string, programs []*catalog.Program) (flags []ownedFlag) {
	for _, program := range programs {
		flag := program.Flag(name)
		if flag != nil {
			flags = append(flags, ownedFlag{flag, program})
		}
	}
	return flags
}

// programScope knows which programs each part of a page is about.
type programScope struct {
	page *prose.Page
	// named holds the servers and karmadactl's subcommands that the page names. onPage adds all of Karmada's servers, if it is about Karmada.
	named, onPage []*catalog.Program
}

func newProgramScope(page *prose.Page, ofKarmada bool) *programScope {
	s := &programScope{page: page}
	s.onPage = s.inPassage(page.Title)
	for _, section := range page.Sections {
		for _, passage := range section.Passages {
			s.onPage = appendNew(s.onPage, s.inPassage(passage)...)
		}
		for _, code := range section.Code {
			s.onPage = appendNew(s.onPage, subcommandsIn(code.Text.String)...)
		}
	}
	// kubectl's flags have names that any tool's may.
	s.onPage = slices.DeleteFunc(s.onPage, func(program *catalog.Program) bool {
		return program.IsTool() && !strings.HasPrefix(program.Name, "karmadactl ")
	})
	s.named = slices.Clone(s.onPage)
	for _, server := range servers() {
		if ofKarmada && server.Origin == catalog.Karmada {
			s.onPage = appendNew(s.onPage, server)
		}
	}
	return s
}

// subcommandsIn returns those of karmadactl that a block runs.
func subcommandsIn(text string) (programs []*catalog.Program) {
	for line := range strings.Lines(text) {
		at := max(strings.Index(line, "karmadactl "), strings.Index(line, "kubectl karmada "))
		if at >= 0 {
			programs = appendNew(programs, programCalled(line[at:]))
		}
	}
	return programs
}

// ofTerm returns the program that a term names, alone or with the next words, as in "Karmada Scheduler". It may return nil.
func (s *programScope) ofTerm(term *prose.Term) *catalog.Program {
	program := programCalled(term.Text)
	if term.Style == prose.CodeSpan || term.Text[0]|0x20 != 'k' {
		return program
	}
	const mostWords = 3
	name, glue := strings.ToLower(term.Text), "-"
	if program != nil && program.IsTool() {
		glue = " "
	}
	for next, count := term.Next(), 0; next != nil && count < mostWords; next, count = next.Next(), count+1 {
		name += glue + strings.ToLower(next.Text)
		if programsByName()[name] != nil {
			program = programsByName()[name]
		}
	}
	return program
}

func (s *programScope) inTerms(terms []*prose.Term) (programs []*catalog.Program) {
	for _, term := range terms {
		program := s.ofTerm(term)
		if program != nil {
			programs = appendNew(programs, program)
		}
	}
	return programs
}

func (s *programScope) inPassage(passage *prose.Passage) []*catalog.Program {
	return s.inTerms(passage.Terms())
}

// only returns the program that a heading or an item names with no other word, or nil.
func (s *programScope) only(passage *prose.Passage) *catalog.Program {
	name := strings.ToLower(strings.Trim(passage.Text, " :："))
	if programsByName()[name] != nil {
		return programsByName()[name]
	}
	return programsByName()[strings.ReplaceAll(name, " ", "-")]
}

// above returns the programs of the nearest item, heading or title above a passage that names any. certain is set if
// that is only a program's name.
func (s *programScope) above(passage *prose.Passage) (programs []*catalog.Program, certain bool) {
	around := append(passage.Around(), s.page.Title)
	if passage.Item != nil {
		around = slices.Insert(around, 0, passage.Item.List.Intro)
	}
	for _, above := range around {
		programs = s.inPassage(above)
		if len(programs) > 0 {
			return programs, s.only(above) != nil
		}
		if namesAnotherProgram(above.Terms()) {
			break
		}
	}
	return nil, false
}

// otherPrograms are those whose flags pages most often give beside Kubernetes' and Karmada's.
var otherPrograms = strings.Fields("kubelet kubelets kube-proxy kubeadm cloud-controller-manager etcd etcdctl helm docker minikube kustomize")

// namesAnotherProgram reports whether terms name something that may be a program whose flags are not known.
func namesAnotherProgram(terms []*prose.Term) bool {
	return slices.ContainsFunc(terms, func(term *prose.Term) bool {
		word, rest, _ := strings.Cut(term.Text, " ")
		isCommand := rest != "" && isIdentifier(word) && !isUpper(word[0]) && programCalled(word) == nil
		return isCommand || slices.Contains(otherPrograms, strings.ToLower(word))
	})
}

func programNames(programs []*catalog.Program) (names []string) {
	for _, program := range programs {
		names = append(names, program.Name)
	}
	return names
}
