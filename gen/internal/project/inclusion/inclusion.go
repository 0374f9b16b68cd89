// Package inclusion works out what a page's includes show, as the page's own generator would. It reads every file,
// that generator's configuration too, through the project's file system.
package inclusion

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/docproof/docproof/gen/internal/project/generator"

	"github.com/docproof/docproof/gen/internal/diag/reason"
	"github.com/docproof/docproof/gen/internal/parse/include"
	"github.com/docproof/docproof/gen/internal/parse/page"
	"github.com/docproof/docproof/gen/internal/project"
)

// Shown is what one include comes to.
type Shown struct {
	// Files holds the file that it names, if that was found, and then those that this one includes.
	Files []*File
	// Text is nil if it is not known. Then Gaps says why, unless the file is not text that can be read.
	Text *Text
	// Gaps are the references that were not followed. One in an included file stays in Text as it is written.
	Gaps []Gap
	// Tried lists the paths that were looked at, with the targets of links.
	Tried []string
}

// Gap is a reference whose text is not known.
type Gap struct {
	include.Reference
	Reason reason.Reason
}

// Page expands the includes of one page, within that page's limits.
type Page struct {
	files   *project.FS
	path    string
	locator *generator.Locator
	read    map[string]*File
	budget  budget
}

// NewPage takes the page's absolute path.
func NewPage(files *project.FS, path string) *Page {
	return &Page{files: files, path: path, locator: generator.NewLocator(files, path), read: map[string]*File{}}
}

// Expand follows one of the page's references. It fails with a *LimitError, or if a file cannot be read.
func (p *Page) Expand(reference include.Reference) (*Shown, error) {
	x := &expansion{Page: p}
	text, err := x.expand(reference, p.path)
	x.Text = text
	return &x.Shown, err
}

// expansion follows one reference of the page, and those in the files that it leads to.
type expansion struct {
	*Page
	Shown
	// open holds the files that are being included, the outermost first.
	open []opened
}

type opened struct{ path, selection string }

// expand returns no text for a reference that it cannot follow.
func (x *expansion) expand(reference include.Reference, from string) (*Text, error) {
	err := x.budget.count()
	if err != nil || reference.IsFrame {
		return &Text{}, err
	}
	file, err := x.find(reference, from)
	if file == nil || err != nil {
		return nil, err
	}
	here := opened{file.Path, reference.Selection + reference.After + reference.Before}
	switch {
	// MkDocs shows nothing for a file that is already being included, whichever part is asked for.
	case reference.Syntax == include.Snippet && slices.ContainsFunc(x.open, func(other opened) bool { return other.path == file.Path }):
		return &Text{}, nil
	case slices.Contains(x.open, here):
		x.leave(reference, "includes itself")
		return nil, nil
	case len(x.open) == maxDepth:
		x.leave(reference, fmt.Sprintf("is nested more than %d deep", maxDepth))
		return nil, nil
	}
	text, err := x.selectFrom(file, reference)
	if text == nil || err != nil {
		return nil, err
	}
	x.open = append(x.open, here)
	text, err = x.expandWithin(text, reference.Syntax, file.Path)
	x.open = x.open[:len(x.open)-1]
	if err != nil {
		return nil, err
	}
	return text, x.budget.addShown(size{bytes: len(reference.Indent) * sizeOf(text.String).lines})
}

func (x *expansion) leave(reference include.Reference, why string) {
	x.Gaps = append(x.Gaps, Gap{Reference: reference, Reason: reason.UnresolvedInclude.With(reference.Path, why)})
}

// find returns the file that a reference names, if that is known and holds text.
func (x *expansion) find(reference include.Reference, from string) (*File, error) {
	if reference.Unknown != "" {
		x.leave(reference, "is named in a way that is not understood: "+reference.Unknown)
		return nil, nil
	}
	path, why, err := x.locate(reference, from)
	switch {
	case err != nil:
		return nil, err
	case path == "":
		x.leave(reference, why)
		return nil, nil
	case x.files.Excludes(path):
		x.Gaps = append(x.Gaps, Gap{Reference: reference, Reason: reason.ExcludedInclude.With(reference.Path)})
		return nil, nil
	}
	file, err := x.load(path)
	if err != nil {
		return nil, err
	}
	if !slices.Contains(x.Files, file) {
		x.Files = append(x.Files, file)
	}
	why = whyUnreadable(file)
	if why != "" {
		x.Gaps = append(x.Gaps, Gap{Reference: reference, Reason: reason.UnreadInclude.With("file", reference.Path, why)})
		return nil, nil
	}
	return file, nil
}

// load counts a file each time, and reads it once.
func (p *Page) load(path string) (*File, error) {
	file, known := p.read[path]
	if !known {
		source, err := p.files.ReadFile(path)
		if err != nil {
			return nil, err
		}
		file = &File{Path: path, Source: source}
	}
	lines := max(bytes.Count(file.Source, []byte("\n")), bytes.Count(file.Source, []byte("\r")))
	err := p.budget.addRead(size{len(file.Source), lines})
	if err == nil && !known {
		file.Text, p.read[path] = page.WholeFile(file.Source), file
	}
	return file, err
}

func whyUnreadable(file *File) string {
	limit := page.MaxBytes
	if project.IsYAML(file.Path) {
		limit = project.MaxYAMLBytes
	}
	if len(file.Source) > limit {
		return fmt.Sprintf("is larger than %d MB", limit>>20)
	}
	_, isBinary := page.NotUTF8(file.Source)
	if isBinary {
		return "is not UTF-8 text"
	}
	return ""
}

func (x *expansion) selectFrom(file *File, reference include.Reference) (*Text, error) {
	hasFinalEnd := bytes.HasSuffix(file.Source, []byte("\n")) || bytes.HasSuffix(file.Source, []byte("\r"))
	parts, empty := reference.Select(file.Text.String, hasFinalEnd)
	if empty != nil {
		x.leave(reference, empty.Error())
		return nil, nil
	}
	var b builder
	whole := textOf(file)
	for _, part := range parts {
		err := x.budget.addShown(sizeOf(whole.String[part.Start:part.End]))
		if err != nil {
			return nil, err
		}
		b.addLines(whole, part, func(line string) int {
			if reference.IsMark(line) {
				return len(line)
			}
			return 0
		})
	}
	if b.out.Len() > 0 && !strings.HasSuffix(b.out.String(), "\n") {
		b.out.WriteByte('\n')
	}
	if x.locator.Dedents(reference) {
		return b.text().dedented(), nil
	}
	return b.text(), nil
}

// expandWithin follows the references in an included text. Hugo's shortcodes and raw-loader show code as it is.
func (x *expansion) expandWithin(text *Text, syntax include.Syntax, path string) (*Text, error) {
	if syntax == include.RawLoader || syntax == include.Shortcode && !project.HasExtension(path, ".md") {
		return text, nil
	}
	var insertions []Insertion
	for nested := range new(include.Finder).Find(syntax, text.String) {
		inner, err := x.expand(nested, path)
		if err != nil {
			return nil, err
		}
		switch {
		case inner == nil && syntax == include.Snippet:
			// The scissors of its list are gone, and a bare path would be taken for the file's own text.
			inner = &Text{String: "--8<-- " + strconv.Quote(nested.Path)}
		case inner == nil:
			continue
		case syntax == include.Shortcode && nested.Extension() != "md":
			inner = inner.fenced(cmp.Or(nested.Language, nested.Extension()))
		}
		insertions = append(insertions, Insertion{At: nested.Span, Indent: nested.Indent, Text: inner})
	}
	return text.with(insertions), nil
}
