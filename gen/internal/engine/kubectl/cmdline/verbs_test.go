package cmdline

import (
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/docproof/docproof/gen/internal/engine"
)

// eachCommand visits upstream's subcommands. `make check-generated` holds the tables to the releases in go.mod.
func eachCommand(visit func(command engine.Command, flags []flagDefinition, isGroup bool)) {
	for _, tool := range [][]definition{kubectlCommands(), karmadactlCommands()} {
		for _, d := range tool[1:] {
			flags, isGroup := slices.Clone(d.Flags), false
			for _, other := range tool {
				if strings.HasPrefix(d.Path+" ", other.Path+" ") {
					flags = append(flags, other.Persistent...)
				}
				isGroup = isGroup || strings.HasPrefix(other.Path, d.Path+" ")
			}
			words := strings.Fields(d.Path)
			visit(engine.Command{Tool: engine.Tool(words[0]), Verb: engine.Verb(words[1]), Subcommands: words[2:]}, flags, isGroup)
		}
	}
}

func TestEverySubcommandIsClassed(t *testing.T) {
	found := map[engine.Tool][]string{}
	eachCommand(func(c engine.Command, _ []flagDefinition, isGroup bool) {
		found[c.Tool] = append(found[c.Tool], c.Name())
		covers := func(name string) bool { return strings.HasPrefix(c.Name()+" ", name+" ") }
		runs, isListed := slices.Contains(run[c.Tool], c.Name()), slices.ContainsFunc(slices.Concat(harmless, notRun), covers)
		assert.True(t, runs || isListed || isGroup, "verbs.go does not class %s %s", c.Tool, c.Name())
		assert.False(t, runs && isListed, "verbs.go classes %s %s twice", c.Tool, c.Name())
	})
	for tool, names := range run {
		assert.Subset(t, found[tool], names, "%s lacks a subcommand that is listed", tool)
	}
}

func TestEveryFlagIsClassed(t *testing.T) {
	var found []string
	eachCommand(func(c engine.Command, flags []flagDefinition, _ bool) {
		if !slices.Contains(run[c.Tool], c.Name()) {
			return
		}
		for _, flag := range flags {
			found = append(found, flag.Name)
		}
	})
	slices.Sort(found)
	assert.ElementsMatch(t, slices.Compact(found), slices.Concat(passed, read, refused), "each flag of a subcommand that runs must be in one list of verbs.go")
}
