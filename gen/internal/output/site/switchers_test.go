package site

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/docproof/docproof/gen/internal/output/site/markdown"
)

func TestTranslatedAnchors(t *testing.T) {
	// The length of an anchor is its heading's level.
	headings := func(ids string) (all []markdown.Heading) {
		for id := range strings.FieldsSeq(ids) {
			all = append(all, markdown.Heading{Level: len(id), ID: id})
		}
		return all
	}
	for other, want := range map[string]string{"xx bb yyy": `{"aa":"xx","ccc":"yyy"}`, "aa bb ccc": "", "xx yy": "", "xx yyy zz": "", "bb xx yyy": ""} {
		assert.Equal(t, want, translatedAnchors(headings("aa bb ccc"), headings(other)), other)
	}
}
