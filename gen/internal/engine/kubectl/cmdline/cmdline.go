// Package cmdline reads the words of a kubectl or karmadactl command with the tools' own flag definitions.
// It runs nothing, and reads neither a kubeconfig nor the environment.
package cmdline

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/docproof/docproof/gen/internal/engine"
)

// Invocation is what a command line asks for.
type Invocation struct {
	// Command lacks the Objects of Files. If Unsupported is set it holds what could be read, and its Verb may be any subcommand.
	Command engine.Command
	// Files are the values of -f, in order. "-" is standard input.
	Files  []string
	Target Target
	// Assumed is set when nothing has named the Target, which is then the control plane.
	Assumed bool
	// Writes is set if the command may change objects.
	Writes bool
	// Reply is set for a command that needs no engine, such as `config use-context`.
	Reply *engine.Reply
	// Unsupported, if set, is why the command cannot be followed.
	Unsupported string
	// Faults are the reasons for which the tool itself would not run the command. Unsupported is then set too.
	Faults []Fault
}

// Fault is a mistake in a command line.
type Fault struct {
	// Word is an index into the command's words.
	Word    int
	Message string
	// Suggestion is the flag that was probably meant, with its dashes.
	Suggestion string
}

// Parse reads a command, whose first word is the program. It returns false for any other program than
// kubectl and karmadactl. Variables and placeholders may be left in the words as they were written.
func (s *Session) Parse(words []string) (Invocation, bool) {
	tool, skipped := toolOf(words)
	if tool == "" {
		return Invocation{}, false
	}
	l := readLine(tool, words[skipped:])
	inv := Invocation{Command: engine.Command{Tool: tool, Verb: engine.Verb(l.subcommand(0))}, Files: l.list("filename")}
	s.locate(&inv, l)
	inv.Writes = l.writes()
	var err error
	switch {
	case l.fault != nil:
		l.fault.Word += skipped
		inv.Faults = []Fault{*l.fault}
		fallthrough
	case l.err != nil:
		err = l.err
		inv.Command.Resources, _ = resources(l.args)
	case l.subcommand(0) == "config":
		inv.Reply, err = s.configure(l)
	default:
		err = inv.follow(l)
	}
	if err != nil {
		inv.Unsupported = err.Error()
	}
	return inv, true
}

// toolOf returns the tool that a command runs, and how many words name it.
func toolOf(words []string) (engine.Tool, int) {
	if len(words) == 0 {
		return "", 0
	}
	switch strings.TrimSuffix(path.Base(words[0]), ".exe") {
	case "karmadactl", "kubectl-karmada":
		return engine.Karmadactl, 1
	case "kubectl":
		if len(words) > 1 && words[1] == "karmada" {
			return engine.Karmadactl, 2
		}
		return engine.Kubectl, 1
	}
	return "", 0
}

// harmless are the subcommands that leave every object as it is.
var harmless = []string{
	"", "api-resources", "api-versions", "attach", "auth can-i", "auth whoami", "apply view-last-applied", "cluster-info", "completion",
	"config", "cp", "create token", "describe", "diff", "events", "exec", "explain", "get", "help", "interpret", "krew", "kustomize", "logs", "options",
	"plugin", "port-forward", "proxy", "rollout history", "rollout status", "token", "top", "version", "wait",
}

func (l *line) writes() bool {
	if dryRun := l.value("dry-run"); dryRun != "" && dryRun != "none" && dryRun != "false" || l.isOn("help") || l.isOn("local") {
		return false
	}
	// `run --rm` deletes its pod again.
	return !slices.Contains(harmless, l.subcommand(0)) && !slices.Contains(harmless, l.name()) && !l.isOn("rm")
}

// follow fills in the command, or returns why no engine can carry it out.
func (inv *Invocation) follow(l *line) error {
	read := verbs[l.name()]
	if read == nil || read.only != "" && read.only != l.tool {
		inv.Command.Resources = namedBy(l)
		return fmt.Errorf("%s is not supported", l.title())
	}
	err := read.fill(&inv.Command, l)
	for _, flag := range l.given {
		if !slices.Contains(read.flags, flag) && !slices.Contains(connectionFlags, flag) {
			return fmt.Errorf("%s --%s is not supported", l.title(), flag)
		}
	}
	if err != nil {
		return err
	}
	for _, word := range slices.Concat(l.args, inv.Command.Clusters, []string{inv.Command.Namespace, inv.Command.Selector, inv.Command.FieldSelector}) {
		if isPlaceholder(word) {
			return fmt.Errorf("%s stands for a value that the page does not give", word)
		}
	}
	switch inv.Target {
	case Host:
		return fmt.Errorf("the cluster that hosts Karmada is not simulated")
	case Unknown:
		return fmt.Errorf("it is not clear which cluster %s talks to", l.title())
	}
	return nil
}

func isPlaceholder(word string) bool {
	return strings.ContainsAny(word, "$<>{}[]`*…") || strings.Contains(word, "...")
}

// namedBy reads the objects that a subcommand which is not followed may change.
func namedBy(l *line) []engine.Resource {
	if len(l.args) > 0 {
		switch name := l.args[0]; l.subcommand(0) {
		case "create":
			return []engine.Resource{{Type: l.subcommand(1), Name: name}}
		case "run":
			return []engine.Resource{{Type: "pod", Name: name}}
		case "cordon", "uncordon", "drain":
			return []engine.Resource{{Type: "node", Name: name}}
		case "join", "unjoin", "unregister":
			return []engine.Resource{{Type: "cluster", Name: name}}
		}
	}
	if !slices.Contains([]string{"edit", "set", "rollout", "expose", "autoscale", "taint", "promote"}, l.subcommand(0)) {
		return nil
	}
	names, _ := splitChanges(l.args)
	named, _ := resources(names)
	return named
}
