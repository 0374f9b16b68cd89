package page

import (
	"bytes"

	"github.com/docproof/docproof/gen/internal/diag"
)

// Split prepares a page for another Markdown parser. It returns the text with line ends that goldmark
// knows, at unchanged offsets, its front matter, and the offset at which its body starts.
func Split(source []byte) (text []byte, matter FrontMatter, body int) {
	text = withLineFeeds(source)
	body = len(text) - len(bytes.TrimPrefix(text, []byte(diag.BOM)))
	matter = readFrontMatter(text, body)
	return text, matter, max(body, matter.Span.End)
}
