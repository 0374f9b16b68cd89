package engine

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestParseRelease(t *testing.T) {
	for text, want := range map[string]Release{
		"v1.16": "v1.16", "v1.16.3": "v1.16", "v1.16.x": "v1.16", "v1.19.0-alpha.1": "v1.19", "v01.020": "v1.20", "next": Next,
		"1.16": "", "v1": "", "latest": "", "v1.16/../x": "", "": "",
	} {
		got, ok := ParseRelease(text)
		assert.Equal(t, want, got, text)
		assert.Equal(t, want != "", ok, text)
	}
}

func TestReleasesAreOrderedByNumber(t *testing.T) {
	order := []Release{"", "v1.9", "v1.13", "v2.0", Next}
	for i, a := range order {
		for j, b := range order {
			assert.Equal(t, i < j, a.Before(b), "%q before %q", a, b)
		}
	}
}
