package page

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestAChangedTextStillLeadsToTheFile(t *testing.T) {
	const source = "> <pre>a &lt;b&gt;\r\n> <b>c</b> d</pre>\r\n"
	shown := Outline([]byte(source))[0].Text.WithoutMarkup()
	assert.Equal(t, "a <b>\nc d\n", shown.String)
	assert.Equal(t, strings.Index(source, "c<"), shown.Offset(strings.Index(shown.String, "c")))
	assert.Equal(t, strings.Index(source, "d<"), shown.Offset(strings.Index(shown.String, "d")))
}

func TestCodeSpans(t *testing.T) {
	const text = "A `b`, `` c`d ``, \\`e and <!-- `f` -->"
	var found []string
	for _, span := range CodeSpans(text) {
		found = append(found, text[span.Start:span.End])
	}
	assert.Equal(t, []string{"b", "c`d"}, found)
}
