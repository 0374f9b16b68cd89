package manifest

import (
	"regexp"
	"slices"
	"strings"

	"github.com/docproof/docproof/gen/internal/util/jsontree"
)

// A patch has an apiVersion and a kind, and only the fields that it changes. It counts as elided.

var (
	patchWord    = regexp.MustCompile(`(?i)(?:^|[^a-z])patch`)
	patchCommand = regexp.MustCompile(`\b(?:kubectl|karmadactl|oc)\s(?:[^|;&]*\s)?(?:patch|delete)\s`)
	applyCommand = regexp.MustCompile(`\b(?:kubectl|karmadactl|oc|k)\s(?:[^|;&]*\s)?(?:apply|create|replace)\s`)
	fileComment  = regexp.MustCompile(`^#\s*(\S+\.ya?ml)\s*$`)
	writtenFile  = regexp.MustCompile(`>\s*(?:\S*/)?([\w.-]+\.ya?ml)`)
	patchList    = regexp.MustCompile(`^patches(?:StrategicMerge)?:`)
	yamlFileName = regexp.MustCompile(`[\w./-]+\.ya?ml\b`)
)

// NamesPatch reports whether a file's name or a fence's title calls its YAML a patch.
func NamesPatch(text string) bool { return patchWord.MatchString(text) }

// ListedPatches returns the files that the kustomizations in a text list as patches, as they are written.
func ListedPatches(text string) []string {
	if !strings.Contains(text, "patches") {
		return nil
	}
	var listed []string
	listIndent := -1
	for whole := range strings.Lines(text) {
		// In a quote, or after a shell's second prompt, each line starts with ">".
		l := line{text: strings.TrimLeft(whole, " >")}
		switch indent := len(whole) - len(l.text); {
		case patchList.MatchString(l.text):
			listIndent = indent
		case l.isBlank() || listIndent < 0:
			continue
		case indent < listIndent || indent == listIndent && !strings.HasPrefix(l.text, "- "):
			listIndent = -1
			continue
		}
		listed = append(listed, yamlFileName.FindAllString(l.text, -1)...)
	}
	return listed
}

// fileWritten returns the name of the YAML file that a command writes, if any.
func fileWritten(command string) string {
	if match := writtenFile.FindStringSubmatch(command); match != nil {
		return match[1]
	}
	return ""
}

// fileNamed returns the name of the YAML file that a document's opening comment gives, if any.
func (p *parsed) fileNamed() string {
	if match := fileComment.FindStringSubmatch(p.source[0].text); match != nil {
		return match[1]
	}
	return ""
}

// isMarkedAsPatch reports whether a document opens with a comment that names a patch's file, or has a `$patch` key.
func (p *parsed) isMarkedAsPatch() bool {
	found := NamesPatch(p.fileNamed())
	jsontree.Walk(p.value, func(path jsontree.Path, _ jsontree.Value) {
		found = found || len(path) > 0 && path[len(path)-1] == "$patch"
	})
	return found
}

// AsPatches returns the block with the chosen objects taken as patches.
func (b *Block) AsPatches(chosen func(*Document) bool) *Block {
	patches := new(*b)
	patches.Documents = slices.Clone(b.Documents)
	for i, document := range b.Documents {
		if chosen(document) {
			patches.Documents[i] = new(*document)
			patches.Documents[i].Elided = true
		}
	}
	return patches
}
