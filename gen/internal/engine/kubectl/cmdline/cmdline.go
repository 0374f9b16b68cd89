// Package cmdline reads the words of a kubectl or karmadactl command with the tools' own flag definitions.
// It runs nothing, and reads neither a kubeconfig nor the environment.
package cmdline

import (
	"errors"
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
	Files []string
	// Recursive is -R, and Kustomization the value of -k.
	Recursive     bool
	Kustomization string
	Target        Target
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

// Parse reads a command, whose first word is the program. It returns false for any other program than
// kubectl and karmadactl. Variables and placeholders may be left in the words as they were written.
func (s *Session) Parse(words []string) (Invocation, bool) {
	tool, skipped := toolOf(words)
	if tool == "" {
		return Invocation{}, false
	}
	l := readLine(tool, words[skipped:])
	inv := Invocation{Command: l.command(), Files: l.list("filename"), Recursive: l.isOn("recursive"), Kustomization: l.value("kustomize")}
	s.locate(&inv, l)
	// `run --rm` deletes its pod again.
	inv.Writes = !inv.Command.Reads() && !inv.Command.IsDryRun() && !isHarmless(inv.Command) && !l.isOn("help") && !l.isOn("rm")
	err := l.err
	switch {
	case l.fault != nil:
		fault := *l.fault
		fault.Word += skipped
		inv.Faults = []Fault{fault}
	case err != nil:
	case l.subcommand(0) == "config":
		inv.Reply, err = s.configure(l)
	default:
		err = inv.check()
	}
	if err != nil {
		inv.Unsupported = err.Error()
	}
	return inv, true
}

func (l *line) command() engine.Command {
	c := engine.Command{Tool: l.tool, Verb: engine.Verb(l.subcommand(0)), Args: slices.Clone(l.args), Trailing: l.trailing}
	if len(l.path) > 1 {
		c.Subcommands = l.path[1:]
	}
	for _, flag := range l.given {
		if !isRead(c, flag.Name) {
			c.Flags = append(c.Flags, flag)
		}
	}
	return c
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

// Supply gives a command the text of the files that its flags name, where the page shows them.
func (inv *Invocation) Supply(textOf func(name string) (string, bool)) {
	supplied := false
	for i, flag := range inv.Command.Flags {
		key, name, hasKey := strings.Cut(flag.Value, "=")
		if !hasKey {
			key, name = path.Base(flag.Value), flag.Value
		}
		if flag.Name != "from-file" && flag.Name != "patch-file" {
			continue
		}
		text, shown := textOf(name)
		switch {
		case !shown:
			inv.Unsupported = "the page does not show " + name
			return
		case flag.Name == "patch-file":
			inv.Command.Flags[i] = engine.Flag{Name: "patch", Value: text}
		default:
			inv.Command.Flags[i] = engine.Flag{Name: "from-literal", Value: key + "=" + text}
		}
		supplied = true
	}
	if supplied && len(inv.Faults) == 0 {
		inv.Recheck()
	}
}

// Recheck sets Unsupported afresh, for a command whose words have been changed.
func (inv *Invocation) Recheck() {
	inv.Unsupported = ""
	if err := inv.check(); err != nil {
		inv.Unsupported = err.Error()
	}
}

// parsed are the flags whose values are names, numbers or keywords. The tool or the server would refuse a placeholder there.
var parsed = strings.Fields(`class cluster-ip clusterip clusterrole cpu cpu-percent current-replicas default-backend external-ip external-name
	field-selector from grace-period hard image-pull-policy labels limits load-balancer-ip max max-unavailable memory min min-available name
	node-port pod-selector port protocol replicas requests restart role scopes selector serviceaccount target-port tcp to-revision type value`)

// check returns why the command cannot be followed.
func (inv *Invocation) check() error {
	c := inv.Command
	if err := Check(c); err != nil {
		return err
	}
	names := slices.Concat(c.Args, c.Clusters(), []string{c.Namespace})
	for _, flag := range c.Flags {
		if slices.Contains(parsed, flag.Name) {
			names = append(names, flag.Value)
		}
	}
	for _, word := range names {
		if IsPlaceholder(word) {
			return fmt.Errorf("%s stands for a value that the page does not give", word)
		}
	}
	switch inv.Target {
	case Host:
		return errors.New("the cluster that hosts Karmada is not simulated")
	case Unknown:
		return fmt.Errorf("it is not clear which cluster %s %s talks to", c.Tool, c.Name())
	}
	return nil
}

// IsPlaceholder reports whether a name is one for the reader or the shell to fill in.
func IsPlaceholder(word string) bool {
	name, value, _ := strings.Cut(word, "=")
	return name != "*" && strings.ContainsAny(name, "$<>{}[]`*") || strings.ContainsAny(value, "$<>`") || engine.IsElided(word)
}
