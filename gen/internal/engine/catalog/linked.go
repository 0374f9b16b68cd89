package catalog

import (
	"embed"
	"encoding/json"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/docproof/docproof/gen/internal/engine"
)

//go:embed generated/*.json
var tables embed.FS

func read[T any](name string) (entries []T) {
	data, err := tables.ReadFile("generated/" + name + ".json")
	if err == nil {
		err = json.Unmarshal(data, &entries)
	}
	if err != nil {
		panic("catalog: a generated table is damaged: " + err.Error())
	}
	return entries
}

var types = sync.OnceValue(func() map[string]*Type { return Link(read[*Type]("types")) })

// Link sets each field's Object, and returns the types by key.
func Link(all []*Type) map[string]*Type {
	byKey := map[string]*Type{}
	for _, t := range all {
		byKey[t.Key] = t
	}
	for _, t := range all {
		for _, field := range t.Fields {
			field.Object = byKey[field.Of]
		}
	}
	return byKey
}

// Kinds returns the kinds of Kubernetes and Karmada, with each kind's preferred version first.
var Kinds = sync.OnceValue(func() []*Kind {
	kinds := read[*Kind]("kinds")
	for _, kind := range kinds {
		kind.Root = types()[kind.Type]
	}
	return kinds
})

// Lacks reports whether no object of a linked kind can have a field. The path has a step for each index and each map key.
func Lacks(apiVersion, name string, path []string) bool {
	at := slices.IndexFunc(Kinds(), func(kind *Kind) bool { return kind.APIVersion == apiVersion && kind.Name == name })
	if at < 0 {
		return false
	}
	fields := Kinds()[at].Root
	for len(path) > 0 && fields != nil {
		field := fields.Field(path[0])
		if field == nil || field.Name != path[0] {
			return true
		}
		steps := 1
		if field.List {
			steps++
		}
		if field.Map {
			steps++
		}
		path = path[min(steps, len(path)):]
		fields = field.Object
	}
	return false
}

// Versions names the releases that the catalog is of.
var Versions = sync.OnceValue(func() engine.Versions { return read[engine.Versions]("versions")[0] })

// GoNames holds the exported types and constants of the packages that define those kinds.
var GoNames = sync.OnceValue(func() map[string]bool {
	names := map[string]bool{}
	for _, line := range read[string]("names") {
		for name := range strings.FieldsSeq(line) {
			names[name] = true
		}
	}
	return names
})

// Programs returns the servers, the tools and their subcommands, in the order of their names.
var Programs = sync.OnceValue(func() []*Program {
	byName := map[string]*Program{}
	for _, entry := range slices.Concat(read[Entry]("karmada"), read[Entry]("kubernetes"), read[Entry]("tools")) {
		for _, name := range entry.Programs {
			if byName[name] == nil {
				byName[name] = newProgram(name)
			}
			if entry.Flag != nil {
				byName[name].Flags[entry.Flag.Name] = entry.Flag
			} else {
				byName[name].Gates[entry.Gate.Name] = entry.Gate
			}
		}
	}
	var programs []*Program
	for _, name := range slices.Sorted(maps.Keys(byName)) {
		program := byName[name]
		tool, _, _ := strings.Cut(name, " ")
		for key, flag := range byName[tool].Flags {
			if program.Flags[key] == nil {
				program.Flags[key] = flag
			}
		}
		programs = append(programs, program)
	}
	return programs
})

func newProgram(name string) *Program {
	program := &Program{Name: name, Origin: Kubernetes, Flags: map[string]*Flag{}, Gates: map[string]*Gate{}}
	if strings.HasPrefix(name, "karmada") {
		program.Origin = Karmada
	}
	return program
}
