package driver

import (
	"context"
	"slices"

	"github.com/docproof/docproof/gen/internal/diag"
	"github.com/docproof/docproof/gen/internal/parse/manifest"
	"github.com/docproof/docproof/gen/internal/project/inclusion"
)

// includedFile collects the findings that a page's check makes in a file that it includes.
type includedFile struct {
	path        string
	source      []byte
	diagnostics []diag.Diagnostic
}

// findingsIn returns the page's one collection for a file.
func (c *checker) findingsIn(file *inclusion.File) *includedFile {
	at := slices.IndexFunc(c.file.included, func(known *includedFile) bool { return known.path == file.Path })
	if at < 0 {
		at = len(c.file.included)
		c.file.included = append(c.file.included, &includedFile{path: file.Path, source: file.Source})
	}
	return c.file.included[at]
}

// reportShown reports a diagnostic about a text that includes have made, in the file where the fault was written.
func (c *checker) reportShown(text *inclusion.Text, diagnostic diag.Diagnostic) {
	file, moved := text.Move(diagnostic)
	if file.Path == "" {
		c.report(moved)
		return
	}
	included := c.findingsIn(file)
	included.diagnostics = append(included.diagnostics, moved)
}

// confirmInFile settles the findings about a fragment that is cut from a file. The fragment's kind was a guess, and
// the file says what it is: a fault that the whole file has at the same place is certain.
func (c *checker) confirmInFile(ctx context.Context, b *block, diagnostics []diag.Diagnostic) ([]diag.Diagnostic, error) {
	if b.shown == nil || len(b.Parts) == 0 || !c.judgeOf(b.args).runs {
		return diagnostics, nil
	}
	type fault struct {
		file   *inclusion.File
		rule   diag.Rule
		offset int
	}
	certain, checked := map[fault]diag.Diagnostic{}, map[*inclusion.File]bool{}
	diagnostics = slices.Clone(diagnostics)
	for i, found := range diagnostics {
		file, span := b.shown.Origin(found.Span)
		if !found.Uncertain || file.Path == "" {
			continue
		}
		if !checked[file] {
			checked[file] = true
			whole := &block{content: c.Cache.read(file.Text.String, manifest.YAML, ""), fence: b.fence, text: file.Text, args: b.args}
			if len(whole.Documents) > MaxObjects {
				continue
			}
			whole.sources = whole.newSources()
			result, err := c.checkStandalone(ctx, whole, nil, coverage{})
			if err != nil {
				return nil, err
			}
			for _, other := range result.diagnostics {
				if !other.Uncertain {
					certain[fault{file, other.Rule, file.Text.Offset(other.Span.Start)}] = other
				}
			}
		}
		other, isCertain := certain[fault{file, found.Rule, span.Start}]
		if isCertain {
			diagnostics[i].Uncertain, diagnostics[i].Message = false, other.Message
		}
	}
	return diagnostics, nil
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
			_, listed := index[included.path]
			if !listed {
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
	type identity struct {
		line, column int
		rule         diag.Rule
		message      string
	}
	places := map[identity]int{}
	for _, found := range findings {
		key := identity{found.Line, found.Column, found.Rule, found.Message}
		at, isRepeat := places[key]
		if !isRepeat {
			places[key] = len(kept)
			kept = append(kept, found)
		} else if found.Severity == diag.Error {
			kept[at] = found
		}
	}
	return kept
}
