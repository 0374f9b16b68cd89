package jsontree

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func sample() Map {
	return DecodeMap([]byte(`{"labels": {"a.b/c": "<x>"}, "list": [{"n": 9007199254740993}, "s"], "none": null}`))
}

func TestEncodeKeepsNumbersAndText(t *testing.T) {
	assert.Equal(t, `{"labels":{"a.b/c":"<x>"},"list":[{"n":9007199254740993},"s"],"none":null}`, Text(sample())) //nolint:testifylint // the bytes matter
	assert.Equal(t, []string{"a", `""`, "true"}, []string{Text("a"), Text(""), Text(true)})
}

func TestParsePath(t *testing.T) {
	for text, want := range map[string]Path{
		"spec.a[0].b": {"spec", "a", "0", "b"}, ".spec": {"spec"}, `labels["a.b/c"]`: {"labels", "a.b/c"}, "a[0][1]": {"a", "0", "1"},
	} {
		path, err := ParsePath(text)
		require.NoError(t, err)
		assert.Equal(t, want, path)
		again, err := ParsePath(path.String())
		require.NoError(t, err)
		assert.Equal(t, want, again)
	}
	for _, text := range []string{"", "a..b", "a.", "a[0", "a[]"} {
		_, err := ParsePath(text)
		assert.Error(t, err, text)
	}
}

func TestResolve(t *testing.T) {
	reached, complete := Resolve(sample(), Path{"labels", "a", "b/c"})
	assert.Equal(t, Path{"labels", "a.b/c"}, reached)
	assert.True(t, complete)
	reached, complete = Resolve(sample(), Path{"list", "2", "n"})
	assert.Equal(t, Path{"list"}, reached)
	assert.False(t, complete)
}

func TestTypedReads(t *testing.T) {
	assert.Equal(t, []string{"s"}, Strings(sample(), "list"))
	assert.Len(t, Maps(sample(), "list"), 1)
	assert.Empty(t, At[string](sample(), "list", "-1"))
	_, ok := Int(sample(), "list", "1")
	assert.False(t, ok)
}

func TestEditsOfACloneAndTheirDiff(t *testing.T) {
	before := sample()
	after := Clone(before)
	Set(after, 2, "list", "0", "n")
	Set(after, "lost", "list", "1", "under a scalar")
	Fill(after, "filled", "none", "deep")
	Fill(after, "ignored", "list")
	Delete(after, "labels")
	assert.Equal(t, sample(), before)

	var changes []string
	for _, change := range Diff(before, after) {
		changes = append(changes, fmt.Sprintf("%s: %s to %s", change.Path, Text(change.Before), Text(change.After)))
	}
	assert.Equal(t, []string{"list[0].n: 9007199254740993 to 2", "none.deep: null to filled", "labels[a.b/c]: <x> to null"}, changes)
}

func TestChildrenShareNoMemory(t *testing.T) {
	parent := append(make(Path, 0, 4), "a")
	first, second := parent.Child("b"), parent.Index(1)
	assert.Equal(t, []Path{{"a", "b"}, {"a", "1"}}, []Path{first, second})
	assert.True(t, first.HasPrefix(parent))
	assert.False(t, parent.HasPrefix(first))
}
