package main

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

// allowance is how much garbage may pile up between collections: so many bytes, or else a percentage of the live heap if that is more.
type allowance struct {
	bytes   uint64
	percent int
}

// A check trades some time for memory, since it runs beside other jobs. A build does the opposite.
var (
	checkGarbage = allowance{bytes: 56 << 20, percent: 45}
	buildGarbage = allowance{bytes: 256 << 20, percent: 100}
)

// apply sets the collector's pace after its next cycle, and again after each further one. A user's GOGC stands.
func (a allowance) apply() {
	if os.Getenv("GOGC") != "" {
		return
	}
	runtime.AddCleanup(new(*byte), func(a allowance) {
		live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
		metrics.Read(live)
		debug.SetGCPercent(max(int(100*a.bytes/live[0].Value.Uint64()), a.percent))
		a.apply()
	}, a)
}
