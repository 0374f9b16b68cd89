package timeline

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/docproof/docproof/gen/internal/diag"
	"github.com/docproof/docproof/gen/internal/diag/reason"
	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/engine/kubectl/cmdline"
	"github.com/docproof/docproof/gen/internal/parse/sentence"
	"github.com/docproof/docproof/gen/internal/parse/shell"
)

func (r *reader) followCommand(c *command) {
	if r.Page.Fill {
		r.noteBlank(c)
	}
	if !c.isTool() {
		r.followProgram(c)
		return
	}
	r.reportFaults(c)
	asked := &c.Invocation.Command
	var about Statement
	if c.output != nil {
		about.Fault = r.readAsMeant(c)
	}
	if c.Target != cmdline.Host && (c.Writes || asked.Reads()) {
		// What stands in an earlier section, before anything is applied, only illustrates.
		applies := c.Writes && (len(c.Files) > 0 && creates(*asked) || r.Plain && len(asked.Makes()) > 0 && !buildsOnAnother(*asked))
		applies = applies && !r.Page.isReport()
		r.pending = slices.DeleteFunc(r.pending, func(f *file) bool { return applies && !r.started && f.in.section != c.in.section })
		r.applyPending(applies)
	}
	unsupported := c.unsupported()
	asked.Objects = append(asked.Objects, objectsOf(c.documents)...)
	if c.output != nil && asked.Reads() || r.claimOf(c.output) != nil {
		r.prepare(r.claimOf(c.output))
	}
	misnamed, isMisnamed := r.findMisnamed(c)
	isMisnamed = isMisnamed && unsupported.IsZero()
	step := Step{Step: engine.Step{Command: asked}, Line: r.line(c.span()), Written: c.oneLine()}
	switch {
	case !unsupported.IsZero() && c.Writes:
		r.noteUnfollowedWrite(c, unsupported.Text)
	case !unsupported.IsZero():
		if slices.Contains([]engine.Verb{"exec", "run", "port-forward"}, asked.Verb) {
			r.noteLoad()
		}
	case c.Writes:
		about.Partial = r.startAfresh(c)
		step.ShowsError = c.output != nil && isError(c.output.Text())
		// Neither what an alternative finds nor what it leaves is known.
		r.noteAlternative(c)
		c.step = r.addStep(step)
		r.noteAlternative(c)
		if creates(*asked) {
			r.noteIncomplete(c.documents, step.Line)
		}
	case (c.output != nil || c.sharesOutput || isMisnamed) && c.Reply == nil:
		c.step = r.addStep(step)
	default:
		isMisnamed = false
	}
	if isMisnamed {
		misnamed.Step = c.step
		r.Misnamed = append(r.Misnamed, misnamed)
	}
	if c.output != nil {
		r.stateOutput(c, about)
	}
}

func buildsOnAnother(asked engine.Command) bool {
	return asked.Verb == engine.VerbExpose || asked.Verb == engine.VerbAutoscale
}

// unsupported says why a command cannot be followed, if it cannot.
func (c *command) unsupported() reason.Reason {
	switch {
	case c.Unsupported != "":
		return reason.UnsupportedCommand.With(c.Unsupported)
	case c.unreadable != "":
		return reason.FaultyExample.With(c.unreadable)
	case c.missing == "-":
		return reason.InputNotShown.With("its input")
	case c.missing == ".":
		return reason.InputNotShown.With("what the reader's folder holds")
	case c.missing != "":
		return reason.InputNotShown.With(c.missing)
	case c.Writes && slices.ContainsFunc(c.Calls[c.call].Words, func(word shell.Word) bool {
		return word.Unknown && c.Invocation.Command.Flag("patch") != "" && word.Text[0] != '$'
	}):
		return reason.InputNotShown.With("all of its patch")
	}
	return reason.Reason{}
}

// stateOutput adds a command's output to the statements, with what is known about it already.
func (r *reader) stateOutput(c *command, about Statement) {
	statement := r.state(c.output, c.in, c.blank)
	statement.Fault = about.Fault
	statement.Partial = about.Partial
	if c.namesNewNode {
		statement.Partial = reason.TakenAsGiven.With("nodes")
	}
	printers := c.printers
	if c.printsAlone() {
		printers = []*command{c}
	}
	for _, printer := range printers {
		statement.Unchecked = cmp.Or(printer.unsupported(), statement.Unchecked)
		if printer.unsupported().IsZero() && printer.Reply == nil {
			statement.Steps = append(statement.Steps, printer.step)
		}
	}
	c.output.Reply = c.Reply
	filter := c.readPipe()
	choice := r.conditionOn(c.output)
	switch {
	case !statement.Unchecked.IsZero():
	case filter != "":
		statement.Unchecked = reason.Filtered.With(filter)
	case readsClusters(c.Invocation.Command) && r.Listed == nil && !r.started && len(r.Steps) <= 1:
		r.Listed = listedIn(c.output.Text())
		statement.Unchecked = reason.TakenAsGiven.With("clusters")
	case statement.Claim != nil:
	case c.givesNodes:
		statement.Unchecked = reason.TakenAsGiven.With("nodes")
	case choice != "":
		statement.Unchecked = reason.ReadersChoice.With(choice)
	default:
		r.addOthers(statement, c)
	}
}

// addOthers adds a step for each other command that may have printed an output.
func (r *reader) addOthers(statement *Statement, c *command) {
	add := func(asked engine.Command, why reason.Reason) {
		step := r.addStep(Step{Step: engine.Step{Command: &asked}, Line: r.line(c.span())})
		statement.Others = append(statement.Others, OtherStep{Step: step, Reason: why})
	}
	asked := c.Invocation.Command
	if !asked.Reads() {
		return
	}
	for _, other := range c.in.commands {
		its := other.Invocation.Command
		if !c.unsure || other == c || !its.Reads() || other.output != nil || its.PrintsTable() != asked.PrintsTable() {
			continue
		}
		if !other.unsupported().IsZero() || len(other.Calls) > 1 {
			statement.Unchecked = reason.AmbiguousCommand.With()
			return
		}
		add(its, reason.AmbiguousCommand.With())
	}
	if !c.Assumed || asked.Tool != engine.Kubectl || readsKarmadaKind(asked) {
		return
	}
	named := sentence.Clusters(c.in.lead+"\n"+c.Comment+"\n"+c.Host, r.fleet())
	for _, member := range slices.Compact(slices.Sorted(slices.Values(named))) {
		asked.Member = member
		add(asked, reason.AmbiguousCluster.With(member))
	}
}

// readPipe follows an output through a plain grep, and returns the name of any other program that it goes through.
func (c *command) readPipe() string {
	rest := c.Calls[c.call+1:]
	if len(rest) == 0 {
		return ""
	}
	words, flags := rest[0].Arguments(), ""
	keepsRun := words[0] == "head" || words[0] == "tail" || words[0] == "grep" && slices.ContainsFunc(words, func(word string) bool { return strings.HasPrefix(word, "-A") })
	asked := c.Invocation.Command
	c.output.Cut = keepsRun && len(rest) == 1 && asked.Format() == "yaml" || asked.Verb == engine.VerbDescribe && !slices.ContainsFunc(rest, changesLines)
	if len(words) == 3 && words[1] == "-i" {
		words, flags = []string{words[0], words[2]}, "(?i)"
	}
	var grep *regexp.Regexp
	if len(rest) == 1 && words[0] == "grep" && len(words) == 2 && plainPattern.MatchString(words[1]) {
		grep = regexp.MustCompile(flags + words[1])
	}
	switch {
	case c.output.Cut:
		c.output.Grep = grep
	case grep == nil:
		return rest[len(rest)-1].Program()
	default:
		c.output.Filter = grep
	}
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
	return slices.ContainsFunc(asked.Resources(), func(resource engine.Resource) bool { return isKarmadaType(resource.Type) })
}

func isKarmadaType(typed string) bool {
	return karmadaType.MatchString(typed) && !strings.HasPrefix(typed, "network")
}

func readsClusters(asked engine.Command) bool {
	named := asked.Resources()
	return asked.Verb == engine.VerbGet && len(named) == 1 && named[0].Name == "" && asked.Flag("selector")+asked.Flag("labels") == "" &&
		isCluster(named[0])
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

// readAsMeant makes a command ask for what its output plainly shows, and returns the fault if it did not.
func (r *reader) readAsMeant(c *command) *diag.Diagnostic {
	asked, text := &c.Invocation.Command, c.output.Text()
	if c.Target == cmdline.Member && readsKarmadaKind(*asked) && !slices.ContainsFunc(c.Calls[c.call].Arguments(), isContextFlag) {
		asked.Member = "" // the reader has switched back
	}
	if asked.Tool != engine.Karmadactl || asked.Verb != engine.VerbGet || asked.Scope() != "" || asked.Format() == "custom-columns" ||
		!clusterColumn.MatchString(text) || len(sentence.Clusters(text, r.fleet())) == 0 || readsKarmadaKind(*asked) {
		return nil
	}
	scope := engine.ScopeMembers
	if slices.Contains(strings.Fields(text), "Karmada") {
		scope = engine.ScopeAll
	}
	*asked = asked.WithFlag("operation-scope", string(scope))
	fault := diag.Newf(diag.Command, c.span(), "karmadactl get shows member clusters only with --operation-scope").
		WithHelp("write " + c.oneLine() + " --operation-scope " + string(scope))
	if !c.in.held.Skipped {
		r.Diagnostics = append(r.Diagnostics, fault)
	}
	return &fault
}

// oneLine returns the call of the tool as it is written. The words of an alias or a variable may stand elsewhere.
func (c *command) oneLine() string {
	words := c.Calls[c.call].Words
	written := c.Text
	span := diag.Span{Start: words[0].Span.Start, End: words[len(words)-1].Span.End}
	if c.Span.Start <= span.Start && span.Start < span.End && span.End <= c.Span.End {
		written = c.in.Text.String[span.Start:span.End]
	}
	return strings.Join(strings.Fields(strings.ReplaceAll(written, "\\\n", " ")), " ")
}

func isContextFlag(word string) bool { return strings.HasPrefix(word, "--context") }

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
