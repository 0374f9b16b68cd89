package manifest

import (
	"regexp"
	"strings"
)

// snippet is a run of lines that may be YAML.
type snippet struct {
	lines lines
	// output is set when a command that reads from a cluster printed it.
	output bool
	// expanded is set when a shell substitutes commands in it.
	expanded bool
	// patch is set when the command that reads it needs no whole object.
	patch bool
	// applied is set when the command that reads it sends it to a server.
	applied           bool
	destination, file string
}

var (
	prompt          = regexp.MustCompile(`^(?:(?:\[[^\]]*\]|[\w.-]+@[\w.-]+(?::\S*)?) ?[$#%]|[$%❯➜]|PS[^>]*>)\s+`)
	knownCommand    = regexp.MustCompile(`^(?:> )?(?:sudo |[A-Z_]+=\S* )*(?:kubectl|karmadactl|kubectl-karmada|oc|helm|cat|tee|echo|export) `)
	readsCluster    = regexp.MustCompile(`\b(?:kubectl|karmadactl|kubectl-karmada|oc|k)\s(?:.*\s)?(?:get|edit|describe)\s`)
	printsYAML      = regexp.MustCompile(`\s(?:edit\s|(?:-o|--output)[\s=]*(?:ya?ml|json))`)
	destinationFlag = regexp.MustCompile(`\s(?:-n|--namespace|--(?:karmada-)?context|--kubeconfig|--cluster)[\s=]+\S+|\spatch\s|>\s*\S+\.ya?ml`)
	heredocStart    = regexp.MustCompile(`(?:^|[^<])<<(-?)\s*(['"\\]?)([A-Za-z_][\w-]*)`)
	echoStart       = regexp.MustCompile(`\b(?:echo|printf)\s+(?:-\w+\s+)?(['"])`)
	yamlLine        = regexp.MustCompile(`^(?:[\s\x{a0}#{}\]…]|$|-\s|-$|---|\.\.\.|["']?[\w./<>$-]+["']?\s*[:：])`)
	keyLine         = regexp.MustCompile(`^\s*(?:- )?["']?[\w./-]+["']?:(?:\s|$)`)
	opensObject     = regexp.MustCompile(`^(?:---|\{|(?:apiVersion|kind|metadata)\s*:)`)
)

// findSnippets separates YAML from the commands around it.
func findSnippets(all lines, form Form) []snippet {
	all = all.dedented()
	opening, _ := all.opening()
	switch {
	case form == File:
		return []snippet{{lines: all}}
	case form == Program, form == Code && !opensObject.MatchString(opening.text) && !isCommand(opening.text):
		return nil
	}
	opensHeredoc := heredocStart.MatchString(opening.text) && !keyLine.MatchString(opening.text)
	session := session{rest: all, labelled: form == YAML && !isCommand(opening.text) && !opensHeredoc}
	for len(session.rest) > 0 {
		session.step()
	}
	session.flush()
	return session.found
}

func isCommand(text string) bool { return prompt.MatchString(text) || knownCommand.MatchString(text) }

type session struct {
	rest lines
	// labelled is set when the author called the block YAML, so that a stray line is a fault in it.
	labelled bool
	found    []snippet
	current  snippet
	// inObject is set from a top-level apiVersion or kind to the next command.
	inObject bool
}

func (s *session) take() line {
	next := s.rest[0]
	s.rest = s.rest[1:]
	return next
}

func (s *session) flush() {
	if len(s.current.lines) > 0 {
		s.found = append(s.found, s.current)
	}
	s.current, s.inObject = snippet{}, false
}

func (s *session) step() {
	next := s.take()
	switch {
	case s.startsCommand(next):
		s.flush()
		s.command(next)
	case !s.labelled && !yamlLine.MatchString(next.text):
		output := s.current.output
		s.flush()
		s.current.output = output
	default:
		if !s.inObject {
			// A comment that quotes the command, or a root prompt, says where the YAML came from.
			s.current.output = s.current.output || strings.HasPrefix(next.text, "#") && quotesGetCommand(next.text)
			s.inObject = strings.HasPrefix(next.text, "apiVersion:") || strings.HasPrefix(next.text, "kind:")
		}
		s.current.lines = append(s.current.lines, next)
	}
}

func quotesGetCommand(comment string) bool {
	command := strings.TrimLeft(comment, "# ")
	return isCommand(command) && readsCluster.MatchString(command) && printsYAML.MatchString(command)
}

func (s *session) startsCommand(l line) bool {
	if l.text == "" || l.text[0] == ' ' && (s.labelled || s.inObject) {
		return false
	}
	if isCommand(l.text) {
		return true
	}
	// Inside an object, a heredoc belongs to some container's script.
	mayOpen := !s.inObject && (!s.labelled || isCommand(strings.TrimLeft(l.text, "# ")))
	return mayOpen && !keyLine.MatchString(l.text) && (strings.Contains(l.text, "<<") && heredocStart.MatchString(l.text) || strings.ContainsAny(l.text, `'"`) && echoStart.MatchString(l.text) && !l.isBlank())
}

// command reads a command with its continuation lines, and the YAML that it is fed.
func (s *session) command(first line) {
	last, parts := first, []string{first.text}
	for strings.HasSuffix(last.content(), `\`) && len(s.rest) > 0 {
		last = s.take()
		parts = append(parts, last.text)
	}
	whole := strings.Join(parts, " ")
	if match := heredocStart.FindStringSubmatch(whole); match != nil {
		file := fileWritten(whole)
		s.heredoc(match[3], match[1] == "-", snippet{
			expanded: match[2] == "", patch: patchCommand.MatchString(whole) || NamesPatch(file), applied: applyCommand.MatchString(whole),
			file: file, destination: strings.Join(destinationFlag.FindAllString(whole, -1), ""),
		})
	} else if match := echoStart.FindStringSubmatchIndex(last.text); match != nil {
		s.quoted(last.from(match[1]), last.text[match[2]:match[3]])
	} else {
		s.current.output = readsCluster.MatchString(whole)
	}
}

func (s *session) heredoc(terminator string, stripTabs bool, body snippet) {
	// A pasted terminal session shows the shell's second prompt before each line.
	prompted := len(s.rest) > 0 && strings.HasPrefix(s.rest[0].text, ">")
	for len(s.rest) > 0 {
		next := s.takeInput(prompted)
		if stripTabs {
			next = next.from(len(next.text) - len(strings.TrimLeft(next.text, "\t")))
		}
		if strings.TrimRight(next.content(), `)"' `) == terminator && (len(body.lines) == 0 || next.indent() <= body.lines[0].indent()) {
			break
		}
		if body.expanded {
			next.text = s.continued(next.text, prompted)
		}
		body.lines = append(body.lines, next)
	}
	s.found = append(s.found, body)
}

func (s *session) takeInput(prompted bool) line {
	next := s.take()
	if !prompted {
		return next
	}
	return next.from(len(next.text) - len(strings.TrimPrefix(strings.TrimPrefix(next.text, ">"), " ")))
}

// continued joins a heredoc's line with those that follow an escaped line feed.
func (s *session) continued(text string, prompted bool) string {
	var before strings.Builder
	for escapesLineFeed(text) && len(s.rest) > 0 {
		before.WriteString(strings.TrimSuffix(text, `\`))
		text = s.takeInput(prompted).text
	}
	return before.String() + text
}

func escapesLineFeed(text string) bool { return (len(text)-len(strings.TrimRight(text, `\`)))%2 == 1 }

// quoted reads a shell string from just after its opening quote. One with quotes or escapes inside is
// left alone, since only a shell knows its value.
func (s *session) quoted(next line, quote string) {
	body := snippet{expanded: quote == `"`}
	for rest := s.rest; ; next, rest = rest[0], rest[1:] {
		inside, after, closed := strings.Cut(next.text, quote)
		body.lines = append(body.lines, line{text: inside, offset: next.offset})
		if closed {
			s.rest = rest
			if after = strings.TrimSpace(after); (after == "" || strings.ContainsAny(after[:1], `|>\`)) && !strings.Contains(inside, `\`) {
				body.applied = applyCommand.MatchString(after)
				s.found = append(s.found, body)
			}
			return
		}
		if len(rest) == 0 {
			s.rest = nil
			return
		}
	}
}
