package main

import (
	"os"
	"syscall"
)

// peakMegabytes is never less than this program's own size, which Linux carries across exec.
func peakMegabytes(state *os.ProcessState) float64 {
	usage, _ := state.SysUsage().(*syscall.Rusage)
	return float64(usage.Maxrss) / 1024
}
