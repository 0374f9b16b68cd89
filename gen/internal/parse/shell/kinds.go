package shell

import (
	"regexp"
	"strings"

	"github.com/docproof/docproof/gen/internal/engine/kubectl/cmdline"
	"github.com/docproof/docproof/gen/internal/engine/kubectl/printed"
)

// This file tells what one line is, whatever stands around it.

var (
	// The groups of toolLine hold the tool's name and its first argument.
	toolLine = regexp.MustCompile(`^[({]? ?(?:(?:` + strings.Join(wrappers, "|") + `)(?: +-u \w+| +-\S+| +[\d.]+\w?)* +['"]?|[A-Z_]+=\S* +)*` +
		`(?:[\w.~$/-]*[/\\])?(kubectl|karmadactl|kubectl-karmada|k)(?:\.exe)?\s+(\S+)`)
	commonProgram = regexp.MustCompile(`^(?:(?:sudo|oc|helm|cat|tee|echo|export|unset|alias|source|cd|ls|mkdir|vim?|sleep|watch|docker|curl|wget|git|for|kind) [^\s:]|` +
		`\.{0,2}/?[\w./~$-]+\.sh\b|[A-Z_]+=(?:\S*$|["']?\$\())`)
	feedsTool = regexp.MustCompile(`^[a-z][\w.-]*(?: +(?:[\w"'./<|&;=~-]|[$>]\S)\S*)* ?(?:\||&&|;) *(?:kubectl|karmadactl) [a-z-]`)
	// programStart is a name in lower case, a path, a variable, an assignment, a cmdlet or the start of a compound command.
	programStart = regexp.MustCompile(`^(?:[a-z_./~$][^\s(]*(?:\s|$|\(\))|\w+=|"?\$|[A-Z][a-z]+-[A-Z]|--?[a-z]|\(|[{\[]+ )`)
	sentenceLine = regexp.MustCompile(`^(?:[\w(),-]+ ){3,}[\w()-]+[.:!]$|^(?:\w[\w()-]*,? )+(?:is|are|was|were|has|cannot|not) \w[\w ,.()]*$`)
	columns      = regexp.MustCompile(`^\S+(?: {2,}|\t)\S+(?: {2,}|\t)\S`)
	keyLine      = regexp.MustCompile(`^(?:- )?["']?[\w./-]+["']?:(?:\s|$)`)
	outputStart  = regexp.MustCompile(`^(?:Switched to context|Context ".*" modified|- \w|[{\[]\s*(?:$|["{]|map\[)|\.\.\.|…|---$)`)
	// printsValues is a command of which any line may be the output.
	printsValues = regexp.MustCompile(`jsonpath|template|(?:-o|--output)[ =]?name|--no-headers|\s(?:logs|exec|init|token|--help)\s|\|`)
	printsNested = regexp.MustCompile(`(?:-o|--output)[ =]?(?:yaml|json)|\s(?:describe|edit|explain|-h)\s`)
	silent       = regexp.MustCompile(`^(?:(?:export|unset|alias|source|cd|mkdir|vim?|sleep|cp|mv|rm|chmod|sed) |\w+=|cat .*>)`)
)

// runsTool reports whether a line surely runs kubectl or karmadactl: a subcommand or a flag follows the name.
func (s *Session) runsTool(line string) bool {
	first, rest, _ := strings.Cut(line, " ")
	_, isAlias := s.aliases[first]
	if isAlias && !columns.MatchString(line) {
		return rest != ""
	}
	match := matchTool(line)
	return match != nil && (strings.ContainsAny(match[2][:1], `-\`) || match[2] == "karmada" || cmdline.IsSubcommand(match[2]))
}

func matchTool(line string) []string {
	if !strings.Contains(line, "ctl") && !strings.Contains(line, "k ") {
		return nil
	}
	return toolLine.FindStringSubmatch(line)
}

// runsKnownProgram also holds for a plugin of a tool, or a subcommand that it lacks.
func (s *Session) runsKnownProgram(line string) bool {
	if s.reachesTool(line) || commonProgram.MatchString(line) {
		return true
	}
	match := matchTool(line)
	return match != nil && match[1] != "k" && isProgramLine(line)
}

// reachesTool also holds if other programs come first on the line.
func (s *Session) reachesTool(line string) bool {
	return s.runsTool(line) || strings.Contains(line, "ctl ") && feedsTool.MatchString(line)
}

// isProgramLine reports whether a line has the form of a command, and not that of a message or a row.
func isProgramLine(line string) bool {
	return programStart.MatchString(line) && !looksLikeOutput(line) && !sentenceLine.MatchString(line) && !columns.MatchString(line)
}

// looksLikeOutput reports whether a line starts a table, a reply, an error, YAML or JSON.
func looksLikeOutput(line string) bool {
	return keyLine.MatchString(line) || outputStart.MatchString(line) || isToolOutput(line)
}

func isToolOutput(line string) bool {
	return printed.StartsTable(line) || printed.LooksLikeReply(line) || printed.StartsError(line)
}

// OpensCommand reports whether a line has a prompt, or runs a well-known program.
func OpensCommand(line string) bool {
	var s Session
	line = withPlainSpaces(line)
	return s.runsKnownProgram(line) || s.findPrompt(line).sure
}
