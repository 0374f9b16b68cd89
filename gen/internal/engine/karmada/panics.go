package karmada

import (
	"reflect"
	goruntime "runtime"
	"strings"

	"github.com/docproof/docproof/gen/internal/engine"
)

// modulePrefix begins the name of every function of docproof.
var modulePrefix = strings.TrimSuffix(reflect.TypeFor[engine.Ref]().PkgPath(), "engine")

// checkPanic is called while a panic is being recovered. One that began in docproof's own code, such as a call to
// a method or an index that the store lacks, is a bug of ours and not the page's. It ends the request as Internal.
func (e *explorer) checkPanic(cause any) {
	callers := make([]uintptr, 32)
	frames := goruntime.CallersFrames(callers[:goruntime.Callers(0, callers)])
	for panicking, more := false, true; more; {
		var frame goruntime.Frame
		switch frame, more = frames.Next(); {
		case frame.Function == "runtime.gopanic":
			panicking = true
		case !panicking || strings.HasPrefix(frame.Function, "runtime."):
		case strings.HasPrefix(frame.Function, modulePrefix):
			e.abort(engine.Internal, nil, "", "%s panicked: %v", strings.TrimPrefix(frame.Function, modulePrefix), cause)
			return
		default:
			return
		}
	}
}
