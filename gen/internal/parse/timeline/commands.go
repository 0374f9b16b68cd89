package timeline

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/docproof/docproof/gen/internal/diag"
	"github.com/docproof/docproof/gen/internal/diag/reason"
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
		applies := c.Writes && (len(c.Files) > 0 && creates(*asked) || r.Plain && len(asked.Makes()) > 0)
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
		if r.Plain && len(c.Files) > 0 && creates(*asked) {
			r.addGap(Gap{Doubt: true, Lasting: true}, reason.Assumed.With(fmt.Sprintf("the command on line %d applies what is not known", line)))
		}
	case unsupported != "":
		if slices.Contains([]engine.Verb{"exec", "run", "port-forward"}, asked.Verb) {
			r.noteLoad(c)
		}
	case c.Writes:
		r.noteFreshStart(c)
		if alternative.MatchString(c.in.lead) && c == c.in.commands[0] {
			r.addGap(Gap{Doubt: true, Names: NamesIn(*asked)}, reason.Assumed.With(fmt.Sprintf("the command on line %d may be an alternative to the one before", line)))
		}
		c.step = r.addStep(Step{Step: engine.Step{Command: asked}, Line: line, ShowsError: c.output != nil && isError(c.output.Text())})
		if creates(*asked) {
			r.noteIncomplete(c.documents, line)
		}
		if c.in.inTab {
			r.addGap(Gap{Doubt: true}, reason.Assumed.With(fmt.Sprintf("the command on line %d may be an alternative to one in another tab", line)))
		}
	case (c.output != nil || c.sharesOutput) && c.Reply == nil:
		c.step, r.changed = r.addStep(Step{Step: engine.Step{Command: asked}, Line: line}), false
	}
	if c.output != nil {
		r.stateOutput(c)
	}
}

var alternative = regexp.MustCompile(`(?i)^\W*(?:or\b|alternatively\b|或)`)

// unsupported says why a command cannot be followed, if it cannot.
func (c *command) unsupported() string {
	switch {
	case c.Unsupported != "":
		return c.Unsupported
	case c.missing == "-":
		return "the page does not show its input"
	case c.missing == ".":
		return "it is not known what the reader's folder holds"
	case c.missing != "":
		return "the page does not show " + c.missing
	case c.Writes && slices.ContainsFunc(c.Calls[c.call].Words, func(word shell.Word) bool {
		return word.Unknown && c.Invocation.Command.Flag("patch") != "" && word.Text[0] != '$'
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
		if problem := printer.unsupported(); problem != "" {
			statement.Unchecked = reason.NotFollowed.With(problem)
		} else if printer.Reply == nil {
			statement.Steps = append(statement.Steps, printer.step)
		}
	}
	c.output.Reply = c.Reply
	problem := c.readPipe()
	if statement.Unchecked.IsZero() && problem != "" {
		statement.Unchecked = reason.NotFollowed.With(problem)
	}
	asked := c.Invocation.Command
	named := sentence.Clusters(c.in.lead+"\n"+c.Comment+"\n"+c.Host, r.fleet())
	switch {
	case c.unsure:
		statement.Doubt = reason.Assumed.With("it may be the output of another command of the block")
	case r.conditionOn(c.output) != "":
		statement.Doubt = reason.Assumed.With("its section is for readers who have chosen " + r.conditionOn(c.output))
	case c.Assumed && asked.Tool == engine.Kubectl && asked.Reads() && len(named) > 0 && !readsKarmadaKind(asked):
		statement.Doubt = reason.Assumed.With("the command does not say which cluster it reads, and the page may mean " + named[0])
	}
	if readsClusters(asked) && r.Listed == nil && !r.started && len(r.Steps) <= 1 && statement.Unchecked.IsZero() {
		r.Listed = listedIn(c.output.Text())
		statement.Unchecked = reason.Assumed.With("it tells which clusters there are, and is taken as given")
	}
	if c.givesNodes && statement.Claim == nil {
		statement.Unchecked = reason.Assumed.With("it tells what nodes there are, and is taken as given")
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
	asked := c.Invocation.Command
	c.output.Cut = keepsRun && len(rest) == 1 && asked.Format() == "yaml" || asked.Verb == engine.VerbDescribe && !slices.ContainsFunc(rest, changesLines)
	if c.output.Cut {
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

var (
	contextFlag = regexp.MustCompile(`^-(?:[iEFwv]*[ABCm]?\d*|n)$`)
	printsRange = regexp.MustCompile(`^/[^/]+/,(?:\$|/[^/]+/) ?p$`)
)

// changesLines reports whether a program may do more than leave lines out.
func changesLines(call shell.Call) bool {
	words := call.Arguments()
	switch call.Program() {
	case "head", "tail":
		return false
	case "sed":
		return len(words) != 3 || words[1] != "-n" || !printsRange.MatchString(words[2])
	case "grep", "egrep":
		return slices.ContainsFunc(words[1:], func(word string) bool {
			return word == "-n" || strings.HasPrefix(word, "-") && !contextFlag.MatchString(word)
		})
	}
	return true
}

var plainPattern = regexp.MustCompile(`^[A-Za-z][\w./ -]*$`)

var karmadaType = regexp.MustCompile(`(?i)^(?:c?(?:rb|pp|op)|(?:cluster)?resourcebindings?|works?|wk|clusters?|\w+polic(?:y|ies)|(?:cron)?f(?:ederated)?hpas?|federated\w+|workloadrebalancers?)$|karmada\.io$`)

// readsKarmadaKind reports whether a command names a type that only the control plane serves.
func readsKarmadaKind(asked engine.Command) bool {
	return slices.ContainsFunc(asked.Resources(), func(resource engine.Resource) bool {
		return karmadaType.MatchString(resource.Type) && !strings.HasPrefix(resource.Type, "network")
	})
}

func readsClusters(asked engine.Command) bool {
	named := asked.Resources()
	return asked.Verb == engine.VerbGet && len(named) == 1 && named[0].Name == "" && asked.Flag("selector")+asked.Flag("labels") == "" &&
		slices.Contains([]string{"cluster", "clusters"}, strings.TrimSuffix(named[0].Type, ".cluster.karmada.io"))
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
	if asked.Tool != engine.Karmadactl || asked.Verb != engine.VerbGet || asked.Scope() != "" || asked.Format() == "custom-columns" ||
		!clusterColumn.MatchString(text) || len(sentence.Clusters(text, r.fleet())) == 0 || readsKarmadaKind(*asked) {
		return
	}
	scope := engine.ScopeMembers
	if slices.Contains(strings.Fields(text), "Karmada") {
		scope = engine.ScopeAll
	}
	*asked = asked.WithFlag("operation-scope", string(scope))
	if !r.scopeIsNamed && !c.in.held.Skipped {
		r.scopeIsNamed = true
		r.Diagnostics = append(r.Diagnostics, diag.Newf(diag.Command, c.span(), "karmadactl get shows member clusters only with --operation-scope").
			WithHelp("add --operation-scope "+string(scope)+" here, and to the like commands below"))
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
	gap := EffectOf(c.Invocation.Command, Gap{})
	if c.Target == cmdline.Host || c.Invocation.Command.Verb == "join" || len(c.Files) > 0 && len(gap.Names) > 0 {
		return Gap{}
	}
	return gap
}

// EffectOf narrows or widens a gap to what a command that is not followed may have changed.
func EffectOf(asked engine.Command, gap Gap) Gap {
	switch {
	case asked.NamesNodes() || readsKarmadaKind(asked) || slices.ContainsFunc(asked.Objects, func(object engine.Object) bool { return object.IsKarmada() }):
		gap.Lasting = true
	case len(asked.Objects) == 0 && !slices.ContainsFunc(asked.Resources(), engine.Resource.IsPod):
		gap.Names = NamesIn(asked)
		gap.Lasting = len(gap.Names) > 0
	}
	return gap
}

// noteFreshStart deals with a section that shows an object to be created which an earlier one has left in place.
func (r *reader) noteFreshStart(c *command) {
	if c.output == nil || !r.Plain {
		return
	}
	for _, object := range c.Invocation.Command.Makes() {
		earlier, exists := r.makers[object.Name][object.Kind]
		isShownNew := strings.Contains(c.output.Text(), "/"+object.Name+" created") || strings.Contains(c.output.Text(), `"`+object.Name+`" created`)
		if exists && (earlier.Section != r.section || earlier.Implied) && isShownNew {
			r.addGap(Gap{Doubt: true, Names: []string{object.Name}}, reason.Assumed.With(fmt.Sprintf("the command on line %d may start afresh, without the %s of line %d", r.line(c.span()), object.Kind, earlier.Line)))
		}
	}
}

// noteMaker keeps makers up to date.
func (r *reader) noteMaker(step Step) {
	if step.Command != nil && step.Command.Verb == engine.VerbDelete {
		for _, name := range NamesIn(*step.Command) {
			delete(r.makers, name)
		}
	}
	for _, object := range step.Makes() {
		if r.makers[object.Name] == nil {
			r.makers[object.Name] = map[string]Step{}
		}
		if _, exists := r.makers[object.Name][object.Kind]; !exists {
			r.makers[object.Name][object.Kind] = step
		}
	}
}

func (r *reader) leaveUnfollowed(c *command, gap Gap, problem string) {
	r.changed = true
	r.Unfollowed = append(r.Unfollowed, manifest.Fragment{Span: c.span(), Reason: reason.NotFollowed.With("the command is not followed: " + problem)})
	r.addGap(gap, reason.Assumed.With(fmt.Sprintf("the command on line %d is not followed: %s", r.line(c.span()), problem)))
}
