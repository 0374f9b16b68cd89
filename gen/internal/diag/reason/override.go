package reason

// The reasons that come from a block which shows an object after an override.
var (
	// UnclearResult: the block follows an override policy and shows its object again, and the prose does not plainly
	// give it as that policy's result. Introduce it with words such as "after the override it will be", or put a
	// `manifest` directive before it.
	UnclearResult = define("unclear-result", "%s",
		"it is not clear that it shows the result of the policy above")
	// PastResult: the result of an override stands in a dated post, release notes or a proposal, which tell of another
	// release than the built-in one. Put a `manifest` directive before it to have it checked all the same.
	PastResult = define("past-result", "the page tells of the past",
		"the page tells of an earlier release")
	// UnsettledField: the result of an override states a field that the object above it leaves out or leaves open, or
	// that the scheduler or a member sets. Show the field in the object too, or take it out of the result.
	UnsettledField = define("unsettled-field", "the object and the policy above do not settle %s",
		"it has a field that the object and the policy above do not decide")
)
