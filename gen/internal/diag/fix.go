package diag

import (
	"cmp"
	"slices"
)

// Span is a half-open range of bytes in a file as it is on disk, BOM included.
type Span struct {
	Start int `json:"start"`
	End   int `json:"end"`
}

// Contains reports whether the byte at offset is in the span.
func (s Span) Contains(offset int) bool { return s.Start <= offset && offset < s.End }

// Edit replaces a span of a file with text.
type Edit struct {
	Span
	Text string `json:"text"`
}

// FixKind says who may apply a fix.
type FixKind string

// The kinds of fix.
const (
	// FixResult rewrites a table or a manifest block: `update` applies it.
	FixResult FixKind = "result"
	// FixProse rewrites a value in a sentence, which may then read falsely: only `update --prose` applies it.
	FixProse FixKind = "prose"
	// FixSuggestion is a likely spelling. It is offered and never applied.
	FixSuggestion FixKind = "suggestion"
)

// Fix is a set of edits to the finding's file. Findings in one table may share edits.
type Fix struct {
	Kind  FixKind `json:"kind"`
	Edits []Edit  `json:"edits"`
}

// Applicable puts edits in order. Repeated edits count once, and an edit that overlaps an earlier one is left out.
func Applicable(edits []Edit) (kept []Edit) {
	edits = slices.Clone(edits)
	slices.SortStableFunc(edits, func(a, b Edit) int {
		return cmp.Or(cmp.Compare(a.Start, b.Start), cmp.Compare(a.End, b.End))
	})
	end := 0
	seen := map[Edit]bool{}
	for _, edit := range edits {
		if !seen[edit] && edit.Start >= end {
			seen[edit], end = true, edit.End
			kept = append(kept, edit)
		}
	}
	return kept
}

// Apply splices the Applicable edits into source.
func Apply(source []byte, edits []Edit) []byte {
	out := make([]byte, 0, len(source))
	copied := 0
	for _, edit := range Applicable(edits) {
		out = append(out, source[copied:edit.Start]...)
		out = append(out, edit.Text...)
		copied = edit.End
	}
	return append(out, source[copied:]...)
}

// ResultFix is a fix that `update` applies.
func ResultFix(edits ...Edit) *Fix { return &Fix{Kind: FixResult, Edits: edits} }
