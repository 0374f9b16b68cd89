package timeline

import (
	"bytes"
	"regexp"
	"strings"

	"github.com/docproof/docproof/gen/internal/parse/page"
)

// tabs counts those of the group that a page has opened.
type tabs struct {
	count int
	// marker is the indentation of MkDocs' `=== "Tab"`, plus one. Such a group ends with its indentation.
	marker int
}

var (
	tabOpening  = regexp.MustCompile(`<TabItem|\{\{[%<] ?tab\s`)
	tabsClosing = regexp.MustCompile(`(?i)/tab(?:s|pane)`)
)

// pass reports whether a block stands in a tab that is not the first.
func (t *tabs) pass(block page.Block, source []byte) bool {
	text := block.Text.String
	isMarker := block.Kind == page.TagBlock && strings.HasPrefix(strings.TrimSpace(text), `=== "`)
	switch {
	case isMarker:
		t.marker = indentAt(source, block) + 1
		t.count++
	case t.marker > 0 && indentAt(source, block) < t.marker:
		*t = tabs{}
	}
	if block.Kind == page.TagBlock {
		t.count += len(tabOpening.FindAllString(text, -1))
		if tabsClosing.MatchString(text) {
			t.count = 0
		}
	}
	return t.count > 1
}

func indentAt(source []byte, block page.Block) int {
	offset := block.Text.Offset(0)
	if block.Fence != nil {
		offset = block.Fence.Span.Start
	}
	line := source[bytes.LastIndexAny(source[:offset], "\r\n")+1:]
	return len(line) - len(bytes.TrimLeft(line, " \t>"))
}
