package timeline

import (
	"cmp"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/docproof/docproof/gen/internal/engine/kubectl/cmdline"
	"github.com/docproof/docproof/gen/internal/parse/kustomization"
	"github.com/docproof/docproof/gen/internal/parse/manifest"
)

// This file finds what commands read other than a file of manifests: a kustomization, another command, or any text.

// texts holds the files that the page has shown so far, by name.
type texts map[string]string

var anyFileName = regexp.MustCompile(`[\w~./-]*\w\.[a-z]{2,10}\b`)

func (t texts) addBlock(it *item) {
	if it.Fence == nil || len(it.commands) > 0 && !it.Fence.IsYAML() {
		return
	}
	if name := cmp.Or(anyFileName.FindString(it.Fence.Title), onlyFileIn(it.summary), onlyFileIn(it.lead)); name != "" && it.Text.String != "" {
		t[path.Clean(name)] = it.Text.String
	}
}

// addWritten forgets a file whose new text is not known.
func (t texts) addWritten(name string, c *command) {
	source, appends := c.Calls[0], c.Calls[len(c.Calls)-1].Appends
	name = path.Clean(name)
	before, existed := t[name]
	if !source.Heredoc || !slices.Contains([]string{"cat", "tee"}, source.Program()) || appends && !existed {
		t[name] = unknownText
		return
	}
	if !appends {
		before = ""
	}
	if before != unknownText {
		t[name] = before + source.Input
	}
}

const unknownText = "\x00"

func (t texts) find(name string) (string, bool) {
	text, shown := t[path.Clean(name)]
	return text, shown && text != unknownText
}

// inFolder returns the names of the files that the page shows in a folder.
func inFolder(folder string, recursive bool, shown []*file) []*file {
	latest := map[string]*file{}
	for _, f := range shown {
		dir := path.Dir(f.name)
		if f.name != "" && (dir == path.Clean(folder) || recursive && strings.HasPrefix(dir+"/", path.Clean(folder)+"/")) {
			latest[path.Clean(f.name)] = f
		}
	}
	var files []*file
	for _, name := range slices.Sorted(maps.Keys(latest)) {
		files = append(files, latest[name])
	}
	return files
}

// kustomize gives a command the manifests that kustomize builds of a folder.
func (r *reader) kustomize(c *command, folder string, known texts, shown []*file) {
	isShown := true
	read := func(name string) (string, bool) {
		if _, onPage := known[path.Clean(name)]; !onPage {
			text, found := r.Page.Text(name)
			isShown = isShown && !found
			return text, found
		}
		for _, f := range shown {
			f.used = f.used || f.name != "" && path.Clean(f.name) == path.Clean(name)
		}
		return known.find(name)
	}
	built, err := kustomization.Build(path.Clean(folder), kustomization.Files{YAML: read, Shown: known.find})
	if err != nil {
		c.Unsupported = cmp.Or(c.Unsupported, err.Error())
		return
	}
	c.documents = manifest.Read(built, manifest.File).Documents
	if !isShown {
		r.Unshown = append(r.Unshown, c.documents...)
	}
	if len(c.documents) == 0 {
		c.missing = folder
	}
}

// readsPipe gives a command what the tool before it in a pipeline prints, and reports whether there is one.
func (r *reader) readsPipe(c *command, known texts, shown []*file) bool {
	source := c.source
	switch {
	case source == nil || c.call != 1 || !slices.Equal(c.Files, []string{"-"}):
		return false
	case source.Command.Verb == "kustomize" && len(source.Command.Args) <= 1 && len(source.Command.Flags) == 0:
		r.kustomize(c, strings.Join(source.Command.Args, ""), known, shown)
	case isPipeable(*source) && source.Command.Member == c.Invocation.Command.Member:
		c.Invocation.Command.Piped = &source.Command
	default:
		return false
	}
	return true
}

func isPipeable(source cmdline.Invocation) bool {
	return source.Unsupported == "" && !source.Writes && len(source.Files) == 0 && source.Kustomization == "" && source.Command.PrintsDocument()
}
