package process

import (
	"bytes"
	"fmt"
	"os"
	"slices"
	"syscall"

	"golang.org/x/sys/unix"
)

// Supported reports whether this system can run a control plane.
const Supported = true

// A group of its own keeps Ctrl-C from reaching the child before docproof has heard it.
func attributes() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{Setpgid: true, Pdeathsig: syscall.SIGKILL}
}

// LimitMemory makes the process fail rather than grow past a size in bytes.
func (p *Process) LimitMemory(size uint64) error {
	return unix.Prlimit(p.cmd.Process.Pid, unix.RLIMIT_DATA, &unix.Rlimit{Cur: size, Max: size}, nil)
}

// Idle reports whether there was a moment during the call at which no thread of the processes had
// anything to do. A thread that waits for a core counts as running, so the answer holds under any load.
func Idle(processes ...*Process) bool {
	first, idle := contextSwitches(processes)
	if !idle {
		return false
	}
	// One pass could miss work that is handed to a thread it has already seen.
	second, idle := contextSwitches(processes)
	return idle && slices.Equal(first, second)
}

// contextSwitches returns each thread's counts of context switches, unless one of them is running.
func contextSwitches(processes []*Process) (switches []string, idle bool) {
	for _, p := range processes {
		tasks := fmt.Sprintf("/proc/%d/task/", p.cmd.Process.Pid)
		threads, err := os.ReadDir(tasks)
		if err != nil {
			return nil, false
		}
		for _, thread := range threads {
			status, err := os.ReadFile(tasks + thread.Name() + "/status")
			if err != nil || !bytes.Contains(status, []byte("\nState:\tS")) {
				return nil, false
			}
			_, counts, _ := bytes.Cut(status, []byte("\nvoluntary_ctxt_switches:"))
			switches = append(switches, string(counts))
		}
	}
	return switches, true
}
