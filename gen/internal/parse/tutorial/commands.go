package tutorial

import (
	"regexp"
	"slices"
	"strings"

	"github.com/docproof/docproof/gen/internal/diag"
	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/engine/kubectl/cmdline"
	"github.com/docproof/docproof/gen/internal/parse/manifest"
	"github.com/docproof/docproof/gen/internal/parse/sentence"
	"github.com/docproof/docproof/gen/internal/parse/shell"
)

func (r *reader) followCommand(c *command) {
	if !c.isTool() {
		r.followProgram(c)
		return
	}
	r.reportFaults(c)
	asked := &c.Invocation.Command
	if c.output != nil {
		r.readAsMeant(c)
	}
	if c.Target != cmdline.Host && (c.Writes || asked.Reads()) {
		// What stands in an earlier section, before anything is applied, only illustrates.
		applies := c.Writes && len(c.Files) > 0 && creates(*asked)
		r.pending = slices.DeleteFunc(r.pending, func(f *file) bool { return applies && !r.started && f.in.section != c.in.section })
		r.applyPending(applies)
	}
	unsupported := c.unsupported()
	asked.Objects = append(asked.Objects, objectsOf(c.documents)...)
	if c.output != nil && asked.Reads() || r.claimOf(c.output) != nil {
		r.prepare(r.claimOf(c.output))
	}
	switch line := r.line(c.span()); {
	case unsupported != "" && c.Writes:
		r.leaveUnfollowed(c, c.effect(), unsupported)
	case unsupported != "":
		if slices.Contains([]engine.Verb{"exec", "run", "port-forward"}, asked.Verb) {
			r.noteLoad(c)
		}
	case c.Writes:
		c.step = r.addStep(Step{Step: engine.Step{Command: asked}, Line: line, ShowsError: c.output != nil && isError(c.output.Text())})
		if creates(*asked) {
			r.noteIncomplete(c.documents, line)
		}
		if c.in.inTab {
			r.addGap(Gap{Doubt: true}, "the command on line %d may be an alternative to one in another tab", line)
		}
	case c.output != nil && c.Reply == nil:
		c.step, r.changed = r.addStep(Step{Step: engine.Step{Command: asked}, Line: line}), false
	}
	if c.output != nil {
		r.stateOutput(c)
	}
}

// unsupported says why a command cannot be followed, if it cannot.
func (c *command) unsupported() string {
	switch {
	case c.Unsupported != "":
		return c.Unsupported
	case c.missing == "-":
		return "the page does not show its input"
	case c.missing != "":
		return "the page does not show " + c.missing
	case c.Writes && slices.ContainsFunc(c.Calls[c.call].Words, func(word shell.Word) bool {
		return word.Unknown && c.Invocation.Command.Patch != nil && word.Text[0] != '$'
	}):
		return "its patch has a placeholder"
	}
	return ""
}

func (r *reader) stateOutput(c *command) {
	statement := r.state(c.output, c.in)
	printers := c.printers
	if printers == nil {
		printers = []*command{c}
	}
	for _, printer := range printers {
		if reason := printer.unsupported(); reason != "" {
			statement.Unchecked = reason
		} else if printer.Reply == nil {
			statement.Steps = append(statement.Steps, printer.step)
		}
	}
	c.output.Reply = c.Reply
	if statement.Unchecked == "" {
		statement.Unchecked = c.readPipe()
	}
	asked := c.Invocation.Command
	named := sentence.Clusters(c.in.lead+"\n"+c.Comment+"\n"+c.Host, r.fleet())
	switch {
	case c.unsure:
		statement.Doubt = "it may be the output of another command of the block"
	case c.Assumed && asked.Tool == engine.Kubectl && asked.Reads() && len(named) > 0 && !readsKarmadaKind(asked):
		statement.Doubt = "the command does not say which cluster it reads, and the page may mean " + named[0]
	}
	if readsClusters(asked) && r.Listed == nil && !r.started && len(r.Steps) <= 1 && statement.Unchecked == "" {
		r.Listed = listedIn(c.output.Text())
		statement.Unchecked = "it tells which clusters there are, and is taken as given"
	}
}

// readPipe follows an output through a plain grep, and says why it cannot be followed through anything else.
func (c *command) readPipe() string {
	rest := c.Calls[c.call+1:]
	if len(rest) == 0 {
		return ""
	}
	words, flags := rest[0].Arguments(), ""
	keepsRun := words[0] == "head" || words[0] == "tail" || words[0] == "grep" && slices.ContainsFunc(words, func(word string) bool { return strings.HasPrefix(word, "-A") })
	if c.output.Cut = keepsRun && len(rest) == 1 && c.Invocation.Command.Output.Format == "yaml"; c.output.Cut {
		return ""
	}
	if len(words) == 3 && words[1] == "-i" {
		words, flags = []string{words[0], words[2]}, "(?i)"
	}
	if len(rest) > 1 || words[0] != "grep" || len(words) != 2 || !plainPattern.MatchString(words[1]) {
		return "it goes through " + rest[len(rest)-1].Program()
	}
	c.output.Filter = regexp.MustCompile(flags + words[1])
	return ""
}

var plainPattern = regexp.MustCompile(`^[A-Za-z][\w./ -]*$`)

var karmadaType = regexp.MustCompile(`(?i)^(?:c?(?:rb|pp|op)|(?:cluster)?resourcebindings?|works?|wk|clusters?|\w+polic(?:y|ies)|(?:cron)?f(?:ederated)?hpas?|federated\w+|workloadrebalancers?)$|karmada\.io$`)

// readsKarmadaKind reports whether a command names a type that only the control plane serves.
func readsKarmadaKind(asked engine.Command) bool {
	return slices.ContainsFunc(asked.Resources, func(resource engine.Resource) bool {
		return karmadaType.MatchString(resource.Type) && !strings.HasPrefix(resource.Type, "network")
	})
}

func readsClusters(asked engine.Command) bool {
	return asked.Verb == engine.VerbGet && len(asked.Resources) == 1 && asked.Resources[0].Name == "" && asked.Selector == "" &&
		slices.Contains([]string{"cluster", "clusters"}, strings.TrimSuffix(asked.Resources[0].Type, ".cluster.karmada.io"))
}

func listedIn(table string) (names []string) {
	for line := range strings.Lines(table) {
		if fields := strings.Fields(line); len(fields) > 1 && clusterName.MatchString(fields[0]) && !slices.Contains(names, fields[0]) {
			names = append(names, fields[0])
		}
	}
	return names
}

var clusterColumn = regexp.MustCompile(`^\s*NAME(?:SPACE +NAME)? +CLUSTER\b`)

// readAsMeant makes a command ask for what its output plainly shows.
func (r *reader) readAsMeant(c *command) {
	asked, text := &c.Invocation.Command, c.output.Text()
	if c.Target == cmdline.Member && readsKarmadaKind(*asked) && !slices.ContainsFunc(c.Calls[c.call].Arguments(), isContextFlag) {
		asked.Member = "" // the reader has switched back
	}
	if asked.Tool != engine.Karmadactl || asked.Verb != engine.VerbGet || asked.Scope != "" || asked.Output.Format == "custom-columns" ||
		!clusterColumn.MatchString(text) || len(sentence.Clusters(text, r.fleet())) == 0 || readsKarmadaKind(*asked) {
		return
	}
	if asked.Scope = engine.ScopeMembers; slices.Contains(strings.Fields(text), "Karmada") {
		asked.Scope = engine.ScopeAll
	}
	if !r.scopeIsNamed && !c.in.held.Skipped {
		r.scopeIsNamed = true
		r.Diagnostics = append(r.Diagnostics, diag.Newf(diag.Command, c.span(), "karmadactl get shows member clusters only with --operation-scope").
			WithHelp("add --operation-scope "+string(asked.Scope)+" here, and to the like commands below"))
	}
}

func isContextFlag(word string) bool { return strings.HasPrefix(word, "--context") }

func (r *reader) reportFaults(c *command) {
	for _, fault := range c.Faults {
		word := c.Calls[c.call].Words[min(fault.Word, len(c.Calls[c.call].Words)-1)]
		if word.Unknown && !strings.HasPrefix(word.Text, "--") || c.in.held.Skipped {
			continue
		}
		diagnostic := diag.Newf(diag.Command, c.in.Text.Span(word.Span), "%s", fault.Message)
		if fault.Suggestion != "" {
			diagnostic.Help = "did you mean " + fault.Suggestion + "?"
		}
		r.Diagnostics = append(r.Diagnostics, diagnostic)
	}
}

// effect is what a command that cannot be followed may have changed.
func (c *command) effect() Gap {
	asked := c.Invocation.Command
	ofFleet := slices.ContainsFunc(asked.Resources, func(resource engine.Resource) bool {
		return slices.Contains([]string{"node", "nodes", "no"}, resource.Type)
	})
	switch {
	case c.Target == cmdline.Host || asked.Verb == "join":
		return Gap{}
	case ofFleet || readsKarmadaKind(asked):
		return Gap{Lasting: true}
	case slices.ContainsFunc(asked.Objects, func(object engine.Object) bool { return object.IsKarmada() }):
		return Gap{Lasting: true}
	case len(c.Files) == 0 && !slices.ContainsFunc(asked.Resources, isPod):
		return Gap{Names: namesIn(asked), Lasting: len(namesIn(asked)) > 0}
	}
	return Gap{}
}

func isPod(resource engine.Resource) bool {
	return slices.Contains([]string{"po", "pod", "pods"}, resource.Type)
}

func (r *reader) leaveUnfollowed(c *command, gap Gap, reason string) {
	r.changed = true
	r.Unfollowed = append(r.Unfollowed, manifest.Fragment{Span: c.span(), Reason: "the command is not followed: " + reason})
	r.addGap(gap, "the command on line %d is not followed: %s", r.line(c.span()), reason)
}
