package cmdline

import (
	_ "embed" // for the flag tables
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
	"k8s.io/utils/lru"

	"github.com/docproof/docproof/gen/internal/engine"
)

// The tables are written by ../derive.
var (
	//go:embed generated/kubectl.json
	kubectlTable []byte
	//go:embed generated/karmadactl.json
	karmadactlTable []byte

	kubectlCommands    = sync.OnceValue(func() []definition { return decode(kubectlTable) })
	karmadactlCommands = sync.OnceValue(func() []definition { return decode(karmadactlTable) })
)

// definition is a command of a tool. A parent comes before its children.
type definition struct {
	Path              string
	Aliases           []string
	Persistent, Flags []flagDefinition
}

type flagDefinition struct {
	Name, Short string
	// Bare is the value of a flag that takes none from the next word.
	Bare string
}

func decode(table []byte) (commands []definition) {
	if err := json.Unmarshal(table, &commands); err != nil {
		panic("cmdline: a generated table is damaged: " + err.Error())
	}
	return commands
}

// line is a command line, split as the tool would split it.
type line struct {
	tool engine.Tool
	// path holds the subcommands by their proper names, and args the other words that are no flags.
	path, args []string
	// trailing are the words after --.
	trailing []string
	// given holds the flags in order, and values what each was given.
	given  []engine.Flag
	values map[string][]string
	// err is why the words could not be read. fault is set too if that is surely the author's mistake.
	err   error
	fault *Fault
}

// recentLines spares a command that stands in every version of a page from being parsed again.
var recentLines = lru.New(512)

// readLine returns a line whose lists and maps are shared, and must not be changed.
func readLine(tool engine.Tool, words []string) *line {
	key := string(tool) + "\x00" + strings.Join(words, "\x00")
	known, found := recentLines.Get(key)
	if !found {
		known = parseLine(tool, words)
		recentLines.Add(key, known)
	}
	return new(*known.(*line))
}

// parseLine has cobra find the subcommand and parse its flags. The commands that it builds cannot be run.
func parseLine(tool engine.Tool, words []string) *line {
	l := &line{tool: tool, values: map[string][]string{}}
	root := l.tree(words)
	command, rest, err := root.Find(words)
	if err != nil {
		l.path, l.err = []string{"(plugin)"}, fmt.Errorf("this subcommand of %s is not supported", tool)
		if !strings.HasPrefix(words[0], "-") {
			l.path = words[:1]
		}
		l.blame(l.unknownSubcommand(root, firstArgument(words), words))
		return l
	}
	l.path = strings.Fields(command.CommandPath())[1:]
	l.err = command.ParseFlags(rest)
	if l.err != nil {
		// The other flags still say where the command was meant to run.
		l.given, l.values, command.FParseErrWhitelist.UnknownFlags = nil, map[string][]string{}, true
		_ = command.ParseFlags(rest)
	}
	l.args = command.Flags().Args()
	if dash := command.ArgsLenAtDash(); dash >= 0 && dash <= len(l.args) {
		l.args, l.trailing = l.args[:dash], l.args[dash:]
	}
	// These three have subcommands, and also run alone.
	if command.HasSubCommands() && len(l.args) > 0 && !slices.Contains([]string{"alpha", "apply", "cluster-info"}, l.name()) {
		l.blame(l.unknownSubcommand(command, l.args[0], words))
	} else {
		l.blame(l.unknownFlag(command, words, l.err))
	}
	return l
}

func (l *line) blame(fault *Fault) {
	if fault != nil {
		l.fault = fault
		l.err = errors.New(fault.Message)
	}
}

func definitionsOf(tool engine.Tool) []definition {
	if tool == engine.Karmadactl {
		return karmadactlCommands()
	}
	return kubectlCommands()
}

// tree builds the tool's commands. Only those that the words mention get their flags and their subcommands.
func (l *line) tree(words []string) *cobra.Command {
	mentioned := map[string]*cobra.Command{}
	for _, d := range definitionsOf(l.tool) {
		cut := strings.LastIndex(d.Path, " ")
		isRoot := cut < 0
		if !isRoot && mentioned[d.Path[:cut]] == nil {
			continue
		}
		command := &cobra.Command{Use: d.Path[cut+1:], Aliases: d.Aliases}
		if isRoot || slices.Contains(words, command.Use) || slices.ContainsFunc(words, command.HasAlias) {
			mentioned[d.Path] = command
			l.define(command.PersistentFlags(), d.Persistent)
			l.define(command.Flags(), d.Flags)
		}
		if !isRoot {
			mentioned[d.Path[:cut]].AddCommand(command)
		}
	}
	root := mentioned[string(l.tool)]
	root.SetOut(io.Discard)
	return root
}

func (l *line) define(set *pflag.FlagSet, flags []flagDefinition) {
	set.SetNormalizeFunc(func(_ *pflag.FlagSet, name string) pflag.NormalizedName {
		return pflag.NormalizedName(strings.ReplaceAll(name, "_", "-"))
	})
	for _, flag := range flags {
		set.FuncP(flag.Name, flag.Short, "", func(value string) error {
			l.given, l.values[flag.Name] = append(l.given, engine.Flag{Name: flag.Name, Value: value}), append(l.values[flag.Name], value)
			return nil
		})
		set.Lookup(flag.Name).NoOptDefVal = flag.Bare
	}
}

func (l *line) subcommand(depth int) string {
	if depth < len(l.path) {
		return l.path[depth]
	}
	return ""
}

func (l *line) name() string  { return strings.Join(l.path, " ") }
func (l *line) title() string { return strings.TrimSpace(string(l.tool) + " " + l.name()) }

// value returns the last value of a flag, or "".
func (l *line) value(flag string) string {
	if values := l.values[flag]; len(values) > 0 {
		return values[len(values)-1]
	}
	return ""
}

// list returns the values of a flag that may be repeated, or hold several with commas between.
func (l *line) list(flag string) []string {
	if len(l.values[flag]) == 0 {
		return nil
	}
	return strings.Split(strings.Join(l.values[flag], ","), ",")
}

func (l *line) isOn(flag string) bool {
	on, _ := strconv.ParseBool(l.value(flag))
	return on
}
