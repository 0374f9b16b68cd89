package main

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

// By default the garbage may grow to the size of the live heap. A check lets it grow to this many bytes, but by no less than this percentage.
const (
	maxGarbage   = 56 << 20
	minGCPercent = 45
)

// boundGarbage sets the collector's pace after its next cycle, and then after each further one. A user's GOGC stands.
func boundGarbage() {
	if os.Getenv("GOGC") != "" {
		return
	}
	runtime.AddCleanup(new(*byte), func(struct{}) {
		live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
		metrics.Read(live)
		debug.SetGCPercent(max(int(100*maxGarbage/live[0].Value.Uint64()), minGCPercent))
		boundGarbage()
	}, struct{}{})
}
