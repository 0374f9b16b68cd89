package cmdline

import (
	_ "embed" // for the flag tables
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
	"k8s.io/utils/lru"

	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/util/spelling"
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
	command, rest, err := l.tree(words).Find(words)
	if err != nil {
		l.path, l.err = []string{"(plugin)"}, fmt.Errorf("this subcommand of %s is not supported", tool)
		if !strings.HasPrefix(words[0], "-") {
			l.path = words[:1]
		}
		return l
	}
	l.path = strings.Fields(command.CommandPath())[1:]
	if l.err = command.ParseFlags(rest); l.err != nil {
		l.fault = l.explain(command, words)
		// The other flags still say where the command was meant to run.
		l.given, l.values, command.FParseErrWhitelist.UnknownFlags = nil, map[string][]string{}, true
		_ = command.ParseFlags(rest)
	}
	l.args = command.Flags().Args()
	if dash := command.ArgsLenAtDash(); dash >= 0 && dash <= len(l.args) {
		l.args, l.trailing = l.args[:dash], l.args[dash:]
	}
	return l
}

// tree builds the tool's commands. Only those that the words mention get their flags.
func (l *line) tree(words []string) *cobra.Command {
	definitions := kubectlCommands
	if l.tool == engine.Karmadactl {
		definitions = karmadactlCommands
	}
	built := map[string]*cobra.Command{}
	for _, d := range definitions() {
		cut := strings.LastIndex(d.Path, " ")
		command := &cobra.Command{Use: d.Path[cut+1:], Aliases: d.Aliases}
		if cut < 0 || slices.Contains(words, command.Use) || slices.ContainsFunc(words, command.HasAlias) {
			l.define(command.PersistentFlags(), d.Persistent)
			l.define(command.Flags(), d.Flags)
		}
		if built[d.Path] = command; cut >= 0 {
			built[d.Path[:cut]].AddCommand(command)
		}
	}
	root := built[string(l.tool)]
	root.SetOut(io.Discard)
	root.SetGlobalNormalizationFunc(func(_ *pflag.FlagSet, name string) pflag.NormalizedName {
		return pflag.NormalizedName(strings.ReplaceAll(name, "_", "-"))
	})
	return root
}

func (l *line) define(set *pflag.FlagSet, flags []flagDefinition) {
	for _, flag := range flags {
		set.FuncP(flag.Name, flag.Short, "", func(value string) error {
			l.given, l.values[flag.Name] = append(l.given, engine.Flag{Name: flag.Name, Value: value}), append(l.values[flag.Name], value)
			return nil
		})
		set.Lookup(flag.Name).NoOptDefVal = flag.Bare
	}
}

// explain returns the fault of an unknown flag. It returns nil for what only looks like one, such as --<option>.
func (l *line) explain(command *cobra.Command, words []string) *Fault {
	var unknown *pflag.NotExistError
	if !errors.As(l.err, &unknown) || command.HasSubCommands() && l.subcommand(0) != "create" && l.subcommand(0) != "apply" {
		return nil
	}
	name, short := unknown.GetSpecifiedName(), unknown.GetSpecifiedShortnames()
	written := "--" + name
	if short != "" {
		written = "-" + name
	}
	at := slices.IndexFunc(words, func(word string) bool {
		if short != "" {
			return strings.HasPrefix(word, "-") && !strings.HasPrefix(word, "--") && strings.HasSuffix(word, short)
		}
		return word == written || strings.HasPrefix(word, written+"=")
	})
	if at < 0 || !flagName().MatchString(name) {
		return nil
	}
	fault := &Fault{Word: at, Message: fmt.Sprintf("%s has no flag %s", l.title(), written)}
	fault.Suggestion = suggest(command.Flags(), name, words[at])
	l.err = errors.New(fault.Message)
	return fault
}

var flagName = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^[A-Za-z]([\w-]*\w)?$`) })

// counterparts are flags that the other tool, or another subcommand, has under another name.
var counterparts = map[string]string{"context": "karmada-context", "karmada-context": "context", "selector": "labels", "labels": "selector", "C": "cluster"}

func suggest(flags *pflag.FlagSet, name, word string) string {
	if other := counterparts[name]; flags.Lookup(other) != nil {
		return "--" + other
	}
	if len(name) == 1 {
		for _, other := range []string{strings.ToUpper(name), strings.ToLower(name)} {
			if flags.ShorthandLookup(other) != nil {
				return "-" + other
			}
		}
		name, _, _ = strings.Cut(strings.TrimLeft(word, "-"), "=") // a long flag with one dash
	}
	var names []string
	flags.VisitAll(func(flag *pflag.Flag) { names = append(names, flag.Name) })
	if nearest, ok := spelling.Nearest(name, names); ok && len(name) > 1 {
		return "--" + nearest
	}
	return ""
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
