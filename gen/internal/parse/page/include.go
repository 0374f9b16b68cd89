package page

import (
	"bytes"
	"cmp"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/yuin/goldmark/ast"

	"github.com/docproof/docproof/gen/internal/diag"
)

// Include is a place where a site generator shows the text of another file.
type Include struct {
	// Span is the shortcode, the tag or the line that names the file.
	Span    diag.Span
	Section *Section
	// Fence is the block that it stands in, if any.
	Fence *Fence
	// Path is as written, without the part that selects lines.
	Path string
	// Language is what the page calls the text, else the file's extension.
	Language string

	syntax *includeSyntax
	// selection is "2:10", or the name of a part that comments in the file mark.
	selection string
}

// includeSyntax is one generator's way to include a file.
type includeSyntax struct {
	// mark is in every line that pattern matches. The pattern's first group holds the arguments.
	mark, pattern string
	// folders are where the file may be, below the page's folder or any above it. With none, it is beside the page.
	folders []string
	// start and end are the comments around a named part. oneLine is set if a lone number means only that line.
	start, end string
	oneLine    bool
}

var (
	hugoInclude = &includeSyntax{
		mark: "{{", pattern: `\{\{[<%]\s*(?:include|read[fF]ile|code_sample|codenew)\s+(.*?)/?[>%]\}\}`,
		folders: []string{".", "examples", "static", "includes", "assets", "static/examples"},
	}
	jinjaInclude = &includeSyntax{
		mark: "{%", pattern: `\{%[-+]?\s*include(?:-markdown|_relative)?\s+(.*?)[-+]?%\}`, folders: []string{".", "_includes"},
	}
	mkDocsInclude = &includeSyntax{
		mark: "8<", pattern: `^\s*-+8<-+\s+(["'].*["'])\s*$`, folders: []string{"."}, start: `8<-+\s+\[\s*start\s*:\s*`, end: `8<-+\s+\[\s*end\s*:\s*`,
	}
	mdBookInclude = &includeSyntax{
		mark: "{{", pattern: `\{\{\s*#include\s+(.*?)\}\}`, start: `ANCHOR:\s*`, end: `ANCHOR_END:\s*`, oneLine: true,
	}
	// webpackInclude is the require call of raw-loader. Its import statement is read apart.
	webpackInclude = &includeSyntax{mark: "raw-loader", pattern: `require\(\s*(["']!+raw-loader[^"']*["'])\s*\)`, folders: []string{"."}}

	includeSyntaxes = []*includeSyntax{hugoInclude, jinjaInclude, mkDocsInclude, mdBookInclude, webpackInclude}
)

// includePatterns are compiled only for a page that may have an include.
var includePatterns = sync.OnceValue(func() (all struct {
	bySyntax                  map[*includeSyntax]*regexp.Regexp
	argument, rawImport, list *regexp.Regexp
}) {
	all.bySyntax = map[*includeSyntax]*regexp.Regexp{}
	for _, syntax := range includeSyntaxes {
		all.bySyntax[syntax] = regexp.MustCompile(syntax.pattern)
	}
	all.argument = regexp.MustCompile(`(?:(\w+)\s*=\s*)?("[^"]*"|'[^']*'|\S+)`)
	all.rawImport = regexp.MustCompile(`^import\s+(\w+)\s+from\s+(["']!+raw-loader[^"']*["'])`)
	all.list = regexp.MustCompile(`^\s*-+8<-+\s*$`)
	return all
})

// mayInclude is a quick test for a page with an include.
func mayInclude(source []byte) bool {
	if bytes.Contains(source, []byte("8<-")) || bytes.Contains(source, []byte("!raw-loader")) {
		return true
	}
	return anyLineFrom(source, includeOpening, "{{", "{%")
}

var includeOpening = regexp.MustCompile(`^\{[{%][<%+-]?\s*(?:#?include|read[fF]ile|code_sample|codenew)`)

// findIncludes reads the lines of a block. Within a fence, a backtick opens no code span.
func (w *walker) findIncludes(node ast.Node, fence *Fence) {
	if !w.mayInclude || fence != nil && fence.QuotesMarkup() {
		return
	}
	block := w.text(node.Lines())
	if _, isComment := commentAt(strings.TrimSpace(block.String)); isComment && fence == nil {
		return
	}
	patterns, offset, inList := includePatterns(), 0, false
	for line := range strings.Lines(block.String) {
		add := func(syntax *includeSyntax, arguments string, start, end int) {
			include := readInclude(syntax, arguments, fence)
			include.Span, include.Section = block.Span(diag.Span{Start: offset + start, End: offset + end}), w.section
			w.page.Includes = append(w.page.Includes, include)
		}
		isMarkup := func(at int) bool {
			return !strings.HasSuffix(line[:at], `\`) && (fence != nil || strings.Count(line[:at], "`")%2 == 0)
		}
		switch content, imported := strings.TrimSpace(line), patterns.rawImport.FindStringSubmatch(line); {
		case patterns.list.MatchString(line):
			inList = !inList
		case inList && content != "" && content[0] != ';':
			add(mkDocsInclude, strconv.Quote(content), strings.Index(line, content), strings.Index(line, content)+len(content))
		case imported != nil && fence == nil:
			w.imports = append(w.imports, rawImport{name: imported[1], arguments: imported[2]})
		}
		for _, imported := range w.imports {
			if at := strings.Index(line, "{"+imported.name+"}"); at >= 0 && fence == nil && isMarkup(at) {
				add(webpackInclude, imported.arguments, at, at+len(imported.name)+len("{}"))
			}
		}
		for _, syntax := range includeSyntaxes {
			if !strings.Contains(line, syntax.mark) {
				continue
			}
			if at := patterns.bySyntax[syntax].FindStringSubmatchIndex(strings.TrimSuffix(line, "\n")); at != nil && isMarkup(at[0]) {
				add(syntax, line[at[2]:at[3]], at[0], at[1])
			}
		}
		offset += len(line)
	}
}

// rawImport is a file's text that MDX has bound to a name. The page shows it where it uses that name.
type rawImport struct{ name, arguments string }

func readInclude(syntax *includeSyntax, arguments string, fence *Fence) *Include {
	include := &Include{syntax: syntax, Fence: fence}
	for i, argument := range includePatterns().argument.FindAllStringSubmatch(arguments, -1) {
		switch name, value := argument[1], strings.Trim(argument[2], `"'`); {
		case name == "file" || name == "path" || name == "" && i == 0:
			include.Path = value
		case name == "lang" || name == "language" || name == "" && i == 1 && syntax == hugoInclude:
			include.Language = value
		}
	}
	if syntax == webpackInclude {
		include.Path = include.Path[strings.LastIndex(include.Path, "!")+1:]
	}
	if syntax.start != "" && !strings.Contains(include.Path, "://") {
		include.Path, include.selection, _ = strings.Cut(include.Path, ":")
	}
	if fence != nil {
		include.Language = cmp.Or(include.Language, fence.Language)
	}
	include.Language = strings.ToLower(cmp.Or(include.Language, strings.TrimPrefix(path.Ext(include.Path), ".")))
	return include
}

// Candidates lists where the file may be, the likeliest first. The page's path and the results have forward
// slashes and start from the same folder, and no result leaves that folder.
func (i *Include) Candidates(page string) []string {
	name, folder := strings.TrimPrefix(i.Path, "@site"), path.Dir(page)
	var all []string
	if i.syntax.folders == nil {
		all = append(all, path.Join(folder, name))
	}
	for below := ""; below != folder; below, folder = folder, path.Dir(folder) {
		for _, within := range i.syntax.folders {
			all = append(all, path.Join(folder, within, name))
		}
	}
	return slices.DeleteFunc(all, func(candidate string) bool {
		return candidate == ".." || strings.HasPrefix(candidate, "../") || strings.Contains(i.Path, "://")
	})
}

// IsWhole reports whether the page shows all of the file.
func (i *Include) IsWhole() bool { return i.selection == "" }

// Select returns the lines of a file's text that the page shows.
func (i *Include) Select(text string) string {
	lines := slices.Collect(strings.Lines(text))
	from, to := i.selected(lines)
	if lines = lines[from:to]; i.isNamed() {
		lines = slices.DeleteFunc(lines, regexp.MustCompile(i.syntax.start+"|"+i.syntax.end).MatchString)
	}
	return strings.Join(lines, "")
}

// Blank returns a file's text with spaces for what the page does not show, so that offsets stay those of the file.
func (i *Include) Blank(text string) string {
	lines := slices.Collect(strings.Lines(text))
	from, to := i.selected(lines)
	for n := range from {
		lines[n] = strings.Repeat(" ", len(lines[n])-1) + "\n"
	}
	return strings.Join(lines[:to], "")
}

func (i *Include) isNamed() bool { return strings.Trim(i.selection, "0123456789:") != "" }

// selected returns the range of the lines that the page shows.
func (i *Include) selected(lines []string) (from, to int) {
	if i.isNamed() {
		name := regexp.QuoteMeta(i.selection) + `(?:[^\w-]|$)`
		if from = 1 + slices.IndexFunc(lines, regexp.MustCompile(i.syntax.start+name).MatchString); from == 0 {
			return 0, 0
		}
		if length := slices.IndexFunc(lines[from:], regexp.MustCompile(i.syntax.end+name).MatchString); length >= 0 {
			return from, from + length
		}
		return from, len(lines)
	}
	first, last, isRange := strings.Cut(i.selection, ":")
	if !isRange && i.syntax.oneLine {
		last = first
	}
	from, _ = strconv.Atoi(first)
	to, err := strconv.Atoi(last)
	if err != nil || to > len(lines) {
		to = len(lines)
	}
	return min(max(from-1, 0), to), to
}
