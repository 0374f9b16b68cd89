package reason

// The reasons that come from comparing an output with what its command prints.
var (
	// OutputForm means that the text does not have the form that its command prints, so that its values cannot be found. Paste the
	// output as the command prints it, and write ... for what you leave out.
	OutputForm = define("output-form", "%s",
		"it is not laid out as its command prints it")
	// NotSimulated means that some values come from what does not run in memory, such as a kubelet or a third party's controller.
	// Leave them out to have the rest verified in full.
	NotSimulated = define("not-simulated", "%s",
		"the simulation leaves out the part of a cluster that gives such values")
	// NotCompared means that the output has a warning, a notice, or a part of a message that each release words in its own way.
	// Leave it out, or write ... in its place, to have the rest verified in full.
	NotCompared = define("not-compared", "%s",
		"warnings, notices and the details of messages differ between releases and clusters")
)
