//go:build unix

package relay

import (
	"errors"
	"syscall"
)

// readable reports whether a read from a non-blocking socket would return at once.
func readable(socket uintptr) bool {
	_, _, err := syscall.Recvfrom(int(socket), make([]byte, 1), syscall.MSG_PEEK)
	return !errors.Is(err, syscall.EAGAIN)
}
