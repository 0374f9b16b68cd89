package timeline

import (
	"cmp"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/docproof/docproof/gen/internal/diag"
	"github.com/docproof/docproof/gen/internal/parse/manifest"
	"github.com/docproof/docproof/gen/internal/parse/shell"
)

// file is manifests that a page shows, and may give a name.
type file struct {
	name      string
	documents []*manifest.Document
	in        *item
	// used is set if a command names it, so that it does not count as applied where it stands.
	used bool
	// faults are the errors in its YAML.
	faults []diag.Diagnostic
}

var fileName = regexp.MustCompile(`[\w~./-]*\w\.(?:ya?ml|json)\b`)

// onlyFileIn returns the file that a text names, if it names just one.
func onlyFileIn(text string) string {
	names := fileName.FindAllString(text, -1)
	if len(names) == 0 || slices.ContainsFunc(names, func(name string) bool { return path.Base(name) != path.Base(names[0]) }) {
		return ""
	}
	return names[0]
}

// documentsOf returns the manifests in a command's heredoc or quoted text.
func (c *command) documentsOf() []*manifest.Document {
	if at := slices.IndexFunc(c.Calls, func(call shell.Call) bool { return call.Expanded }); at >= 0 {
		return manifest.Read(c.Calls[at].Input, manifest.YAML).Documents
	}
	return slices.DeleteFunc(slices.Clone(c.in.held.Documents), func(document *manifest.Document) bool { return !c.Span.Contains(document.Span().Start) })
}

// written returns the file that a command writes.
func (c *command) written() string {
	for _, call := range c.Calls {
		if call.Program() == "tee" && len(call.Words) > 1 {
			return call.Words[len(call.Words)-1].Text
		}
		if call.Writes != "" && call.Writes != "/dev/null" {
			return call.Writes
		}
	}
	return ""
}

// shownFiles returns the manifests of a block that are no command's input or output.
func (it *item) shownFiles() (files []*file) {
	name := cmp.Or(onlyFileIn(it.Fence.Title), onlyFileIn(it.summary), onlyFileIn(it.lead))
	for _, document := range it.held.Documents {
		at := document.Span().Start
		if document.Output || slices.ContainsFunc(it.commands, func(c *command) bool {
			return c.Span.Contains(at) || c.isTool() && !c.Writes && c.Output.Contains(at)
		}) {
			continue
		}
		for _, c := range it.commands {
			if c.Output.Contains(at) && len(c.Calls) == 1 && c.Calls[0].Program() == "cat" {
				name = onlyFileIn(strings.Join(c.Calls[0].Arguments(), " "))
			}
		}
		if name = cmp.Or(document.File, name); len(files) == 0 || files[len(files)-1].name != name {
			files = append(files, &file{name: name, in: it})
		}
		files[len(files)-1].documents = append(files[len(files)-1].documents, document)
	}
	return files
}

// unreadableFile returns the file of a block with no command whose YAML has an error, or nil.
func (it *item) unreadableFile() *file {
	if len(it.held.Faults) == 0 || len(it.commands) > 0 {
		return nil
	}
	comment := ""
	if strings.HasPrefix(firstLine(it.Text.String), "#") {
		comment = firstLine(it.Text.String)
	}
	name := cmp.Or(onlyFileIn(comment), onlyFileIn(it.Fence.Title), onlyFileIn(it.summary), onlyFileIn(it.lead))
	return &file{name: name, in: it, used: true, faults: it.held.Faults}
}

// faults returns the errors in the YAML of a command's heredoc.
func (c *command) faults() []diag.Diagnostic {
	return slices.DeleteFunc(slices.Clone(c.in.held.Faults), func(fault diag.Diagnostic) bool { return !c.Span.Contains(fault.Span.Start) })
}

// readsFaulty notes the first error in a file that a command reads, and reports whether there is one.
func (r *reader) readsFaulty(c *command, name string, f *file) bool {
	if len(f.faults) > 0 {
		c.unreadable = fmt.Sprintf("%s cannot be read: line %d: %s", name, r.line(f.in.Text.Span(f.faults[0].Span)), f.faults[0].Message)
	}
	return len(f.faults) > 0
}

func sameFile(a, b string) bool {
	a, b = "/"+path.Clean(a), "/"+path.Clean(b)
	return strings.HasSuffix(a, strings.TrimPrefix(b, "//")) && path.Base(a) == path.Base(b) || strings.HasSuffix(b, a)
}

// resolveFiles finds the manifests that each command's -f names.
func (r *reader) resolveFiles() {
	for _, it := range r.items {
		if it.Fence != nil && !it.held.Skipped {
			it.files = it.shownFiles()
		}
	}
	var shown []*file
	known := texts{}
	for i, it := range r.items {
		shown = append(shown, it.files...)
		it.followsFile = len(shown) > 0
		broken := it.unreadableFile()
		if broken != nil {
			shown = append(shown, broken)
		}
		known.addBlock(it)
		for _, c := range it.commands {
			if name := c.written(); name != "" {
				shown = append(shown, &file{name: name, documents: c.documentsOf(), in: it, used: true, faults: c.faults()})
				known.addWritten(name, c)
			}
			if c.isTool() {
				r.resolveInput(c, known, shown, r.items[i+1:])
			}
			if edited := editedFile(c); edited != "" {
				shown = append(shown, &file{name: edited, in: it, used: true})
				known.addWritten(edited, c)
			}
		}
	}
}

func (r *reader) resolveInput(c *command, known texts, shown []*file, later []*item) {
	c.Supply(known.find)
	if c.Kustomization != "" {
		r.kustomize(c, c.Kustomization, known, shown)
	}
	if r.readsPipe(c, known, shown) {
		return
	}
	for _, name := range c.Files {
		documents := r.resolve(c, name, shown, later)
		c.documents = append(c.documents, documents...)
		if len(documents) == 0 {
			c.missing = name
		}
		if len(documents) == 0 && c.unreadable == "" {
			c.meantFile = fileMeantBy(name, shown)
		}
	}
}

// editedFile returns the file that a command changes in place, so that what the page showed of it no longer holds.
func editedFile(c *command) string {
	if len(c.Calls) != 1 || !slices.Contains([]string{"sed", "yq", "perl"}, c.Calls[0].Program()) {
		return ""
	}
	return onlyFileIn(strings.Join(c.Calls[0].Arguments(), " "))
}

func (r *reader) resolve(c *command, name string, shown []*file, later []*item) (documents []*manifest.Document) {
	if name == "-" {
		source := c.Calls[0]
		switch piped := c.call > 0; {
		case c.call > 1 || piped && !slices.Contains([]string{"cat", "echo"}, source.Program()):
			return nil
		case source.Reads != "":
			name = source.Reads
		case piped && source.Program() == "cat" && !source.Heredoc && len(source.Words) == 2:
			name = source.Words[1].Text
		case r.readsFaulty(c, "its input", &file{in: c.in, faults: c.faults()}):
			return nil
		default:
			return c.documentsOf()
		}
	}
	candidates := slices.Clone(shown)
	slices.Reverse(candidates)
	// A page may also give the command first, and the file just below.
	for _, it := range later {
		if it.section != c.in.section || len(it.commands) > 0 {
			break
		}
		candidates = append(candidates, it.files...)
	}
	at := slices.IndexFunc(candidates, func(f *file) bool { return f.name != "" && sameFile(f.name, name) })
	unnamed := slices.DeleteFunc(slices.Clone(shown), func(f *file) bool { return f.name != "" || f.used || f.in.section != c.in.section })
	switch {
	case strings.HasPrefix(name, "<"):
		return use(unnamed...)
	case at >= 0 && r.readsFaulty(c, name, candidates[at]):
		return nil
	case at >= 0:
		return candidates[at].revisedBy(unnamed)
	}
	documents, err := r.Page.File(name, c.Recursive)
	inside := inFolder(name, c.Recursive, shown)
	switch {
	case documents != nil:
		r.Unshown = append(r.Unshown, documents...)
		return documents
	case slices.ContainsFunc(inside, func(f *file) bool { return r.readsFaulty(c, f.name, f) }):
		return nil
	case len(inside) > 0:
		return use(inside...)
	case err != nil:
		c.unreadable = err.Error()
		c.inProject = true
		return nil
	case strings.Contains(strings.TrimPrefix(name, "./"), "/"):
		return nil
	case isJustAbove(shown, c) && r.readsFaulty(c, name, shown[len(shown)-1]):
		return nil
	}
	for _, f := range slices.Backward(unnamed) {
		if describes(name, f) || f.in == c.in.previous && len(unnamed) == 1 && c.in.fileCount() == 1 && !namesOtherKind(name, f) {
			f.name = name
			return use(f)
		}
	}
	return nil
}

// isJustAbove reports whether the last file has no name, and stands in the block before a command that reads one file.
func isJustAbove(shown []*file, c *command) bool {
	return len(shown) > 0 && shown[len(shown)-1].name == "" && shown[len(shown)-1].in == c.in.previous && c.in.fileCount() == 1
}

func use(files ...*file) (documents []*manifest.Document) {
	for _, f := range files {
		f.used, documents = true, append(documents, f.documents...)
	}
	return documents
}

// revisedBy returns a file's manifests, after any later block with no name that shows some of them anew.
func (f *file) revisedBy(unnamed []*file) []*manifest.Document {
	for _, revision := range unnamed {
		revised, count := slices.Clone(f.documents), 0
		for _, document := range revision.documents {
			if at := slices.IndexFunc(revised, func(old *manifest.Document) bool { return old.Same(document.Ref) }); at >= 0 {
				revised[at], count = document, count+1
			}
		}
		if count == len(revision.documents) && revision.in.Fence.Span.Start > f.in.Fence.Span.Start {
			f.documents, revision.used = revised, true
		}
	}
	return use(f)
}

func (it *item) fileCount() (count int) {
	for _, c := range it.commands {
		count += len(c.Files)
	}
	return count
}

func (f *file) about() string {
	var about strings.Builder
	for _, document := range f.documents {
		about.WriteString(strings.ToLower(document.Kind + " " + document.Name + " "))
	}
	return about.String()
}

// describes reports whether a file's name is made of the names and kinds of some manifests, as web-policy.yaml is.
func describes(name string, f *file) bool {
	words := strings.FieldsFunc(strings.ToLower(strings.TrimSuffix(name, path.Ext(name))), func(r rune) bool { return strings.ContainsRune("-_./", r) })
	return len(words) > 0 && !slices.ContainsFunc(words, func(word string) bool { return !strings.Contains(f.about(), word) })
}

// namesOtherKind reports whether a file's name is about a kind that some manifests lack.
func namesOtherKind(name string, f *file) bool {
	return slices.ContainsFunc([]string{"deploy", "service", "policy", "propagation", "override", "secret", "namespace"}, func(kind string) bool {
		return strings.Contains(strings.ToLower(name), kind) && !strings.Contains(f.about(), kind)
	})
}
