// Package process runs a child that inherits nothing from the user and does not outlive docproof.
package process

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"time"
)

// environment is all that a child is told. In particular it has no KUBECONFIG, HOME, proxy or
// KUBERNETES_SERVICE_HOST to lead it to another cluster. The rest trades memory for speed, and keeps
// the threads that Idle must look at few.
var environment = []string{"GOGC=300", "GOMAXPROCS=2"}

// Process is a running child.
type Process struct {
	name, log string
	cmd       *exec.Cmd
	exited    chan struct{}
}

// Start runs a program in dir, where it also keeps the program's log.
func Start(dir, program string, args ...string) (*Process, error) {
	p := &Process{name: filepath.Base(program), cmd: Command(context.Background(), dir, program, args...), exited: make(chan struct{})}
	p.log = filepath.Join(dir, p.name+".log")
	log, err := os.Create(p.log)
	if err != nil {
		return nil, err
	}
	defer log.Close()
	p.cmd.Stdout, p.cmd.Stderr = log, log

	started := make(chan error)
	go func() {
		// Linux kills the child when the thread that started it ends, so that thread must stay.
		runtime.LockOSThread()
		defer runtime.UnlockOSThread()
		defer close(p.exited)
		err := p.cmd.Start()
		started <- err
		if err == nil {
			_ = p.cmd.Wait() // Failure reports how it ended.
		}
	}()
	if err := <-started; err != nil {
		return nil, err
	}
	return p, nil
}

// Output runs a program to its end, and returns what it printed.
func Output(ctx context.Context, program string, args ...string) (string, error) {
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Env, cmd.SysProcAttr = environment, attributes()
	out, err := cmd.CombinedOutput()
	if err != nil {
		return "", fmt.Errorf("running %s %s: %w", program, strings.Join(args, " "), err)
	}
	return string(out), nil
}

// Command returns a program that is yet to be run, with dir as its home.
func Command(ctx context.Context, dir, program string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Dir, cmd.Env, cmd.SysProcAttr = dir, append([]string{"HOME=" + dir, "TMPDIR=" + dir}, environment...), attributes()
	return cmd
}

// Exited is closed once the process has ended.
func (p *Process) Exited() <-chan struct{} { return p.exited }

// Stop kills the process, whose data is thrown away in any case, and returns the CPU time that it used.
func (p *Process) Stop() time.Duration {
	_ = p.cmd.Process.Kill() // This fails only if it has ended already.
	<-p.exited
	return p.cmd.ProcessState.UserTime() + p.cmd.ProcessState.SystemTime()
}

// ExitError is a process's unexpected end.
type ExitError struct {
	Program, Status string
	// Cause is the line of its log that most likely says why.
	Cause string
}

func (e *ExitError) Error() string {
	return fmt.Sprintf("%s stopped (%s): %s", e.Program, e.Status, e.Cause)
}

// Crashed reports whether the program panicked or ran out of memory.
func (e *ExitError) Crashed() bool {
	return strings.HasPrefix(e.Cause, "panic: ") || strings.HasPrefix(e.Cause, "fatal error: ")
}

// Failure describes the end of a process that has exited.
func (p *Process) Failure() *ExitError {
	log, _ := os.ReadFile(p.log) // Without a log there is still the status.
	return &ExitError{Program: p.name, Status: p.cmd.ProcessState.String(), Cause: causeIn(log)}
}

func causeIn(log []byte) string {
	last := ""
	for line := range bytes.Lines(log) {
		text := strings.TrimSpace(string(line))
		for _, sign := range []string{"panic: ", "fatal error: ", "Error: ", "flag provided but not defined"} {
			if strings.HasPrefix(text, sign) {
				return text
			}
		}
		if text != "" {
			last = text
		}
	}
	return last
}
