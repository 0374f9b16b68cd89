package main

import "runtime"

// withHeadroom runs a command with rarer garbage collection. Checking makes much garbage and keeps little,
// and the collector paces itself by the live heap. It counts this slice, which takes no memory because
// nothing touches it. Unlike a higher GOGC, that costs a large build no more than a small check.
func withHeadroom(command func() int) int {
	headroom := make([]byte, 48<<20)
	defer runtime.KeepAlive(headroom)
	return command()
}
