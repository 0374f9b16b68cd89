package driver

import (
	"cmp"
	"slices"
	"strings"

	"github.com/docproof/docproof/gen/internal/diag"
	"github.com/docproof/docproof/gen/internal/parse/manifest"
	"github.com/docproof/docproof/gen/internal/parse/page"
	"github.com/docproof/docproof/gen/internal/project"
)

// Included is a file that a page shows.
type Included struct {
	*page.Include
	// Absolute is the path to open. It is empty if the project has no such file.
	Absolute string
}

// includedFile collects the findings that a page's check makes in a file that it includes.
type includedFile struct {
	path        string
	source      []byte
	diagnostics []diag.Diagnostic
}

// readIncludes adds a block for each file of manifests that the page includes, in its place among the others.
func (c *checker) readIncludes() error {
	for _, include := range c.page.Includes {
		path, tried := c.files.LocateAny(c.file.Absolute, include.Candidates)
		c.file.Includes = append(c.file.Includes, Included{include, path})
		isData, isPage := project.HasExtension(include.Path, ".yaml", ".yml", ".json"), project.HasExtension(include.Path, ".md", ".mdx")
		if isData || c.Keep >= KeepEvidence {
			c.file.Reads = append(c.file.Reads, tried...)
		}
		var err error
		switch {
		case !isData && !isPage && manifest.FormOf(include.Language) != manifest.YAML:
		case path == "":
			c.leaveUnchecked(include.Span, "the included file "+include.Path+" is not in the project", false)
		case c.Project.Excludes(path):
			c.leaveUnchecked(include.Span, "the included file "+include.Path+" is excluded", true)
		case isData:
			err = c.includeData(include, path)
		case isPage:
			err = c.includePage(include, path)
		default:
			c.leaveUnchecked(include.Span, "the included file "+include.Path+" is not named as YAML or JSON", false)
		}
		if err != nil {
			return err
		}
	}
	slices.SortStableFunc(c.blocks, func(a, b *block) int { return a.fence.Span.Start - b.fence.Span.Start })
	return nil
}

// includePage counts a Markdown file with manifests that the run does not check as a page of its own.
func (c *checker) includePage(include *page.Include, path string) error {
	if _, isChecked := slices.BinarySearchFunc(c.found, path, func(f project.File, path string) int { return strings.Compare(f.Path, path) }); isChecked {
		return nil
	}
	source, err := c.files.ReadFile(path)
	if manifest.MayHoldObjects(string(source), manifest.Code) {
		c.leaveUnchecked(include.Span, "the included page "+include.Path+" is not among the checked paths", false)
	}
	return err
}

func (c *checker) includeData(include *page.Include, path string) error {
	source, err := c.files.ReadFile(path)
	if err != nil {
		return err
	}
	file := &includedFile{path: path, source: source}
	c.file.included = append(c.file.included, file)
	if diagnostic, unreadable := project.Unreadable(source); unreadable {
		file.diagnostics = append(file.diagnostics, diagnostic)
		return nil
	}
	text := page.WholeFile(source)
	var held *content
	if include.IsWhole() {
		held, file.diagnostics, err = c.readFile(path, text)
	} else {
		held = c.Cache.read(include.Blank(text.String), manifest.YAML, "")
	}
	if err != nil || len(held.Documents) == 0 && project.HasExtension(path, ".json") {
		return err
	}
	fence := cmp.Or(include.Fence, &page.Fence{Span: include.Span, Opening: include.Span, Section: include.Section})
	b := &block{content: held, fence: fence, text: text, include: include}
	b.in = c.texts.add(func(diagnostic diag.Diagnostic) {
		if b.owner == nil {
			file.diagnostics = append(file.diagnostics, diagnostic.Moved(text.Span))
			if b.failure == "" && isError(diagnostic) {
				b.failure = diagnostic.Message
			}
		}
	})
	b.sources, c.blocks = b.newSources(), append(c.blocks, b)
	return nil
}

// onlyIncludes reports whether a fence has no text but that of the files it includes.
func (c *checker) onlyIncludes(fence *page.Fence) bool {
	lines := 0
	for _, include := range c.page.Includes {
		if include.Fence == fence {
			lines++
		}
	}
	if lines == 0 {
		return false
	}
	for line := range strings.Lines(fence.Text.String) {
		// MkDocs' list of files stands between two lines of scissors.
		if line = strings.TrimSpace(line); strings.Trim(line, "-8<") != "" && line[0] != '#' {
			lines--
		}
	}
	return lines >= 0
}

// addIncluded gives each included file the findings that its pages made in it. A fault that the file's own check
// or another page has found too counts once, with the highest of its severities.
func (r *run) addIncluded(files []*File) []*File {
	index := map[string]int{}
	for i, file := range files {
		index[file.Absolute] = i
	}
	for _, including := range files {
		for _, included := range including.included {
			if _, listed := index[included.path]; !listed {
				index[included.path] = len(files)
				files = append(files, &File{Path: r.Project.Display(included.path), Absolute: included.path})
			}
			if len(included.diagnostics) > 0 {
				// A later run may take over the file's own outcome, which must stay as it is.
				file := new(*files[index[included.path]])
				files[index[included.path]], file.Source, file.Findings = file, included.source, slices.Clone(file.Findings)
				file.Add(r.Project.Scope(including.Absolute), r.Strict, included.diagnostics...)
				file.Findings = withoutRepeats(file.Findings)
			}
		}
		if r.LastRun == nil {
			including.included = nil
		}
	}
	return files
}

func withoutRepeats(findings []diag.Finding) (kept []diag.Finding) {
	for _, found := range findings {
		at := slices.IndexFunc(kept, func(other diag.Finding) bool {
			return other.Line == found.Line && other.Column == found.Column && other.Rule == found.Rule && other.Message == found.Message
		})
		if at < 0 {
			kept = append(kept, found)
		} else if found.Severity == diag.Error {
			kept[at] = found
		}
	}
	return kept
}
