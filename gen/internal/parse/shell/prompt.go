package shell

import (
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"
)

// prompt is what a shell prints before a command. Users make their own, so it is told by its form and by what follows it.
type prompt struct {
	// length includes the spaces after it.
	length int
	// style is the symbol that it starts with, or else the sign that it ends in.
	style rune
	// A sure prompt is one wherever it stands. Any other is one only in a block that has a sure one of its style.
	sure bool
}

// maxPrompt bounds the bytes of a prompt.
const maxPrompt = 160

func isSymbol(r rune) bool {
	return r >= utf8.RuneSelf && (unicode.In(r, unicode.S, unicode.Co) || strings.ContainsRune("λ»›❯❭❱⟩", r))
}

var (
	account = regexp.MustCompile(`^(?:\(\S+\) ?)*(?:\[[^\]]+\]|[\w.-]+@[\w.-]+(?:[: ]\S*)?|[\w.-]+:\S+ [\w.-]+|PS(?: .*)?|[A-Z]:\\.*|~\S*|(?:ba|z)?sh-[\d.]+) ?$`)
	// bracketed holds what a prompt says of the time, the branch or the context.
	bracketed    = regexp.MustCompile(`\([^()]*\)|\[[^\[\]]*\]`)
	secondPrompt = regexp.MustCompile(`^(?:>>?|[a-z]+>|∙)(?: |$)`)
	hostName     = regexp.MustCompile(`(?:@|^\[(?:[\w.-]+@)?)([\w.-]+)`)
	// directory is how oh-my-zsh's prompts go on after their first symbol.
	directory = regexp.MustCompile(`^\S+(?:  \S+(?: \w+:\(\S+\))?)?\s*`)
)

// findPrompt returns the prompt that a line starts with. Its length is 0 if there is none.
func (s *Session) findPrompt(line string) prompt {
	first, _ := utf8.DecodeRuneInString(line)
	if keyLine.MatchString(line) && !strings.Contains(line, "@") || s.runsKnownProgram(line) {
		return prompt{}
	}
	found := s.upToSign(line)
	if found.sure || !isSymbol(first) && !strings.ContainsRune("[(~", first) {
		return found
	}
	length := s.upToProgram(line)
	if length > 0 {
		return prompt{length: length, style: first, sure: first == '➜' || first == '❯' || s.reachesTool(line[length:])}
	}
	if isSymbol(first) && found.length == 0 {
		return prompt{length: len(directory.FindString(line)), style: first, sure: first == '➜' || first == '❯'}
	}
	return found
}

// upToSign finds a prompt that ends in a sign such as $.
func (s *Session) upToSign(line string) (found prompt) {
	first, _ := utf8.DecodeRuneInString(line)
	for at, sign := range line[:min(len(line), maxPrompt)] {
		if !strings.ContainsRune("$#%>", sign) && (!isSymbol(sign) || at == 0) {
			continue
		}
		before := line[:at]
		after := line[at+utf8.RuneLen(sign):]
		rest := strings.TrimLeft(after, " \t")
		if rest == after && rest != "" && !s.reachesTool(rest) || !mayPrecedeSign(before) {
			continue
		}
		candidate := prompt{length: len(line) - len(rest), style: sign}
		if isSymbol(first) {
			candidate.style = first
		}
		// After a space, these also start a comment or a redirection.
		isSyntax := (sign == '#' || sign == '>') && (before == "" || strings.HasSuffix(before, " "))
		switch {
		case before == "" && sign == '#':
			return candidate
		case s.reachesTool(rest):
			candidate.sure = !isSyntax || plainWords(before) == 0 || sign == '>' || account.MatchString(before)
		case before == "":
			candidate.sure = sign == '$' || s.runsKnownProgram(rest) || sign == '%' && isProgramLine(rest)
		default:
			candidate.sure = account.MatchString(before) && !isSymbol(sign) || !isSyntax && s.runsKnownProgram(rest)
		}
		if candidate.sure {
			return candidate
		}
		if found.length == 0 && !strings.Contains(before, "  ") && (rest == "" || isProgramLine(rest)) && (sign != '%' || !endsInDigit(before)) {
			found = candidate
		}
	}
	return found
}

// mayPrecedeSign reports whether a text could be a prompt's account of the user, the machine and the folder.
func mayPrecedeSign(text string) bool {
	text = bracketed.ReplaceAllString(text, "()")
	if strings.ContainsAny(text, "\"'`=<{|;,") || strings.Count(text, "(") != strings.Count(text, ")") || strings.Contains(text, "[") {
		return false
	}
	return plainWords(text) <= 1 || strings.ContainsAny(text, `@~\`) || strings.ContainsFunc(text, isSymbol)
}

// upToProgram finds the end of a prompt that has no sign there, as in "➜  folder kubectl get pods". Sentences have more words.
func (s *Session) upToProgram(line string) int {
	for _, runs := range []func(string) bool{s.runsTool, commonProgram.MatchString, s.runsKnownProgram} {
		for at := 1; at < min(len(line), maxPrompt); at++ {
			if line[at-1] != ' ' || line[at] == ' ' {
				continue
			}
			before := bracketed.ReplaceAllString(line[:at], "()")
			if plainWords(before) > 1 || strings.ContainsAny(before, "\"'`=|;,&") || strings.Contains(before, ": ") {
				break
			}
			if runs(line[at:]) {
				return at
			}
		}
	}
	return 0
}

func plainWords(text string) (count int) {
	for word := range strings.FieldsSeq(text) {
		if !strings.ContainsFunc(word, func(r rune) bool { return !unicode.IsLetter(r) || isSymbol(r) }) {
			count++
		}
	}
	return count
}

func endsInDigit(text string) bool { return strings.TrimRight(text, "0123456789") != text }

func hostIn(prompt string) string {
	match := hostName.FindStringSubmatch(prompt)
	if match == nil {
		return ""
	}
	return match[1]
}

// upperLine is the first of a prompt's two lines: a frame, a folder, an account, or a folder and its branch.
var upperLine = regexp.MustCompile(`^(?:[┌╭┏╔]|~(?:/\S*)?(?:\s|$)|[\w.-]+@[\w.-]+[ :]\S|\S+ (?:on|in|via) (?:[^\x00-\x7f]| |~))`)
