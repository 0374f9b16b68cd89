package reference

import (
	"slices"
	"strings"

	"github.com/docproof/docproof/gen/internal/check/reference/flagtext"
	"github.com/docproof/docproof/gen/internal/check/reference/prose"
	"github.com/docproof/docproof/gen/internal/diag"
	"github.com/docproof/docproof/gen/internal/engine/catalog"
)

// judgeCode looks at the flags in a code block.
func (j *judge) judgeCode(code *prose.Code) {
	text := code.Text.String
	if !strings.Contains(text, "--") && !strings.Contains(text, "=true|false") || slices.Contains([]string{"diff", "patch", "markdown", "md", "mdx", "lua", "go"}, code.Language) {
		return
	}
	help := flagtext.ReadHelp(text)
	if len(help.Flags)+len(help.Gates) > 0 {
		j.judgeHelp(code, help)
	}
	if code.IsHTML || code.Intro.TellsOfAnotherTime() {
		return
	}
	for _, command := range flagtext.Commands(text, isServer) {
		if command.Program != "" {
			j.judgeCommand(code, command)
		} else if len(help.Flags) == 0 {
			j.judgeLoneFlags(code, command.Flags)
		}
	}
}

var imageTag = pattern(`\bimage: *\S*/((?:karmada|kube)-[a-z-]+?)(?:-a[mr][dm]64)?:(v\d+\.\d+)`)

func (j *judge) judgeCommand(code *prose.Code, command flagtext.Command) {
	program := programsByName()[command.Program]
	// An image's tag may say that the block is about another release.
	linked := catalog.Versions().Kubernetes
	if program.Origin == catalog.Karmada {
		linked = catalog.Versions().Karmada
	}
	release := ""
	for _, match := range imageTag().FindAllStringSubmatch(code.Text.String, -1) {
		if programsByName()[match[1]] == program && !strings.HasPrefix(linked, match[2]+".") {
			release = match[2]
		}
	}
	for _, f := range j.judgeServerFlags(program, command.Flags, code.Text.Span) {
		if release != "" {
			f.Uncertain = true
			f.Message += " in " + linked + ", though the image is of " + release
		}
		j.report(f)
	}
}

// judgeServerFlags verifies the flags on a server's command line, and returns the faults of the others.
func (j *judge) judgeServerFlags(program *catalog.Program, flags []flagtext.Flag, inFile func(diag.Span) diag.Span) (faults []fault) {
	whose := owners{[]*catalog.Program{program}, stated}
	for _, flag := range flags {
		if program.Flag(flag.Name) != nil {
			j.verify(inFile(flag.Span), nil)
			faults = append(faults, j.judgeGateSettings(flag, whose, inFile)...)
		} else if !standIn().MatchString(flag.Name) {
			f, _, _ := missingFlag(flag.Name, inFile(flag.Span), whose)
			faults = append(faults, f)
		}
	}
	return faults
}

// standIn is how an example writes any flag.
var standIn = pattern(`^(my|your|some|other|more|foo|bar|x+|flags?\d?|options?\d?|args?\d?)(-|$)`)

// judgeLoneFlags looks at flags whose program the block does not give.
func (j *judge) judgeLoneFlags(code *prose.Code, flags []flagtext.Flag) {
	whose := owners{j.programs.onPage, onPage}
	named := slices.DeleteFunc(j.programs.inPassage(code.Intro), (*catalog.Program).IsTool)
	opensBlock := len(flags) > 0 && strings.Trim(code.Text.String[:flags[0].Span.Start], " -.\n\"") == ""
	switch {
	case namesAnotherProgram(code.Intro.Terms()):
		return
	case opensBlock && len(named) > 0:
		whose = owners{named, nearby}
	}
	for _, flag := range flags {
		at := code.Text.Span(flag.Span)
		switch {
		case whose.ownership != nearby:
		case len(flagsCalled(flag.Name, whose.programs)) > 0:
			j.verify(at, nil)
		case len(flagsCalled(flag.Name, catalog.Programs())) == 0:
			f, meant, _ := missingFlag(flag.Name, at, whose)
			if meant != "" {
				j.report(f)
			}
		}
		for _, f := range j.judgeGateSettings(flag, whose, code.Text.Span) {
			j.report(f)
		}
	}
}

// judgeHelp looks at what a page shows of a program's --help.
func (j *judge) judgeHelp(code *prose.Code, help flagtext.Help) {
	program := j.programOfHelp(code, help)
	if program == nil {
		return
	}
	whose := owners{[]*catalog.Program{program}, stated}
	for _, entry := range help.Flags {
		at := code.Text.Span(entry.Name.Span)
		flag := program.Flag(entry.Name.Text)
		if flag == nil {
			f, _, _ := missingFlag(entry.Name.Text, at, whose)
			j.report(f)
			continue
		}
		j.verify(at, nil)
		if entry.Default.Text != "" && !flag.Varies {
			j.judgeListedDefault(ownedFlag{flag, program}, entry.Default.Text, code.Text.Span(entry.Default.Span))
		}
	}
	j.judgeListedGates(program, help.Gates, code.Text.Span)
}

// programOfHelp returns the program that a listing is of, or nil. It must have most of the listed flags.
func (j *judge) programOfHelp(code *prose.Code, help flagtext.Help) *catalog.Program {
	program := programsByName()[help.Usage]
	for _, above := range append(code.Intro.Around(), j.page.Title) {
		if program == nil && help.Usage == "" {
			program = j.programs.only(above)
		}
	}
	if program == nil {
		return nil
	}
	known := 0
	for _, entry := range help.Flags {
		if program.Flag(entry.Name.Text) != nil {
			known++
		}
	}
	if 2*known < len(help.Flags)-1 {
		return nil
	}
	return program
}

func (j *judge) judgeListedDefault(flag ownedFlag, listed string, at diag.Span) {
	truth := factOfFlag(flag)
	value := plainValue(listed)
	value.Style = prose.CodeSpan
	// What looks like --help's own note may be the end of the description.
	if !truth.couldBe(value) || strings.Contains(flag.DefaultDoc, listed) && flag.Default != listed {
		return
	}
	if truth.equals(value, flag.Default) {
		j.verify(at, nil)
		return
	}
	f := faultf(diag.StaleFlag, at, true, "the default of %s is %s, not %s", truth.name, orNone(flag.Default), listed)
	f.Stated = listed
	f.Actual = flag.Default
	if flag.Default != "" {
		f = f.rewritten(flag.Default)
	}
	j.report(f)
}

func orNone(value string) string {
	if value == "" {
		return "empty"
	}
	return value
}
