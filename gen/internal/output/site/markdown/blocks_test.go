package markdown

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/docproof/docproof/gen/internal/parse/page"
)

func TestBlocksEndWithTheirLastLine(t *testing.T) {
	const source = "# Title\n\nTwo\nlines\n\n## Heading\n\nUnderlined\n---\n\n- an item\n  ```sh\n  ls\n  ```\n\n> ~~~\n> ~~~\n\n| a |\n|---|\n| 1 |\n\n" +
		"<Tabs>\n\n<TabItem>text</TabItem>\n\n</Tabs>\n\n```mdx-code-block\n<Tabs>\n```\n\n```\nnot closed"
	for _, end := range []string{"\n", "\r\n"} {
		text := strings.ReplaceAll(source, "\n", end)
		var blocks []string
		for _, block := range New(page.ParseTree([]byte(text))).Blocks() {
			blocks = append(blocks, strings.ReplaceAll(text[block.Start:block.End], end, "\n"))
		}
		assert.Equal(t, []string{"Two\nlines", "## Heading", "an item", "```sh\n  ls\n  ```", "~~~\n> ~~~", "| a |\n|---|\n| 1 |"}, blocks)
	}
}
