// Package ballast makes garbage collection rarer in a program that imports it. Checking makes much garbage
// and keeps little, and the collector paces itself by the live heap. Unlike a higher GOGC, ballast costs a
// large build no more than a small check.
//
// The package imports nothing, so it is initialised before Kubernetes and Hugo make their own garbage.
package ballast

// Ballast counts as live, and takes no memory because nothing touches it.
var Ballast = make([]byte, 48<<20)
