package shell

import (
	"regexp"
	"strings"

	"github.com/docproof/docproof/gen/internal/diag"
	"github.com/docproof/docproof/gen/internal/engine/kubectl/printed"
)

var (
	// The groups of prompt hold the host.
	prompt = regexp.MustCompile(`^(?:\([\w.-]+\) )?(?:(?:\[(?:[\w.-]+@)?([\w.-]+)[^\]]*\]|[\w.-]+@([\w.-]+)(?:[: ]\S*?)?) ?[$#%]\s*|[\w.-]+:\S+ [\w.-]+\$(?:\s+|$)|(?:~\S* )?[$%❯](?:\s+|$)|➜\s+(?:~\S*\s+)?|PS[^>]*>\s+)`)
	// A weak prompt is also how a comment, a quote or a variable starts.
	weakPrompt    = regexp.MustCompile(`^[#>$]\s*`)
	clusterTool   = regexp.MustCompile(`^(?:sudo |[A-Z_]+=\S* )*(?:\S*/)?(?:kubectl|karmadactl|kubectl-karmada) `)
	commonProgram = regexp.MustCompile(`^(?:(?:sudo|oc|helm|cat|tee|echo|export|unset|alias|cd|sleep|watch|docker|curl|git|for|kind) [^\s:]|\.{0,2}/?\S+\.sh\b|[A-Z_]+=\S*$)`)
	outputStart   = regexp.MustCompile(`^(?:[A-Z][A-Z()/-]+(?: [A-Z]+)?(?:\s{2,}|\t| [A-Z]+ )[A-Z]|NAME$|No resources found|Switched to context|Context ".*" modified|Warning:|` +
		`["']?[\w./-]+["']?:(?:\s|$)|- \w|[{\[]\s*(?:$|["{]|map\[)|\.\.\.|…|---$)`)
	// noProgram is a number, or a capitalised word with lower-case ones after it, as in a message or a sentence.
	noProgram = regexp.MustCompile(`^(?:\d+$|[A-Z][a-z]+ [A-Za-z]+ )`)
)

// OpensCommand reports whether a line has a prompt, or runs a well-known program.
func OpensCommand(line string) bool {
	line = strings.TrimPrefix(line, "> ")
	return prompt.MatchString(line) || clusterTool.MatchString(line) || commonProgram.MatchString(line)
}

// LooksLikeOutput reports whether a line starts a table, a reply, an error, YAML or JSON.
func LooksLikeOutput(line string) bool {
	return outputStart.MatchString(strings.TrimSpace(line)) || printed.StartsError(line) || printed.LooksLikeReply(line)
}

// line is a line with no white space around it.
type line struct {
	text string
	// start is where the line's indentation starts, and offset where its text does.
	start, offset int
}

func (l line) end() int { return l.offset + len(l.text) }

func (l line) from(index int) line {
	return line{text: l.text[index:], start: l.start, offset: l.offset + index}
}

func splitLines(text string) []line {
	var lines []line
	start := 0
	for whole := range strings.Lines(text) {
		trimmed := strings.TrimSpace(whole)
		lines = append(lines, line{text: trimmed, start: start, offset: start + strings.Index(whole, trimmed)})
		start += len(whole)
	}
	return lines
}

// reader tells commands from output, a line at a time.
type reader struct {
	session *Session
	text    string
	lines   []line
	next    int
	// prompted is set when the block marks its commands, so that any other line is output.
	prompted   bool
	comments   []string
	transcript Transcript
}

func (r *reader) hasPrompts() bool {
	for i, l := range r.lines {
		switch {
		case strings.ContainsAny(l.text, "$#%❯➜>") && prompt.MatchString(l.text):
			return true
		case strings.Contains(l.text, "<<") && heredocStart.MatchString(l.text):
			return false
		case r.hasWeakPrompt(i):
			return true
		}
	}
	return false
}

// hasWeakPrompt reports whether a line is a command after # or >. With no output below it, one after # is a comment.
func (r *reader) hasWeakPrompt(i int) bool {
	text := r.lines[i].text
	mark := weakPrompt.FindString(text)
	if mark == "" || !clusterTool.MatchString(text[len(mark):]) {
		return false
	}
	if mark[0] != '#' {
		return true
	}
	for _, below := range r.lines[i+1 : min(i+maxRootCommands, len(r.lines))] {
		if !strings.HasPrefix(below.text, "#") {
			// A manifest under a comment that says how to apply it is no output.
			isManifest := strings.HasPrefix(below.text, "apiVersion:") && !strings.Contains(text, " get ")
			return LooksLikeOutput(below.text) && !isManifest
		}
	}
	return false
}

// maxRootCommands bounds the search for the output that shows # to be a prompt.
const maxRootCommands = 10

// output is the span that the next line of output joins.
func (r *reader) output() *diag.Span {
	if commands := r.transcript.Commands; len(commands) > 0 {
		return &commands[len(commands)-1].Output
	}
	return &r.transcript.Output
}

func (r *reader) step() {
	l, weak := r.lines[r.next], r.hasWeakPrompt(r.next)
	r.next++
	output := r.output()
	switch match := prompt.FindStringSubmatch(l.text); {
	case l.text == "":
	case match != nil:
		r.command(l.from(len(match[0])), match[1]+match[2])
	case weak:
		r.command(l.from(len(weakPrompt.FindString(l.text))), "")
	case l.text[0] == '#' && strings.Trim(l.text, "# ") != "...":
		r.comments = append(r.comments, strings.TrimLeft(l.text, "# "))
	case r.isCommand(l, output.End > 0):
		r.command(l, "")
	default:
		if r.comments = nil; output.End == 0 {
			output.Start = l.start
		}
		output.End = l.end()
	}
}

func (r *reader) isCommand(l line, inOutput bool) bool {
	first, _, _ := strings.Cut(l.text, " ")
	switch _, isAlias := r.session.aliases[first]; {
	case inOutput && l.offset > l.start:
		return false
	case clusterTool.MatchString(l.text) || isAlias:
		return true
	case r.prompted:
		return false
	case commonProgram.MatchString(l.text):
		return true
	}
	return !inOutput && l.text[0] != '#' && !LooksLikeOutput(l.text) && !noProgram.MatchString(l.text)
}

// maxCommandLines bounds a command, heredocs aside, since it is parsed again for each line.
const maxCommandLines = 200

// command reads a command from its first line to its last.
func (r *reader) command(first line, host string) {
	if first.text == "" || first.text[0] == '#' {
		return
	}
	source, resume := script{}, r.next
	evident := OpensCommand(r.lines[r.next-1].text) || r.prompted
	source.add(first)
	commands, complete := r.extend(&source, first)
	if !complete {
		// An open quote would swallow the rest of the block.
		r.next, commands = resume, []Command{{Problem: "it does not end"}}
	}
	entry := Entry{Span: diag.Span{Start: first.offset, End: r.lines[r.next-1].end()}, Text: string(source.text), Inputs: source.inputs, Evident: evident}
	r.transcript.Entries = append(r.transcript.Entries, entry)
	for _, command := range commands {
		command.Entry = entry
		command.Host, command.Comment = host, strings.Join(r.comments, "\n")
		r.transcript.Commands = append(r.transcript.Commands, command)
	}
	r.comments = nil
}

func (r *reader) extend(source *script, last line) (commands []Command, complete bool) {
	var heredocs [][]string
	lineStart := 0
	for parses := 0; parses < maxCommandLines; {
		heredocs = append(heredocs, heredocStart.FindAllStringSubmatch(last.text, -1)...)
		if !strings.HasSuffix(last.text, `\`) || r.next == len(r.lines) {
			opener := strings.ReplaceAll(string(source.text[lineStart:]), "\n", " ")
			for _, start := range heredocs {
				r.skipHeredoc(source, start, opener)
			}
			heredocs = nil
			lineStart = len(source.text)
			parses++
			if commands, complete = r.session.parse(source, r.text); complete {
				return commands, true
			}
		}
		if r.next == len(r.lines) {
			break
		}
		last = r.take()
		source.add(last)
	}
	return nil, false
}

// take returns the next line of a command, without the shell's second prompt.
func (r *reader) take() line {
	l := r.lines[r.next]
	r.next++
	if r.prompted && (l.text == ">" || strings.HasPrefix(l.text, "> ")) {
		return l.from(len(l.text) - len(strings.TrimLeft(l.text[1:], " ")))
	}
	return l
}
