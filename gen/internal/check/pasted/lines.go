package pasted

import (
	"regexp"
	"strings"

	"github.com/docproof/docproof/gen/internal/diag"
	"github.com/docproof/docproof/gen/internal/engine"
)

// piece is a line or a cell, with no white space around it.
type piece struct {
	text   string
	offset int
}

func (p piece) span() diag.Span { return diag.Span{Start: p.offset, End: p.offset + len(p.text)} }

var elision = regexp.MustCompile(`^(?:#|//|-)?\s*[(\[<]?(?:\.{3,}|…+)`)

// isPassedOver reports whether a line is blank, a comment, a warning or an elision.
func isPassedOver(line string) bool {
	return line == "" || line[0] == '#' || strings.HasPrefix(line, "Warning: ") || elision.MatchString(line)
}

func splitLines(text string) (lines []piece, elided bool) {
	offset := 0
	for whole := range strings.Lines(text) {
		switch line := strings.TrimSpace(whole); {
		case elision.MatchString(line):
			elided = true
		case !isPassedOver(line):
			lines = append(lines, piece{line, offset + strings.Index(whole, line)})
		}
		offset += len(whole)
	}
	return lines, elided
}

var (
	hole    = regexp.MustCompile(`[xX]{3,}|\.{3,}|…|\*{3,}|<[\w -]+>`)
	notHole = regexp.MustCompile(`<(?:none|nil|pending|unknown|unset|invalid)>`)
)

// fitsHole reports whether a pasted value has a placeholder, and agrees with the true one up to there.
func fitsHole(stated, actual string) bool {
	at := hole.FindStringIndex(stated)
	if at == nil || notHole.MatchString(stated) {
		return false
	}
	fixed, _, masked := strings.Cut(actual, engine.Masked)
	return strings.HasPrefix(fixed, stated[:at[0]]) || masked && strings.HasPrefix(stated, fixed)
}

// Readable writes what differs from run to run as authors do.
func Readable(text string) string { return strings.ReplaceAll(text, engine.Masked, "xxxxx") }

func squeezed(text string) string { return strings.Join(strings.Fields(text), " ") }
