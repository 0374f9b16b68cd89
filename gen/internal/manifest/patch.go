package manifest

import (
	"regexp"
	"strings"

	"github.com/docproof/docproof/gen/internal/jsontree"
)

// A patch has an apiVersion and a kind, and only the fields that it changes. It counts as elided.

var (
	patchWord    = regexp.MustCompile(`(?i)(?:^|[^a-z])patch`)
	patchCommand = regexp.MustCompile(`\b(?:kubectl|karmadactl|oc)\s(?:[^|;&]*\s)?(?:patch|delete)\s`)
	fileComment  = regexp.MustCompile(`^#\s*(\S+\.ya?ml)\s*$`)
	writtenFile  = regexp.MustCompile(`>\s*(?:\S*/)?([\w.-]+\.ya?ml)`)
)

// NamesPatch reports whether a file's name or a fence's title calls its YAML a patch.
func NamesPatch(text string) bool { return patchWord.MatchString(text) }

// feedsPatch reports whether a command's input need not be whole: it patches or deletes, or writes a
// file that a kustomization in the same script lists as a patch.
func feedsPatch(command string, script lines) bool {
	file, inPatches := writtenFile.FindStringSubmatch(command), false
	if patchCommand.MatchString(command) || file != nil && NamesPatch(file[1]) {
		return true
	}
	for i := 0; file != nil && i < len(script); i++ {
		text := script[i].text
		if text != "" && text[0] != ' ' && text[0] != '-' {
			inPatches = strings.HasPrefix(text, "patches")
		}
		if inPatches && strings.HasSuffix(text, " "+file[1]) {
			return true
		}
	}
	return false
}

// callsItselfPatch reports whether a document opens with a comment that names a patch's file, or has a `$patch` key.
func (p *parsed) callsItselfPatch() bool {
	found := NamesPatch(fileComment.FindString(p.source[0].text))
	jsontree.Walk(p.value, func(path jsontree.Path, _ jsontree.Value) {
		found = found || len(path) > 0 && path[len(path)-1] == "$patch"
	})
	return found
}

// AsPatches returns the block with each of its objects taken as a patch.
func (b *Block) AsPatches() *Block {
	patches := &Block{Fragments: b.Fragments, Notes: b.Notes}
	for _, document := range b.Documents {
		patch := *document
		patch.Elided = true
		patches.Documents = append(patches.Documents, &patch)
	}
	return patches
}
