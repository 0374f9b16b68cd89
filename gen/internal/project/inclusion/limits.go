package inclusion

import (
	"fmt"
	"strings"

	"github.com/docproof/docproof/gen/internal/project"
)

// Limits on what one page includes. A file counts each time, also where another file includes it.
const (
	MaxIncludes = 1_000
	MaxBytes    = project.MaxYAMLBytes
	MaxLines    = 500_000
	// readFactor is how much more may be read than shown, since a page may show many small parts of a large file.
	readFactor = 4
	// maxDepth is mdBook's.
	maxDepth = 10
)

// LimitError is the error for a page that includes too much.
type LimitError struct{ what string }

func (e *LimitError) Error() string { return e.what }

type size struct{ bytes, lines int }

func sizeOf(text string) size { return size{len(text), strings.Count(text, "\n")} }

// budget holds what a page has included so far.
type budget struct {
	includes    int
	read, shown size
}

func (b *budget) count() error {
	b.includes++
	if b.includes > MaxIncludes {
		return &LimitError{fmt.Sprintf("the page has more than %d includes", MaxIncludes)}
	}
	return nil
}

func (b *budget) addRead(more size) error {
	return b.read.add(more, readFactor, "the files that the page includes have")
}

func (b *budget) addShown(more size) error { return b.shown.add(more, 1, "the page includes") }

func (s *size) add(more size, factor int, subject string) error {
	s.bytes += more.bytes
	s.lines += more.lines
	switch {
	case s.bytes > factor*MaxBytes:
		return &LimitError{fmt.Sprintf("%s more than %d MB", subject, factor*MaxBytes>>20)}
	case s.lines > factor*MaxLines:
		return &LimitError{fmt.Sprintf("%s more than %d lines", subject, factor*MaxLines)}
	}
	return nil
}
