package local

import (
	"syscall"
	"time"
)

// cpuTime returns the processor time that this process has used.
func cpuTime() time.Duration {
	var created, exited, kernel, user syscall.Filetime
	// Neither call can fail for the current process.
	self, _ := syscall.GetCurrentProcess()
	_ = syscall.GetProcessTimes(self, &created, &exited, &kernel, &user)
	return span(kernel) + span(user)
}

func span(ticks syscall.Filetime) time.Duration {
	return time.Duration(int64(ticks.HighDateTime)<<32|int64(ticks.LowDateTime)) * 100 * time.Nanosecond
}
