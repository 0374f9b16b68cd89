package cmdline

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/util/spelling"
)

// Fault is a mistake in a command line.
type Fault struct {
	// Word is an index into the command's words.
	Word    int
	Message string
	// Help, if set, says how to write the command so that it does what was meant.
	Help string
	// Misspelt is set if the word is a slip for one that the tool has.
	Misspelt bool
	// Uncertain is set if the word may not be meant as a subcommand at all.
	Uncertain bool
}

var (
	flagName  = regexp.MustCompile(`^[A-Za-z]([\w-]*\w)?$`)
	plainWord = regexp.MustCompile(`^[a-z]+(?:-[a-z]+)*$`)
	// standIn is how a synopsis writes any flag or any subcommand.
	standIn = regexp.MustCompile(`^(?:(?:my|your|some|other|more|any)-.*|(?:sub-?)?commands?|cmd|verb|action|operation|(?:flag|option|arg|param)(?:s|\d|-name)?|foo|bar|x+|[A-Z][A-Z_-]+)$`)
	// grammar makes a line a sentence about the tool.
	grammar = []string{"a", "an", "the", "is", "are", "and", "or", "to", "can", "will", "has"}
	// untabled are the subcommands that the tables lack.
	untabled = []string{"help", "addons"}
)

// IsSubcommand reports whether kubectl or karmadactl has a subcommand of that name.
func IsSubcommand(word string) bool {
	return has(engine.Kubectl, word) || has(engine.Karmadactl, word) || slices.Contains(untabled, word)
}

func has(tool engine.Tool, subcommand string) bool {
	path := string(tool) + " " + subcommand
	return slices.ContainsFunc(definitionsOf(tool), func(d definition) bool { return d.Path == path })
}

// unknownSubcommand returns the fault of a word that stands where a subcommand of parent must.
func (l *line) unknownSubcommand(parent *cobra.Command, word string, words []string) *Fault {
	if !plainWord.MatchString(word) || standIn.MatchString(word) || slices.Contains(untabled, word) || isSentence(words) {
		return nil
	}
	var names []string
	for _, child := range parent.Commands() {
		names = append(names, child.Name())
	}
	fault := &Fault{Word: slices.Index(words, word), Message: fmt.Sprintf("%s has no subcommand %s", parent.CommandPath(), word)}
	meant := misspelling(word, names)
	if meant != "" {
		fault.Help = "did you mean " + meant + "?"
		fault.Misspelt = true
	}
	switch path := parent.CommandPath(); {
	case path == "kubectl" || path == "kubectl create":
		// A plugin may have any name, and short ones are often a letter away from a subcommand.
		if meant == "" || len(word) < 4 && !spelling.IsSwap(word, meant) {
			return nil
		}
	case meant != "":
	case path == "karmadactl" && has(engine.Kubectl, word):
		fault.Help = "only kubectl has it"
	default:
		fault.Uncertain = !slices.ContainsFunc(words, isFlag)
	}
	return fault
}

func isFlag(word string) bool { return strings.HasPrefix(word, "-") }

func isSentence(words []string) bool {
	return !slices.ContainsFunc(words, isFlag) && slices.ContainsFunc(words, func(word string) bool { return slices.Contains(grammar, word) || strings.HasSuffix(word, ".") })
}

// firstArgument returns the word that names the subcommand, if only the usual flags for choosing a cluster stand before it.
func firstArgument(words []string) string {
	for len(words) > 0 {
		name, _, hasValue := strings.Cut(words[0], "=")
		switch {
		case !slices.Contains([]string{"--kubeconfig", "--context", "--karmada-context", "--namespace", "-n"}, name):
			return words[0]
		case hasValue:
			words = words[1:]
		default:
			words = words[min(2, len(words)):]
		}
	}
	return ""
}

// misspelling returns the one name that a word differs from by a slip: a letter, or two in a long word.
func misspelling(word string, names []string) string {
	var near []string
	for _, name := range names {
		if spelling.IsSlip(word, name) {
			near = append(near, name)
		}
	}
	if len(near) != 1 {
		return ""
	}
	return near[0]
}

// unknownFlag returns the fault of a flag that a command lacks. It returns nil for what only looks like one, such as --<option>.
func (l *line) unknownFlag(command *cobra.Command, words []string, err error) *Fault {
	unknown, isUnknown := errors.AsType[*pflag.NotExistError](err)
	// Before its subcommand, a group takes the flags of any.
	if !isUnknown || command.HasSubCommands() && l.name() != "create" && l.name() != "apply" {
		return nil
	}
	name := unknown.GetSpecifiedName()
	short := unknown.GetSpecifiedShortnames()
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
	if at < 0 || !flagName.MatchString(name) || short == "" && standIn.MatchString(name) {
		return nil
	}
	// What is left out may hold the two dashes that end the tool's own flags.
	if slices.Contains([]string{"run", "exec", "debug"}, l.name()) && slices.ContainsFunc(words[:at], engine.IsElided) {
		return nil
	}
	fault := &Fault{Word: at, Message: fmt.Sprintf("%s has no flag %s", l.title(), written)}
	fault.Help, fault.Misspelt = l.advise(command.Flags(), name, words[at:])
	return fault
}
