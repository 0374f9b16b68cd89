package escape

import (
	"encoding/json"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

var commands = []string{"::error::x", "a\n  ::stop-commands::x", "a\r::error::x", "\t::error::x", "\u00a0::error::x", "a ##[error]x", "\u200b::error::x", "#\u00ad#[error]x"}

func TestHoldsCommand(t *testing.T) {
	for _, text := range commands {
		assert.True(t, HoldsCommand(text), text)
	}
	assert.False(t, HoldsCommand("## [a link]\nstd::string\n+:::note"))
}

func TestOrdinaryTextIsUnchanged(t *testing.T) {
	const text = "副本\t'a' \"b\" \\ std::string\n## Heading\n"
	assert.Equal(t, text, Text(text))
	assert.Equal(t, `\x1b[2J\n\u202e`, Line("\x1b[2J\n\u202e"))
}

func FuzzNoCommandSurvives(f *testing.F) {
	for _, text := range append(commands, "###[[", "\U000e0001") {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		assert.False(t, HoldsCommand(Text(text)))
		assert.False(t, HoldsCommand("x"+Line(text)))
		assert.False(t, strings.ContainsFunc(Line(text), hidden))

		encoded, err := JSON(text)
		require.NoError(t, err)
		assert.False(t, HoldsCommand(string(encoded)))
		var decoded string
		require.NoError(t, json.Unmarshal(encoded, &decoded))
		if utf8.ValidString(text) {
			assert.Equal(t, text, decoded)
		}
	})
}
