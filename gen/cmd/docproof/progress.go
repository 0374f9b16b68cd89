package main

import (
	"fmt"
	"io"
	"strings"
	"time"
)

const (
	// progressDelay keeps short runs silent.
	progressDelay    = 500 * time.Millisecond
	progressInterval = 100 * time.Millisecond
)

// progress keeps one line of a terminal up to date while files are checked.
type progress struct {
	out   io.Writer
	next  time.Time
	shown int
}

func (p *progress) update(done, total int) { p.updateAt(time.Now(), done, total) }

func (p *progress) updateAt(now time.Time, done, total int) {
	switch {
	case done == total:
		// Progress is a courtesy: failing to show it must not fail the run.
		_ = p.clear()
	case p.next.IsZero():
		p.next = now.Add(progressDelay)
	case !now.Before(p.next):
		p.next = now.Add(progressInterval)
		p.shown, _ = fmt.Fprintf(p.out, "\rChecked %d of %d files", done, total)
	}
}

func (p *progress) clear() (err error) {
	if p.shown > 0 {
		_, err = fmt.Fprint(p.out, "\r", strings.Repeat(" ", p.shown), "\r")
	}
	p.next, p.shown = time.Time{}, 0
	return err
}
