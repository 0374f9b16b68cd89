// Package scenario turns what a page shows into an engine request, assuming whatever the page leaves out.
package scenario

import "github.com/docproof/docproof/gen/internal/engine"

// Evidence is one question that was put to an engine, and its answer.
type Evidence struct {
	// Inputs is parallel to Request.Objects and Result.Admissions.
	Inputs  []Input
	Request engine.Request
	Result  engine.Result
}

// Origin says where an input came from.
type Origin string

// The origins.
const (
	// Written objects stand whole in a page or a file.
	Written Origin = "written"
	// Completed objects are written in part: elisions, placeholders or `at=` were filled with assumed values.
	Completed Origin = "completed"
	// Shorthand objects come from the `clusters` or `nodes` argument.
	Shorthand Origin = "shorthand"
	// Assumed objects are not given at all.
	Assumed Origin = "assumed"
)

// Input is one object of a request.
type Input struct {
	engine.Object
	Origin Origin
	// Traits describe a cluster, node or workload in a few words each, such as "region east" or "6 pods".
	Traits []string
}
