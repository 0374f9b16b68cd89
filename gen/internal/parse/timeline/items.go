package timeline

import (
	"regexp"
	"strings"

	"github.com/docproof/docproof/gen/internal/diag"
	"github.com/docproof/docproof/gen/internal/engine/kubectl/cmdline"
	"github.com/docproof/docproof/gen/internal/parse/manifest"
	"github.com/docproof/docproof/gen/internal/parse/page"
	"github.com/docproof/docproof/gen/internal/parse/shell"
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
	// source is an earlier call to a tool in the pipeline, or nil.
	source *cmdline.Invocation
	output *Output
	// givesNodes is set if the output is where the page's nodes are taken from.
	givesNodes bool
	// printers are all the commands whose replies the output holds, if there are several.
	printers []*command
	// sharesOutput is set if its reply is in the output of a later command.
	sharesOutput bool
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

func (r *reader) parseCommands() {
	session := cmdline.NewSession(r.fleet())
	if r.Plain {
		session = cmdline.NewPlainSession()
	}
	for _, it := range r.items {
		for _, c := range it.commands {
			for i, call := range c.Calls {
				session.SetKubeconfig(call.Kubeconfig)
				// Of `kubectl get ... | kubectl replace -f -`, the second counts.
				if invocation, ok := session.Parse(call.Arguments()); ok && (!c.isTool() || invocation.Writes) {
					if c.isTool() {
						c.source = new(c.Invocation)
					}
					c.call, c.Invocation = i, invocation
				}
			}
		}
	}
}
