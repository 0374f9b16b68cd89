package reason

// The reasons that come from comparing an output with what its command prints.
var (
	// OutputForm: the text does not have the form that its command prints.
	OutputForm = define("output-form", "%s")
	// NotSimulated: the values come from something that does not run in memory.
	NotSimulated = define("not-simulated", "%s")
)
