package project

import (
	"crypto/sha256"
	"fmt"
	"io/fs"
)

// Access is one question that was put to the file system: what a file holds, or only where its path leads.
type Access struct {
	Path string
	Read bool
}

// Trace holds a digest of the answer to each access.
type Trace map[Access][sha256.Size]byte

// Tracing returns the file system with its accesses entered in a trace. It is for one goroutine.
func (f *FS) Tracing(trace Trace) *FS {
	traced := *f
	traced.trace = trace
	return &traced
}

// Repeat makes an access again, and returns the digest of its answer now.
func (f *FS) Repeat(access Access) [sha256.Size]byte {
	trace := Trace{}
	if access.Read {
		_, _ = f.Tracing(trace).ReadFile(access.Path)
	} else {
		_, _, _ = f.Tracing(trace).Resolve(access.Path)
	}
	return trace[access]
}

func (f *FS) traceRead(path string, data []byte, err error) {
	if f.trace != nil && err == nil {
		f.trace[Access{path, true}] = sha256.Sum256(data)
	} else if f.trace != nil {
		f.trace[Access{path, true}] = [sha256.Size]byte{}
	}
}

func (f *FS) traceLookUp(path, target string, info fs.FileInfo, err error) {
	if f.trace != nil {
		f.trace[Access{path, false}] = sha256.Sum256(fmt.Append(nil, target, info != nil && info.Mode().IsRegular(), err))
	}
}
