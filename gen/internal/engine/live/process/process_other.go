//go:build !linux

package process

import "syscall"

// Supported reports whether this system can run a control plane. Kubernetes and Karmada release their
// servers for Linux only, and only there can Idle be answered exactly.
const Supported = false

func attributes() *syscall.SysProcAttr { return nil }

// LimitMemory is never called where Supported is false.
func (p *Process) LimitMemory(uint64) error { return nil }

// Idle is never called where Supported is false.
func Idle(...*Process) bool { return false }
