package tutorial

import (
	"regexp"
	"slices"
	"strings"

	"github.com/docproof/docproof/gen/internal/diag"
	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/engine/kubectl/cmdline"
	"github.com/docproof/docproof/gen/internal/parse/manifest"
	"github.com/docproof/docproof/gen/internal/parse/page"
	"github.com/docproof/docproof/gen/internal/parse/sentence"
	"github.com/docproof/docproof/gen/internal/parse/shell"
	"github.com/docproof/docproof/gen/internal/util/jsontree"
)

// item is a paragraph or a block of code.
type item struct {
	page.Block
	section *section
	// previous is the section's block of code before this one.
	previous *item
	// lead is the paragraph just before a block of code, and summary the <summary> that it is under.
	lead, summary string
	// distance counts the paragraphs since the last block of code. In a later tab, an item is an alternative to an earlier one.
	distance int
	inTab    bool

	held     Block
	commands []*command
	// loose is the text before the first command, unless that has been found to be a command's output.
	loose diag.Span
	files []*file
}

type section struct {
	heading string
	span    diag.Span
}

// command is one pipeline.
type command struct {
	shell.Command
	in *item
	// call is the index of the call to kubectl or karmadactl that counts, or -1.
	call int
	cmdline.Invocation
	output *Output
	// printers are all the commands whose replies the output holds, if there are several.
	printers []*command
	// unsure is set if the output may be that of another command.
	unsure bool
	// documents are what -f names, unless the page lacks a file, which missing then names.
	documents []*manifest.Document
	missing   string
	step      int
}

func (c *command) isTool() bool { return c.call >= 0 }

func (c *command) span() diag.Span { return c.in.Text.Span(c.Span) }

var summaryTag = regexp.MustCompile(`(?s)<summary[^>]*>(.*?)(?:</summary>|$)`)

func (r *reader) readItems() {
	var terminal shell.Session
	next, tabs := item{section: &section{span: diag.Span{End: len(r.Page.Source)}}}, 0
	includes := r.Page.Includes
	for _, block := range page.Outline(r.Page.Source) {
		for ; len(includes) > 0 && includes[0].Span.End <= block.Text.Offset(0); includes = includes[1:] {
			fence := &page.Fence{Span: includes[0].Span, Title: includes[0].Name}
			r.items = append(r.items, &item{Block: page.Block{Kind: page.CodeBlock, Fence: fence}, section: next.section, held: includes[0].Block})
		}
		next.Block, next.inTab = block, tabs > 1
		switch text := block.Text.String; block.Kind {
		case page.HeadingBlock:
			next.section.span.End = max(block.Text.Offset(0), next.section.span.Start)
			span := diag.Span{Start: next.section.span.End, End: len(r.Page.Source)}
			next = item{section: &section{heading: strings.TrimSpace(text), span: span}, lead: text}
		case page.TagBlock:
			if match := summaryTag.FindStringSubmatch(text); match != nil {
				next.summary = match[1]
			}
			if tabs += strings.Count(text, "<TabItem") + strings.Count(text, "{{% tab ") + strings.Count(text, "{{< tab "); strings.Contains(strings.ToLower(text), "/tabs") {
				tabs = 0
			}
		case page.ParagraphBlock:
			r.items = append(r.items, new(next))
			next.lead, next.distance = text, next.distance+1
		case page.CodeBlock:
			code := new(next)
			r.readCode(code, &terminal)
			r.items, next = append(r.items, code), item{section: next.section, previous: code}
		}
	}
}

func (r *reader) readCode(code *item, terminal *shell.Session) {
	fence, text := code.Fence, code.Text.String
	if fence.QuotesMarkup() {
		return
	}
	code.held = r.Page.Block(fence)
	form := manifest.FormOf(fence.Language)
	if form != manifest.Session && form != manifest.YAML && fence.Language != "json" {
		return
	}
	transcript := terminal.Read(text)
	if code.loose = transcript.Output; form != manifest.Session && (code.loose.End > 0 || !hasPromptOrTool(text)) {
		code.loose = wholeOf(text)
		return
	}
	for _, written := range transcript.Commands {
		c := &command{Command: written, in: code, call: -1}
		if written.Output.End > 0 {
			c.output = &Output{Fence: fence, InFence: written.Output}
		}
		code.commands = append(code.commands, c)
	}
}

func wholeOf(text string) diag.Span { return diag.Span{End: len(strings.TrimRight(text, " \t\n"))} }

var promptOrTool = regexp.MustCompile(`(?m)^\s*\$ |\b(?:kubectl|karmadactl) |^\s*(?:cat|tee) `)

func hasPromptOrTool(text string) bool { return promptOrTool.MatchString(text) }

// findClusters collects the names that the page's policies and commands use. Its outputs and sentences are on
// trial, so they add none.
func (r *reader) findClusters() {
	for _, it := range r.items {
		for _, document := range it.held.Documents {
			if document.IsKarmada() && !document.Output {
				r.Clusters = append(r.Clusters, clustersIn(document)...)
			}
		}
		for _, c := range it.commands {
			for _, call := range c.Calls {
				words := strings.NewReplacer("=", " ", "/", " ", ".", " ", "kind-", " ").Replace(strings.Join(call.Arguments(), " "))
				r.Clusters = append(r.Clusters, sentence.Clusters(words, r.Page.Clusters)...)
			}
		}
	}
	slices.Sort(r.Clusters)
	r.Clusters = slices.DeleteFunc(slices.Compact(r.Clusters), func(name string) bool { return !clusterName.MatchString(name) })
}

var clusterName = regexp.MustCompile(`^[a-z0-9]([a-z0-9-]{0,46}[a-z0-9])?$`)

func clustersIn(document *manifest.Document) (names []string) {
	if document.IsCluster() {
		return []string{document.Name}
	}
	jsontree.Walk(document.Tree, func(path jsontree.Path, value jsontree.Value) {
		if name, ok := value.(string); ok && len(path) > 1 && (path[len(path)-2] == "clusterNames" || path[len(path)-2] == "exclude" || path[len(path)-1] == "clusterName") {
			names = append(names, name)
		}
	})
	return names
}

// fleet returns every name that may be a cluster's.
func (r *reader) fleet() []string { return slices.Concat(r.Page.Clusters, r.Clusters, r.Listed) }

func (r *reader) parseCommands() {
	session := cmdline.NewSession(r.fleet())
	for _, it := range r.items {
		for _, c := range it.commands {
			for i, call := range c.Calls {
				session.SetKubeconfig(call.Kubeconfig)
				// Of `kubectl get ... | kubectl replace -f -`, the second counts.
				if invocation, ok := session.Parse(call.Arguments()); ok && (!c.isTool() || invocation.Writes) {
					c.call, c.Invocation = i, invocation
				}
			}
		}
	}
}

// maxDistance is how many paragraphs may stand between a command and its output.
const maxDistance = 2

// attachOutputs gives the commands of a block the output that stands in the next one.
func (r *reader) attachOutputs() {
	for _, it := range r.items {
		if it.Fence == nil {
			continue
		}
		if it.previous != nil && it.distance <= maxDistance && len(it.previous.commands) > 0 {
			attach(it.previous.commands, it)
		}
		for _, c := range it.commands {
			// The replies of `a && b`, of a loop, or of commands that were pasted together, follow the last command.
			if c.output != nil && c.Writes && c.printers == nil {
				c.printers = writersBefore(it.commands, c)
			} else if c.output != nil && c.output.Fence == it.Fence {
				c.unsure = !shareTables(slices.DeleteFunc(slices.Clone(it.commands), func(other *command) bool { return other.Span != c.Span }))
			}
		}
	}
}

// writersBefore returns a command, after those just before it that write and show no reply, if its output has room for theirs.
func writersBefore(commands []*command, last *command) []*command {
	end := slices.Index(commands, last)
	start := end
	for start > 0 && commands[start-1].output == nil && commands[start-1].isTool() && commands[start-1].Writes {
		start--
	}
	if strings.Count(last.output.Text(), "\n") < end-start {
		start = end
	}
	return commands[start : end+1]
}

var outputWord = regexp.MustCompile(`(?i)output|prints?\b|returns?\b|输出|返回`)

func attach(commands []*command, next *item) {
	last, text := commands[len(commands)-1], next.Text.String
	if last.output != nil || last.call < 0 {
		if last.output == nil && !slices.ContainsFunc(next.held.Documents, isInput) && !next.Fence.IsYAML() {
			next.loose = diag.Span{} // another program printed it
		}
		return
	}
	span := next.loose
	first, _, _ := strings.Cut(strings.TrimSpace(text[span.Start:span.End]), "\n")
	change, _ := sentence.Tells(next.lead, nil)
	announced := outputWord.MatchString(next.lead) || next.lead == ""
	var fits bool
	switch format := last.Invocation.Command.Output.Format; {
	case isError(first):
		fits = true
	case last.Writes || last.Reply != nil:
		fits = shell.IsReply(first) || strings.HasPrefix(first, "Switched to")
	case printsDocument(last):
		fits = span.End > 0 && (announced || change == "") && !slices.ContainsFunc(next.held.Documents, func(document *manifest.Document) bool {
			return isInput(document) && !slices.Contains(namesIn(last.Invocation.Command), document.Name)
		})
	case format == "jsonpath" || format == "name" || last.Invocation.Command.Output.NoHeaders || len(last.Calls) > 1:
		isScript := slices.Contains([]string{"bash", "sh", "shell"}, next.Fence.Language) && !outputWord.MatchString(next.lead)
		if fits = announced && !isScript && !hasPromptOrTool(text) && len(next.held.Documents) == 0; fits {
			span, next.commands = wholeOf(text), nil
		}
	case last.Invocation.Command.Verb == engine.VerbDescribe:
		fits = strings.Contains(text[:span.End], "Events:") || strings.HasPrefix(first, "Name:")
	default:
		fits = isTable(first)
	}
	if !fits {
		return
	}
	last.output, next.loose = &Output{Fence: next.Fence, InFence: span}, diag.Span{}
	if last.Writes {
		last.printers = writersBefore(commands, last)
	} else {
		last.unsure = !shareTables(commands) && !isOnlyOneToPrint(commands)
	}
	next.held.Documents = slices.DeleteFunc(slices.Clone(next.held.Documents), func(document *manifest.Document) bool { return span.Contains(document.Span().Start) })
}

// shareTables gives each command that reads and shows no output one of the tables that follow the last. It reports
// whether it is then clear which command printed what.
func shareTables(commands []*command) bool {
	last := commands[len(commands)-1]
	readers := slices.DeleteFunc(slices.Clone(commands), func(c *command) bool { return c != last && (c.output != nil || !c.Invocation.Command.Reads()) })
	if len(readers) == 1 || last.output == nil {
		return true
	}
	all, offset := *last.output, last.output.InFence.Start
	var tables []diag.Span
	for line := range strings.Lines(all.Text()) {
		trimmed := strings.TrimSpace(line)
		if len(tables) == 0 || isTable(trimmed) {
			tables = append(tables, diag.Span{Start: offset})
		}
		if trimmed != "" {
			tables[len(tables)-1].End = offset + len(strings.TrimRight(line, " \t\n"))
		}
		offset += len(line)
	}
	if len(tables) != len(readers) {
		return false
	}
	for i, c := range readers {
		c.output = &Output{Fence: all.Fence, InFence: tables[i]}
	}
	return true
}

// isOnlyOneToPrint reports whether the last command alone asks for YAML or JSON, so that such output is its own.
func isOnlyOneToPrint(commands []*command) bool {
	return slices.IndexFunc(commands, printsDocument) == len(commands)-1
}

func printsDocument(c *command) bool {
	return c.Invocation.Command.Output.Format == "yaml" || c.Invocation.Command.Output.Format == "json"
}

func isInput(document *manifest.Document) bool { return !document.Output }

var (
	tableHeader = regexp.MustCompile(`^(?:[A-Z][A-Z()/ -]+\s\s+[A-Z]|NAME\b|No resources found)`)
	errorLine   = regexp.MustCompile(`(?m)^\s*(?:[Ee]rror(?: from server|:)|The \w+ ".*" is invalid)`)
)

func isTable(firstLine string) bool { return tableHeader.MatchString(firstLine) }

func isError(text string) bool { return errorLine.MatchString(text) }
