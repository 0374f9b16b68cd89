package manifest

import (
	"regexp"
	"strings"

	"github.com/docproof/docproof/gen/internal/parse/shell"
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
	readsCluster    = regexp.MustCompile(`\b(?:kubectl|karmadactl|kubectl-karmada|oc|k)\s(?:.*\s)?(?:get|edit|describe)\s`)
	printsYAML      = regexp.MustCompile(`\s(?:edit\s|(?:-o|--output)[\s=]*(?:ya?ml|json))`)
	destinationFlag = regexp.MustCompile(`\s(?:-n|--namespace|--(?:karmada-)?context|--kubeconfig|--cluster)[\s=]+\S+|\spatch\s|>\s*\S+\.ya?ml`)
	yamlLine        = regexp.MustCompile(`^(?:[\s\x{a0}#{}\]…]|$|-\s|-$|---|\.\.\.|["']?[\w./<>$-]+["']?\s*[:：])`)
	keyLine         = regexp.MustCompile(`^\s*(?:- )?["']?[\w./-]+["']?:(?:\s|$)`)
	opensObject     = regexp.MustCompile(`^(?:---|\{|(?:apiVersion|kind|metadata)\s*:)`)
)

// findSnippets separates YAML from the commands around it.
func findSnippets(text string, all lines, form Form) []snippet {
	all = all.dedented()
	opening, _ := all.opening()
	switch {
	case form == File:
		return []snippet{{lines: all}}
	case form == Program, form == Code && !opensObject.MatchString(opening.text) && !shell.OpensCommand(opening.text):
		return nil
	}
	s := session{rest: all, commands: new(shell.Session).Read(text).Entries}
	s.labelled = form == YAML && s.commandAt(opening) == nil
	for len(s.rest) > 0 {
		s.step()
	}
	s.flush()
	return s.found
}

type session struct {
	rest lines
	// commands are those that do not start above the rest.
	commands []shell.Entry
	// labelled is set when the author called the block YAML, so that a stray line is a fault in it.
	labelled bool
	found    []snippet
	current  snippet
	// inObject is set from a top-level apiVersion or kind to the next command.
	inObject bool
}

func (s *session) flush() {
	if len(s.current.lines) > 0 {
		s.found = append(s.found, s.current)
	}
	s.current = snippet{}
	s.inObject = false
}

func (s *session) step() {
	next := s.rest[0]
	s.rest = s.rest[1:]
	switch command := s.commandAt(next); {
	case command != nil:
		s.flush()
		s.readCommand(command)
	case !s.labelled && !yamlLine.MatchString(next.text):
		output := s.current.output
		s.flush()
		s.current.output = output
	default:
		if !s.inObject {
			// A comment that quotes the command says where the YAML came from.
			s.current.output = s.current.output || strings.HasPrefix(next.text, "#") && quotesGetCommand(next.text)
			s.inObject = strings.HasPrefix(next.text, "apiVersion:") || strings.HasPrefix(next.text, "kind:")
		}
		s.current.lines = append(s.current.lines, next)
	}
}

func quotesGetCommand(comment string) bool {
	command := strings.TrimLeft(comment, "# ")
	return readsCluster.MatchString(command) && printsYAML.MatchString(command) && shell.OpensCommand(command)
}

// commandAt returns the command that starts in a line, unless the line may as well be YAML.
func (s *session) commandAt(l line) *shell.Entry {
	for len(s.commands) > 0 && s.commands[0].Span.Start < l.offset {
		s.commands = s.commands[1:]
	}
	if len(s.commands) == 0 || s.commands[0].Span.Start >= l.offset+len(l.text) || l.indent() > 0 && (s.labelled || s.inObject) {
		return nil
	}
	if command := &s.commands[0]; command.Evident || len(command.Inputs) > 0 && !s.inObject {
		return command
	}
	return nil
}

// readCommand passes over a command's lines, and keeps the YAML that it is fed.
func (s *session) readCommand(command *shell.Entry) {
	for len(s.rest) > 0 && s.rest[0].offset < command.Span.End {
		s.rest = s.rest[1:]
	}
	s.current.output = len(command.Inputs) == 0 && readsCluster.MatchString(strings.ReplaceAll(command.Text, "\n", " "))
	for _, input := range command.Inputs {
		body := snippet{expanded: input.Substituted, applied: applyCommand.MatchString(input.Line)}
		if input.Heredoc {
			body.file = fileWritten(input.Line)
			body.patch = patchCommand.MatchString(input.Line) || NamesPatch(body.file)
			body.destination = strings.Join(destinationFlag.FindAllString(input.Line, -1), "")
		}
		for _, l := range input.Lines {
			body.lines = append(body.lines, line{text: l.Text, offset: l.Offset})
		}
		s.found = append(s.found, body)
	}
}
