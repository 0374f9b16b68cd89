package timeline

import (
	"regexp"
	"slices"
	"strings"

	"github.com/docproof/docproof/gen/internal/diag"
	"github.com/docproof/docproof/gen/internal/engine/kubectl/printed"
	"github.com/docproof/docproof/gen/internal/parse/manifest"
	"github.com/docproof/docproof/gen/internal/parse/page"
	"github.com/docproof/docproof/gen/internal/parse/shell"
)

// This file turns a page's blocks into items.

var (
	summaryTag = regexp.MustCompile(`(?s)<summary[^>]*>(.*?)(?:</summary>|$)`)
	// outputHeading stands between a command and its output.
	outputHeading = regexp.MustCompile(`(?i)^\W*(?:\w+ ){0,2}(?:outputs?|results?|response)\W*$|^\p{Han}{0,4}(?:输出|结果)\p{Han}{0,2}$`)
)

type outliner struct {
	*reader
	terminal shell.Session
	// next holds what the blocks so far say of the next item.
	next item
	tabs tabs
}

func (r *reader) readItems() {
	o := outliner{reader: r, next: item{section: &section{span: diag.Span{End: len(r.Page.Source)}}}}
	includes := r.Page.Includes
	blocks := withCodeInTags(r.Page.outline())
	for i, block := range blocks {
		for ; len(includes) > 0 && includes[0].Span.End <= block.Text.Offset(0); includes = includes[1:] {
			fence := &page.Fence{Span: includes[0].Span, Title: includes[0].Name}
			r.items = append(r.items, &item{Block: page.Block{Kind: page.CodeBlock, Fence: fence}, section: o.next.section, held: includes[0].Block})
		}
		o.next.Block = block
		o.next.inTab = o.tabs.pass(block, r.Page.Source)
		switch block.Kind {
		case page.HeadingBlock:
			o.startSection(block)
		case page.TagBlock:
			match := summaryTag.FindStringSubmatch(block.Text.String)
			if match != nil {
				o.next.summary = match[1]
			}
		case page.ParagraphBlock:
			o.addParagraph(blocks[i+1:])
		case page.CodeBlock:
			o.addCode(new(o.next))
		}
	}
}

// withCodeInTags makes code of a <pre> element, and of a command or an output that some other tag or shortcode holds.
func withCodeInTags(blocks []page.Block) []page.Block {
	for i, block := range blocks {
		isEnclosed := block.Kind == page.ParagraphBlock && 0 < i && i+1 < len(blocks) && blocks[i-1].Kind == page.TagBlock && blocks[i+1].Kind == page.TagBlock
		if block.Kind != page.TagBlock && !isEnclosed {
			continue
		}
		shown := block.Text.WithoutMarkup()
		first := firstLine(shown.String)
		if strings.HasPrefix(strings.TrimSpace(block.Text.String), "<pre") || printed.IsTelltale(first) || strings.HasPrefix(first, "$ ") {
			blocks[i] = page.CodeOf(shown)
		}
	}
	return blocks
}

func (o *outliner) startSection(heading page.Block) {
	text := heading.Text
	ended := o.next.section
	ended.span.End = max(text.Offset(0), ended.span.Start)
	started := &section{heading: strings.TrimSpace(text.String), span: diag.Span{Start: ended.span.End, End: len(o.Page.Source)}, level: heading.Level, parent: ended}
	for started.parent != nil && started.parent.level >= started.level {
		started.parent = started.parent.parent
	}
	previous := o.next.previous
	o.next = item{section: started, lead: text.String}
	if outputHeading.MatchString(started.heading) {
		o.next.previous = previous
	}
}

// addParagraph puts each command that the reader runs just before its sentence.
func (o *outliner) addParagraph(later []page.Block) {
	paragraph := o.next
	text := paragraph.Text
	paragraph.mentions = mentionsIn(text.String)
	var followed, offered []mention
	if len(paragraph.mentions) > 0 {
		followed, offered = surroundingsOf(paragraph.previous, later).toFollow(paragraph.mentions)
	}
	addPart := func(end int) {
		paragraph.part = diag.Span{Start: paragraph.part.End, End: end}
		paragraph.offered = slices.DeleteFunc(slices.Clone(offered), func(m mention) bool { return !paragraph.part.Contains(m.Span.Start) })
		o.items = append(o.items, new(paragraph))
	}
	for _, m := range followed {
		addPart(m.Sentence.Start)
		code := o.next
		code.Block = blockOf(text, m.Span)
		code.lead = text.String[m.Sentence.Start:m.Sentence.End]
		code.inSentence = true
		o.addCode(&code)
		paragraph.previous = &code
	}
	addPart(len(text.String))
	o.items[len(o.items)-1].findStraysInProse()
	o.next.lead = text.String
}

// maxLookAhead is how many blocks may stand between a command in a sentence and its output.
const maxLookAhead = 12

func surroundingsOf(above *item, later []page.Block) surroundings {
	around := surroundings{above: above, adjacent: true}
	for _, block := range later[:min(len(later), maxLookAhead)] {
		switch {
		case block.Kind == page.CodeBlock:
			around.below = block.Text.String
			return around
		case block.Kind == page.HeadingBlock && !outputHeading.MatchString(strings.TrimSpace(block.Text.String)):
			return around
		case block.Kind == page.ParagraphBlock && !announcement.MatchString(block.Text.String):
			around.adjacent = false
		}
	}
	return around
}

func (o *outliner) addCode(code *item) {
	o.items = append(o.items, code)
	o.next = item{section: code.section, previous: code}
	fence := code.Fence
	text := code.Text.String
	if !fence.QuotesMarkup() {
		code.held = o.Page.Block(fence)
	}
	// Authors label a session as anything that colours it well, so the first line that is no comment decides.
	isSession := manifest.FormOf(fence.Language) == manifest.Session
	if fence.QuotesMarkup() && (strings.Contains(text, "```") || strings.Contains(text, "~~~") || changedLine.MatchString(text)) {
		return
	}
	if !isSession && !opensSession(text) {
		code.loose = wholeOf(text)
		return
	}
	transcript := o.terminal.Read(text)
	code.loose = transcript.Output
	if len(transcript.Entries) == 0 || !isSession && transcript.Output.End > 0 {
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

// changedLine is one that a patch adds or removes, and that no tool prints.
var changedLine = regexp.MustCompile(`(?m)^(?:\+|-[^-\s])`)

// opensSession reports whether a block starts with a command, whose prompt may have two lines.
func opensSession(text string) bool {
	seen := 0
	for line := range strings.Lines(text) {
		line = strings.TrimSpace(line)
		command := strings.TrimLeft(line, "# ")
		if shell.OpensCommand(command) && sessionWord.MatchString(text) {
			return true
		}
		if line != "" && line[0] != '#' {
			seen++
		}
		if seen == 2 {
			break
		}
	}
	return false
}

var sessionWord = regexp.MustCompile(`(?m)^\s*(?:\$|cat|tee) |\b(?:kubectl|karmadactl|k)\b`)

// prose returns a paragraph without its commands.
func (it *item) prose() string {
	text := it.Text.String
	for _, m := range slices.Backward(it.mentions) {
		text = text[:m.Span.Start] + text[m.Span.End:]
	}
	return text
}

func wholeOf(text string) diag.Span { return diag.Span{End: len(strings.TrimRight(text, " \t\n"))} }
