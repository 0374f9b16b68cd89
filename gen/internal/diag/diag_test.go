package diag

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

func place(source, fault string) Finding {
	start := strings.Index(source, fault)
	return NewLines([]byte(source)).Place("a.md", Error, Newf(Invalid, Span{start, start + len(fault)}, "bad"))
}

func TestPlaceCountsCharactersInEveryLineEnd(t *testing.T) {
	for _, end := range []string{"\n", "\r\n", "\r"} {
		found := place(BOM+"one"+end+"副本: 三个 x"+end, "三个")
		assert.Equal(t, []int{2, 5, 2}, []int{found.Line, found.Column, found.Width})
		assert.Equal(t, "副本: 三个 x", found.Source)
	}
	assert.Equal(t, 1, place(BOM+"one", "one").Column)
	assert.Equal(t, 2, place("ab\ncd", "ab\nc").Width, "a finding marks one line")
}

func TestPosition(t *testing.T) {
	lines := NewLines([]byte(BOM + "é\r\nb\n"))
	for offset, want := range map[int][2]int{0: {1, 1}, 3: {1, 1}, 5: {1, 2}, 7: {2, 1}, 9: {3, 1}} {
		line, column := lines.Position(offset)
		assert.Equal(t, want, [2]int{line, column}, offset)
	}
}

func TestFingerprintFollowsContentAndNotPlace(t *testing.T) {
	fingerprint := place("key: 1\n", "key").Fingerprint
	assert.Equal(t, fingerprint, place("text\r\n\r\n>   key:  1\r\n", "key").Fingerprint)
	assert.NotEqual(t, fingerprint, place("key: 2\n", "key").Fingerprint)
}

func TestApply(t *testing.T) {
	first, insertion := Edit{Span{0, 2}, "X"}, Edit{Span{4, 4}, "+"}
	edits := []Edit{{Span{4, 5}, ""}, insertion, first, {Span{1, 3}, "overlaps"}, first, insertion}
	assert.Equal(t, "Xcd+f", string(Apply([]byte("abcdef"), edits)))
}

func TestMovedLeavesTheOriginal(t *testing.T) {
	diagnostic := Diagnostic{Span: Span{1, 2}, Fix: &Fix{FixResult, []Edit{{Span{1, 2}, "x"}}}}
	moved := diagnostic.Moved(func(s Span) Span { return Span{s.Start + 10, s.End + 10} })
	assert.Equal(t, Diagnostic{Span: Span{11, 12}, Fix: &Fix{FixResult, []Edit{{Span{11, 12}, "x"}}}}, moved)
	assert.Equal(t, Span{1, 2}, diagnostic.Fix.Edits[0].Span)
}

func TestSort(t *testing.T) {
	want := []Finding{{File: "a", Line: 2, Column: 9}, {File: "a", Line: 10, Column: 1}, {File: "a", Line: 10, Column: 2}, {File: "b", Line: 1}}
	got := []Finding{want[3], want[2], want[0], want[1]}
	Sort(got)
	assert.Equal(t, want, got)
}
