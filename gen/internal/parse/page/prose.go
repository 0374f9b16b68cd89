package page

import (
	"bytes"
	"unicode/utf8"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"
)

// proseParser takes a run of plain paragraphs, lists and code as one block, which spares goldmark most of a page.
// The run starts at the top level and ends at a blank line before an unindented one, where every block in it
// has closed, so what follows is parsed as it would have been.
type proseParser struct{}

// scannedTo keeps the search for a run's end from going over a line twice.
var scannedTo = parser.NewContextKey()

func (proseParser) Trigger() []byte {
	var starts []byte
	for b := range 256 {
		if isLetter(byte(b)) || util.IsNumeric(byte(b)) || b == '-' || b == '*' || b == '[' {
			starts = append(starts, byte(b))
		}
	}
	return starts
}

func (proseParser) Open(parent ast.Node, reader text.Reader, context parser.Context) (ast.Node, parser.State) {
	number, position := reader.Position()
	if scanned, _ := context.Get(scannedTo).(int); parent.Kind() != ast.KindDocument || position.Start < scanned {
		return nil, parser.NoChildren
	}
	// A directive may be about the paragraph that follows it.
	last := parent.LastChild()
	if last != nil && last.Kind() == KindMarkup {
		return nil, parser.NoChildren
	}
	offset, end, afterBlank := position.Start, 0, false
	for source := reader.Source(); offset < len(source); {
		line := firstLine(source[offset:])
		blank := util.IsBlank(line)
		if afterBlank && !util.IsSpace(line[0]) {
			end = offset
		}
		length := len(line)
		if !blank && !isProse(line) {
			if length = plainFence(source[offset:]); length == 0 {
				break
			}
		}
		offset, afterBlank = offset+length, blank
	}
	if context.Set(scannedTo, offset); end == 0 {
		return nil, parser.NoChildren
	}
	reader.SetPosition(number, text.NewSegment(end, end))
	return ast.NewThematicBreak(), parser.NoChildren
}

func (proseParser) Continue(ast.Node, text.Reader, parser.Context) parser.State { return parser.Close }
func (proseParser) Close(ast.Node, text.Reader, parser.Context)                 {}
func (proseParser) CanInterruptParagraph() bool                                 { return false }
func (proseParser) CanAcceptIndentedLine() bool                                 { return false }

func firstLine(source []byte) []byte {
	if end := bytes.IndexByte(source, '\n'); end >= 0 {
		return source[:end+1]
	}
	return source
}

// plainFence returns the length of the unindented fence that source opens with, if that is closed and can hold
// no example. Otherwise it returns 0.
func plainFence(source []byte) int {
	marker := []byte("```")
	opening := firstLine(source)
	language, opens := bytes.CutPrefix(bytes.ToLower(bytes.TrimSpace(opening)), marker)
	if !opens || opening[0] != '`' || bytes.ContainsAny(language, "`={.") || bytes.Contains(language, []byte("ml")) {
		return 0
	}
	end := len(opening) + bytes.Index(source[len(opening):], marker)
	if end < len(opening) || source[end-1] != '\n' || bytes.Contains(source[:end], []byte(typeKey)) {
		return 0
	}
	if closing := firstLine(source[end:]); util.IsBlank(closing[len(marker):]) {
		return end + len(closing)
	}
	return 0
}

func isLetter(b byte) bool { return b >= utf8.RuneSelf || 'a' <= b|0x20 && b|0x20 <= 'z' }

// isProse reports whether a line can be no part of a fence, a heading, a tag, a table, a directive or a manifest.
// Whatever opens a block stands before the line's first letter.
func isProse(line []byte) bool {
	for i, b := range line {
		tripled := i+2 < len(line) && line[i+1] == b && line[i+2] == b
		switch {
		case isLetter(b):
			return bytes.IndexByte(line, '|') < 0 && !mayHoldDirective(line) && !bytes.Contains(line, []byte(typeKey))
		case b == '<' || b == '{' || b == '#' || tripled && b != ' ':
			return false
		}
	}
	return false
}
