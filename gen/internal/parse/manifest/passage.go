package manifest

import (
	"regexp"
	"slices"
	"strings"

	"github.com/docproof/docproof/gen/internal/diag"
	"github.com/docproof/docproof/gen/internal/engine/kubectl/printed"
	"github.com/docproof/docproof/gen/internal/parse/shell"
)

// This file cuts a report into prose, manifests and terminal sessions. Fences help, but people often paste without them.

// PassageKind says what a passage holds.
type PassageKind int

// The kinds of passage.
const (
	Prose PassageKind = iota
	Manifests
	// Commands come with their heredocs, and with what they print.
	Commands
	// Printed is output that stands apart from its command.
	Printed
)

// Passage is a run of a report's lines that are of one kind.
type Passage struct {
	Kind PassageKind
	// Lines lack their line feeds, and the marks of a quoted reply.
	Lines []diag.Span
	// PrintedBy is the command for a table of nodes or clusters that is pasted without one.
	PrintedBy string
}

// Passages cuts a text, whose lines end in line feeds.
func Passages(text string) []Passage {
	c := cutter{rest: unquoted(text), isClosed: true}
	for len(c.rest) > 0 {
		c.step()
	}
	return c.passages
}

type cutter struct {
	rest     lines
	passages []Passage
	inFence  bool
	// isClosed is set once a fence has ended the last passage. blanks are the lines since its last one.
	isClosed bool
	blanks   lines
	// command is the first line of the last one, and columns counts those of the table that it is printing.
	command line
	columns int
}

var (
	opensOrClosesCode = regexp.MustCompile("^(?:```[^`]*$|~~~|</?pre)")
	foldingTag        = regexp.MustCompile(`^</?(?:code|details|p)>$`)
)

func (c *cutter) step() {
	next := c.rest[0]
	content := next.content()
	start, isCommand := c.commandIn(next)
	switch {
	case opensOrClosesCode.MatchString(content):
		c.inFence = !c.inFence
		c.isClosed = true
		c.rest = c.rest[1:]
	case content == "" || foldingTag.MatchString(content):
		c.blanks = append(c.blanks, next.from(len(next.text)))
		c.rest = c.rest[1:]
	case isCommand:
		c.rest[0] = next.from(start)
		c.command = c.rest[0]
		c.columns = 0
		c.take(Commands, commandLength(c.rest))
	case opensManifest.MatchString(content):
		c.take(c.kindOfManifest(), manifestLength(c.rest))
	case isDocumentMarker(content), c.inFence && next.isBlank() && c.isIn(Manifests):
		c.take(c.kindOfManifest(), 1)
	case (c.isIn(Commands) || c.isIn(Printed)) && c.continuesOutput(next):
		c.takeOutput(c.passages[len(c.passages)-1].Kind)
	case printed.IsTelltale(content) || describedName.MatchString(content):
		c.isClosed = true
		c.takeOutput(Printed)
	default:
		c.takeProse()
	}
}

func (c *cutter) isIn(kind PassageKind) bool {
	return !c.isClosed && c.passages[len(c.passages)-1].Kind == kind
}

func (c *cutter) take(kind PassageKind, count int) {
	c.add(kind, c.rest[:count])
	c.rest = c.rest[count:]
}

func (c *cutter) add(kind PassageKind, taken lines) {
	if !c.isIn(kind) || kind == Prose && len(c.blanks) > 0 {
		c.passages = append(c.passages, Passage{Kind: kind})
		c.blanks = nil
	}
	last := &c.passages[len(c.passages)-1]
	for _, l := range slices.Concat(c.blanks, taken) {
		last.Lines = append(last.Lines, diag.Span{Start: l.offset, End: l.offset + len(l.text)})
	}
	c.blanks = nil
	c.isClosed = false
}

var (
	listMark   = regexp.MustCompile(`^\s*(?:\d{1,2}[.)]|[-*+]) +`)
	rootPrompt = regexp.MustCompile(`^\s*# *`)
	// outsideFences are the programs that no sentence begins with, and readsAsSentence tells one that begins with a tool.
	outsideFences   = regexp.MustCompile(`\b(?:kubectl|karmadactl)\b|<<|^(?:k |helm |sleep \d|export \w+=|alias \w+=|cat \S+$)`)
	readsAsSentence = regexp.MustCompile(`^[^'"#]*(?:[a-z][.?!,]$|:$|[a-z][,:] \w|\p{Han}| (?:is|are|was|shows|showed|says|gives|returns|fails|failed|does|prints|but|or|and|the) )`)
)

// commandIn reports whether a line starts a command, and where that does after the mark of a list.
func (c *cutter) commandIn(l line) (start int, isCommand bool) {
	start = len(listMark.FindString(l.text))
	text := l.text[start:]
	underHash := rootPrompt.MatchString(text)
	text = strings.TrimSpace(rootPrompt.ReplaceAllString(text, ""))
	isOfOutput := (c.isIn(Commands) || c.isIn(Printed)) && len(c.blanks) == 0 && l.indent() > c.command.indent() && !strings.HasPrefix(text, "$ ")
	if isOfOutput || !shell.OpensCommand(text) {
		return 0, false
	}
	entries := new(shell.Session).Read(text).Entries
	if len(entries) > 0 && entries[0].Prompted {
		return start, true
	}
	return start, !readsAsSentence.MatchString(text) && (c.inFence && !underHash || outsideFences.MatchString(text))
}

// maxCommandLines bounds a command with its heredocs.
const maxCommandLines = 5000

var goesOn = regexp.MustCompile("<<|['\"]|[\\\\|&`^]\\s*$|\\bdo\\b")

// commandLength asks the shell's reader how many lines the command in the first one has.
func commandLength(all lines) int {
	if !goesOn.MatchString(all[0].text) {
		return 1
	}
	var text strings.Builder
	text.WriteString(rootPrompt.ReplaceAllString(all[0].text, "") + "\n")
	for _, l := range all[1:min(len(all), maxCommandLines)] {
		if opensOrClosesCode.MatchString(l.content()) && l.indent() <= all[0].indent() || strings.HasPrefix(l.text, "$ ") {
			break
		}
		text.WriteString(l.text + "\n")
	}
	entries := new(shell.Session).Read(text.String()).Entries
	if len(entries) == 0 {
		return 1
	}
	return 1 + strings.Count(text.String()[:entries[0].Span.End], "\n")
}

var showsFile = regexp.MustCompile(`\bcat [^<>|]+$`)

// kindOfManifest keeps a manifest with the command that has printed it.
func (c *cutter) kindOfManifest() PassageKind {
	if c.isIn(Commands) && (printsYAML.MatchString(c.command.text) || showsFile.MatchString(c.command.text)) {
		return Commands
	}
	return Manifests
}

var (
	describedName = regexp.MustCompile(`^Name: {2,}\S+$`)
	describedKey  = regexp.MustCompile(`^[A-Z][\w -]*:(?:$| {2,})`)
	hasColumns    = regexp.MustCompile(`[^\s.?!](?:[ \x{a0}]{2,}|\t)\S`)
	// toolRemark is a warning, a line of a log, or an elision.
	toolRemark = regexp.MustCompile(`^(?:Warning: |[IWE]\d{4} |\.\.\.|…|(?:evicting|evicted) pod |node/\S+ )`)
	loneValue  = regexp.MustCompile(`^[^\p{Lu}\p{Han}*#<\s][^\s\p{Han}]*$`)
)

// continuesOutput tells what a command prints from the prose that follows it.
func (c *cutter) continuesOutput(l line) bool {
	content := l.content()
	isDescription := strings.Contains(c.command.text, " describe ")
	switch {
	case c.inFence && l.isBlank(), isDescription && describedKey.MatchString(content):
		return true
	case len(c.blanks) > 0:
		// A table after a gap goes to the command only if it is not one of its own.
		return printed.IsTelltale(content) && c.printerOf(content) == "" || isDescription && l.indent() > c.command.indent()
	}
	isRow := c.columns > 0 && len(strings.Fields(content)) == c.columns && loneValue.MatchString(strings.Fields(content)[0])
	return isRow || l.indent() > c.command.indent() || hasColumns.MatchString(content) || toolRemark.MatchString(content) ||
		loneValue.MatchString(content) && !strings.HasSuffix(content, ":") ||
		printed.StartsTable(content) || printed.IsReply(content) || printed.LooksLikeReply(content) || printed.StartsError(content)
}

func (c *cutter) takeOutput(kind PassageKind) {
	content := c.rest[0].content()
	starts := !c.isIn(kind)
	if printed.StartsTable(content) {
		c.columns = len(strings.Fields(content))
	}
	if starts {
		c.command.text = strings.Repeat(" ", c.rest[0].indent()) + c.command.content()
	}
	c.take(kind, 1)
	if starts {
		c.passages[len(c.passages)-1].PrintedBy = c.printerOf(content)
	}
}

var (
	nodesHeader    = regexp.MustCompile(`^NAME\s+STATUS\s+ROLES\s+AGE\b`)
	clustersHeader = regexp.MustCompile(`^NAME\s+(?:CLUSTER\s+)?VERSION\s+MODE\s+READY\b`)
	namesNodes     = regexp.MustCompile(` no(?:des?)?\b`)
)

// printerOf returns the command for the header of a table of nodes or clusters, unless the last command is that.
func (c *cutter) printerOf(header string) (command string) {
	switch {
	case nodesHeader.MatchString(header) && !namesNodes.MatchString(c.command.text):
		command = "kubectl get nodes"
	case clustersHeader.MatchString(header) && !strings.Contains(c.command.text, " cluster"):
		command = "kubectl get clusters"
	default:
		return ""
	}
	if strings.HasSuffix(header, "LABELS") {
		command += " --show-labels"
	}
	return command
}

var (
	commandInProse = regexp.MustCompile("`+(?:\\$ )?((?:kubectl|karmadactl) [^`]+)`+")
	// wasRun is how a sentence, up to a command, tells that its author has run that. It may also be an item of a list.
	wasRun     = regexp.MustCompile(`(?i)(?:\b(?:ran|run|running|did|executed?|then|with|via|using)|执行|运行)[:：]?\s*$|^\s*(?:\d{1,2}[.)]|[-*+])?\s*$`)
	wasNotRun  = regexp.MustCompile(`(?i)(?:\b(?:not|never|without|if|should|could|would|can|must)\b|n't|没有|不|如果)[^.!?。]*$`)
	isQuestion = regexp.MustCompile(`^[^.!。]*[?？]`)
)

// takeProse takes a line, and makes a passage of each command in it that is said to have been run.
func (c *cutter) takeProse() {
	l := c.rest[0]
	c.rest = c.rest[1:]
	done := 0
	for _, at := range commandInProse.FindAllStringSubmatchIndex(l.text, -1) {
		before := l.text[:at[0]]
		if !wasRun.MatchString(before) || wasNotRun.MatchString(before) || isQuestion.MatchString(l.text[at[1]:]) {
			continue
		}
		c.add(Prose, lines{{text: l.text[done:at[0]], offset: l.offset + done}})
		c.command = line{text: l.text[at[2]:at[3]], offset: l.offset + at[2]}
		c.add(Commands, lines{c.command})
		done = at[1]
	}
	if strings.TrimSpace(l.text[done:]) != "" {
		c.add(Prose, lines{l.from(done)})
	}
}
