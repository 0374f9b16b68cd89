package manifest

import (
	"slices"
	"strings"

	"github.com/docproof/docproof/gen/internal/diag"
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

// ReadSubset reads some of an object's fields. The block has no document if the text states nothing.
func ReadSubset(text string) *Block {
	block := &Block{}
	if command, rest, _ := strings.Cut(text, "\n"); isCommand(command) {
		text = strings.Repeat(" ", len(command)) + "\n" + rest
	}
	p := block.readOne(text)
	switch {
	case p == nil || p.value == nil:
	case !p.isMapping():
		block.Diagnostics = append(block.Diagnostics, diag.Newf(diag.Syntax, p.source.first(), "the block is not a YAML mapping"))
	case len(p.orphaned) > 0:
		block.Diagnostics = append(block.Diagnostics, diag.Newf(diag.Syntax, p.source[p.orphaned[0]].span(), "an elision stands for the parents of this line").
			WithHelp("write out the keys above it"))
	default:
		tree, _ := p.value.(jsontree.Map)
		block.Documents = append(block.Documents, newDocument(p, p.root, tree, p.isElided()))
	}
	return block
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
