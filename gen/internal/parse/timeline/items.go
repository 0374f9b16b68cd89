package timeline

import (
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
	// In a later tab, an item is an alternative to an earlier one.
	inTab bool
	// inSentence is set for a command from a code span. Its paragraph is then cut into several items, each with its part.
	inSentence bool
	part       diag.Span
	// followsFile is set once the page has shown a manifest.
	followsFile bool
	// mentions are the paragraph's commands, and offered those of its part that write, and are left to the reader.
	mentions, offered []mention

	held     Block
	commands []*command
	// loose is the text before the first command, unless that has been found to be a command's output.
	loose  diag.Span
	files  []*file
	strays []stray
}

type section struct {
	heading string
	span    diag.Span
	level   int
	// parent is the section that this is a subsection of, or nil.
	parent *section
}

// holds reports whether a section is this one, or lies below it.
func (s *section) holds(other *section) bool {
	for other != nil && other != s {
		other = other.parent
	}
	return other != nil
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
	// namesNewNode is set if the output is the first to name a node, which could then have any name.
	namesNewNode bool
	// printers are all the commands whose replies the output holds, if there are several.
	printers []*command
	// sharesOutput is set if its reply is in the output of a later command.
	sharesOutput bool
	// unsure is set if the output may be that of another command.
	unsure bool
	// documents are what -f names, unless the page lacks a file, which missing then names.
	documents []*manifest.Document
	missing   string
	// meantFile is the page's file for which the missing one is a slip.
	meantFile string
	// unreadable is the error in a file that -f names. If that is one of the project's, inProject is set.
	unreadable string
	inProject  bool
	// blank is set if the output is yet to be written. It is then empty.
	blank *Blank
	step  int
}

func (c *command) isTool() bool { return c.call >= 0 }

func (c *command) span() diag.Span { return c.in.Text.Span(c.Span) }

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
