// Package verbs holds the verbs of directives, a file each. A verb compares what a page says with what the
// engine did, and proposes the edits that would make the page true.
package verbs

import "github.com/docproof/docproof/gen/internal/check"

// All lists every verb.
var All = []*check.Verb{
	placement,
	defaults,
	nodes,
	schedulingType,
	value,
	winner,
	manifestVerb,
	output,
	says,
	rejected,
	warned,
	skip,
	given,
}
