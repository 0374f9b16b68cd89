//go:build !unix

package relay

// readable is never asked here: no control plane runs on these systems.
func readable(uintptr) bool { return true }
