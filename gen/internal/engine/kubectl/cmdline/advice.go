package cmdline

import (
	"cmp"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"github.com/docproof/docproof/gen/internal/engine"
)

// advise names the flag that does what an unknown one was meant to. Words start with the unknown one.
func (l *line) advise(flags *pflag.FlagSet, name string, words []string) (help string, misspelt bool) {
	written, value, attached := strings.Cut(words[0], "=")
	if !attached && len(words) > 1 && !strings.HasPrefix(words[1], "-") {
		value = words[1]
	}
	if len(name) == 1 && len(written) > len("-ab") {
		name = written[1:] // a long flag with one dash
	}
	meant := flags.Lookup(name)
	counterpart := l.counterpart(flags, name, value)
	if meant == nil {
		meant = flags.Lookup(cmp.Or(counterpart, l.respelt(flags, name)))
	}
	misspelt = meant != nil && counterpart == ""
	// A flag that takes a value would swallow the next word, and a switch takes only a truth.
	if meant == nil || meant.NoOptDefVal == "" && value == "" || meant.NoOptDefVal == "true" && attached && value != "true" && value != "false" {
		return "", misspelt
	}
	advice := "--" + meant.Name
	if l.tool == engine.Karmadactl && meant.Name == memberFlag(flags) && flags.Lookup("operation-scope") != nil && l.value("operation-scope") == "" {
		advice += ", with --operation-scope members"
	}
	return "did you mean " + advice + "?", misspelt
}

// memberFlag returns the flag by which a subcommand of karmadactl is sent to a member.
func memberFlag(flags *pflag.FlagSet) string {
	for _, name := range []string{"cluster", "clusters"} {
		if flags.Lookup(name) != nil {
			return name
		}
	}
	return ""
}

// counterpart returns the name that this subcommand has for a flag of the other tool, or of another subcommand.
func (l *line) counterpart(flags *pflag.FlagSet, name, value string) string {
	isKarmadas := strings.Contains(value, "karmada") && !strings.Contains(value, "member") && !strings.Contains(value, "host")
	switch {
	case name == "karmada-context" && l.tool == engine.Kubectl:
		return "context"
	case l.tool == engine.Kubectl:
	case name == "context" && isKarmadas:
		return "karmada-context"
	case name == "context" && strings.HasPrefix(value, "member") && l.name() != "apply" && l.name() != "promote",
		slices.Contains([]string{"c", "C", "cluster", "clusters"}, name) && !strings.Contains(value, ","):
		return memberFlag(flags)
	}
	switch {
	case name == "selector" && l.name() == "get":
		return "labels"
	case name == "labels" && l.name() == "get" && strings.Contains(value, "="):
		return "selector"
	}
	return ""
}

// respelt returns the flag that a name is a slip for. A name that some subcommand has is no slip, and means what it does there.
func (l *line) respelt(flags *pflag.FlagSet, name string) string {
	isNamed := func(flag flagDefinition) bool { return flag.Name == name }
	for _, d := range slices.Concat(kubectlCommands(), karmadactlCommands()) {
		if len(name) < 3 || slices.ContainsFunc(d.Flags, isNamed) || slices.ContainsFunc(d.Persistent, isNamed) {
			return ""
		}
	}
	var names []string
	flags.VisitAll(func(flag *pflag.Flag) { names = append(names, flag.Name) })
	return misspelling(name, names)
}
