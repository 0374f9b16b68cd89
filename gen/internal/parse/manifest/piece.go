package manifest

import (
	"slices"
	"strings"

	"github.com/docproof/docproof/gen/internal/diag"
	"github.com/docproof/docproof/gen/internal/parse/shell"
	"github.com/docproof/docproof/gen/internal/util/jsontree"
)

// ReadPiece reads a bare piece of a PropagationPolicy that belongs at the given path. The policy counts as elided.
func ReadPiece(text string, at jsontree.Path) *Block {
	block := &Block{}
	p := block.readOne(text)
	switch {
	case p == nil:
	case p.value == nil:
		block.Diagnostics = append(block.Diagnostics, diag.Newf(diag.Directive, diag.Span{}, "the block has at=, and is empty"))
	case p.isObject() && !slices.Contains(at, "resourceSelectors"):
		block.Diagnostics = append(block.Diagnostics, diag.Newf(diag.Directive, p.source.first(), "the block has at=, and is a whole manifest").
			WithHelp("at= is for a bare piece of a PropagationPolicy; remove it"))
	default:
		block.Documents = append(block.Documents, p.placed("policy.karmada.io/v1alpha1", "PropagationPolicy", at))
	}
	return block
}

// ReadSubset reads some of an object's fields, which belong at a path. The block has no document if the text states nothing.
func ReadSubset(text string, at jsontree.Path) *Block {
	block := &Block{}
	command, rest := CutCommand(text)
	if command != "" {
		text = strings.Repeat(" ", len(command)-1) + "\n" + rest
	}
	p := block.readOne(text)
	switch {
	case p == nil || p.value == nil:
	case !p.isMapping() && len(at) == 0:
		block.Diagnostics = append(block.Diagnostics, diag.Newf(diag.Syntax, p.source.first(), "the block is not a YAML mapping"))
	case len(p.orphaned) > 0:
		block.Diagnostics = append(block.Diagnostics, diag.Newf(diag.Syntax, p.source[p.orphaned[0]].span(), "an elision stands for the parents of this line").
			WithHelp("write out the keys above it"))
	default:
		tree, _ := p.value.(jsontree.Map)
		if len(at) > 0 {
			tree = jsontree.Map{}
			jsontree.Set(tree, p.value, at...)
		}
		block.Documents = append(block.Documents, newDocument(p, p.root, tree, p.isElided()))
		block.Documents[0].at = at
	}
	return block
}

// CutCommand splits off the line of the command whose output a text is, if it opens with one.
func CutCommand(text string) (command, rest string) {
	if line, rest, found := strings.Cut(text, "\n"); found && shell.OpensCommand(line) {
		return line + "\n", rest
	}
	return "", text
}

// readOne parses a text that must be a single document. It returns nil once it has noted a fault.
func (b *Block) readOne(text string) *parsed {
	documents := slices.DeleteFunc(splitDocuments(splitLines(text), YAML), func(ls lines) bool {
		_, hasContent := ls.opening()
		return !hasContent
	})
	switch len(documents) {
	case 0:
		return &parsed{}
	case 1:
		p, note := parse(documents[0], dialect{})
		if note == nil {
			return p
		}
		b.Diagnostics = append(b.Diagnostics, *note)
	default:
		b.Diagnostics = append(b.Diagnostics, diag.Newf(diag.Directive, documents[1].first(), "the block must hold one YAML document, and this is a second"))
	}
	return nil
}
