package main

import (
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
)

func TestProgressShowsOnlyInLongRunsAndLeavesNoTrace(t *testing.T) {
	var out strings.Builder
	bar, start := &progress{out: &out}, time.Now()
	bar.updateAt(start, 1, 9)
	bar.updateAt(start.Add(progressDelay/2), 2, 9)
	assert.Empty(t, out.String())

	bar.updateAt(start.Add(progressDelay), 3, 9)
	bar.updateAt(start.Add(progressDelay), 4, 9)
	bar.updateAt(start.Add(progressDelay), 9, 9)
	assert.Regexp(t, `^\rChecked 3 of 9 files\r {20,}\r$`, out.String())
}
