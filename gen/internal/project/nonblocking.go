//go:build !js

package project

import "syscall"

const nonBlocking = syscall.O_NONBLOCK
