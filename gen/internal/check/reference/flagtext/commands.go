// Package flagtext finds flags in code: on the command lines of servers, wherever those are written, and in what
// --help prints. It goes by lines, since most such blocks are excerpts that no parser would take.
// All spans are offsets in the block's text.
package flagtext

import (
	"regexp"
	"strings"
	"sync"

	"github.com/docproof/docproof/gen/internal/diag"
)

// Command is a program with its flags. Program is empty for flags that stand alone.
type Command struct {
	Program string
	Flags   []Flag
}

// Flag is a flag as it is written.
type Flag struct {
	// Name has no dashes, and Span is that of the name.
	Name string
	Span diag.Span
	// Value follows an equals sign, or is the next word. It starts at ValueStart.
	Value      string
	ValueStart int
}

type line struct {
	text  string
	start int
}

func split(text string) (lines []line) {
	start := 0
	for text := range strings.Lines(text) {
		lines = append(lines, line{strings.TrimRight(text, " \t\n"), start})
		start += len(text)
	}
	return lines
}

func pattern(source string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(source) })
}

var (
	opening  = pattern(`^[\s$#>]*(?:- )?\s*("?command"?:\s*\[?\s*|ExecStart=-?)?(?:(?:sudo|exec|nohup) )*["']?(?:[\w.${}/-]*/)?((?:karmada|kube)-[a-z-]+)["']?(?:[\s,\]]|$)`)
	flagLine = pattern(`^\s*(?:-\s+)?["']?--?[a-zA-Z]`)
	keyLine  = pattern(`^(\s*(?:- +)?)"?(\w+)"?:\s*(.*)$`)
	image    = pattern(`^["']?(?:\S*/)?([a-z-]+?)(?:-a[mr][dm]64)?(?:[:@]\S*|["']|)$`)
)

// Commands returns the commands of a block whose programs are known. The last has no program, and holds the flags
// that open a line and belong to none of the others.
func Commands(text string, known func(program string) bool) (commands []Command) {
	s := scanner{lines: split(text), taken: map[int]bool{}}
	for i, l := range s.lines {
		if s.taken[i] || i > 0 && strings.HasSuffix(s.lines[i-1].text, `\`) {
			continue
		}
		var command Command
		if strings.Contains(l.text, "karmada-") || strings.Contains(l.text, "kube-") {
			command = s.commandAt(i, known)
		}
		if len(command.Flags) > 0 {
			commands = append(commands, command)
		}
	}
	var alone Command
	for i, l := range s.lines {
		if !s.taken[i] && strings.Contains(l.text, "--") && flagLine().MatchString(l.text) {
			alone.Flags = append(alone.Flags, s.flagsFrom(i, 0)...)
		}
	}
	return append(commands, alone)
}

type scanner struct {
	lines []line
	taken map[int]bool
}

func (s scanner) commandAt(i int, known func(string) bool) Command {
	text := s.lines[i].text
	key := keyLine().FindStringSubmatch(text)
	if key != nil && key[2] == "image" {
		name := image().FindStringSubmatch(key[3])
		if name == nil || !known(name[1]) || s.sibling(i, "command") >= 0 {
			return Command{}
		}
		return Command{Program: name[1], Flags: s.argsBeside(i)}
	}
	match := opening().FindStringSubmatchIndex(text)
	if match == nil || !known(text[match[4]:match[5]]) {
		return Command{}
	}
	// In a list, a name that follows a flag is its value.
	if i > 0 && strings.HasPrefix(strings.TrimSpace(s.lines[i-1].text), "- -") {
		return Command{}
	}
	// A word after the name is a subcommand, or shows that the line is no command.
	rest := strings.TrimLeft(text[match[5]:], ` ,"'`)
	if rest != "" && !strings.ContainsAny(rest[:1], `-\]#`) {
		return Command{}
	}
	command := Command{Program: text[match[4]:match[5]], Flags: s.flagsFrom(i, match[1])}
	for _, at := range []int{i, i - 1} {
		if at >= 0 && s.key(at) == "command" {
			command.Flags = append(command.Flags, s.argsBeside(at)...)
		}
	}
	return command
}

func (s scanner) key(i int) string {
	key := keyLine().FindStringSubmatch(s.lines[i].text)
	if key == nil {
		return ""
	}
	return key[2]
}

func (s scanner) argsBeside(i int) []Flag {
	at := s.sibling(i, "args")
	if at < 0 || s.taken[at] {
		return nil
	}
	return s.flagsFrom(at, strings.Index(s.lines[at].text, ":")+1)
}

// sibling returns the line of a key in the same mapping as the key on line i, or -1.
func (s scanner) sibling(i int, name string) int {
	const mostLines = 200
	column := len(keyLine().FindStringSubmatch(s.lines[i].text)[1])
	leaves := func(at int) bool {
		text := s.lines[at].text
		return text != "" && len(text)-len(strings.TrimLeft(text, " ")) < column || max(at-i, i-at) > mostLines
	}
	first := i
	for first > 0 && !leaves(first) {
		first--
	}
	for at := first; at < len(s.lines) && (at == first || !leaves(at)); at++ {
		text := s.lines[at].text
		if len(text) > column && strings.HasPrefix(text[column:], name+":") && strings.Trim(text[:column], " -") == "" {
			return at
		}
	}
	return -1
}

// flagsFrom reads the flags from a column of a line on, and on the lines that go on with it.
func (s scanner) flagsFrom(i, column int) []Flag {
	var all []word
	for ; i < len(s.lines); i++ {
		s.taken[i] = true
		found, ended := words(s.lines[i], column)
		all = append(all, found...)
		column = 0
		if ended || i+1 == len(s.lines) || !s.goesOn(i+1) {
			break
		}
	}
	return flags(all)
}

func (s scanner) goesOn(i int) bool {
	text := strings.TrimSpace(s.lines[i].text)
	isGap := strings.HasPrefix(text, "#") && !opening().MatchString(text) || strings.Trim(text, "-. ") == "" && strings.Contains(text, "...")
	return strings.HasSuffix(s.lines[i-1].text, `\`) || flagLine().MatchString(text) || isGap
}
