package reason

// The reasons that come from comparing a page with its former self.
var (
	// NotRecognized: the text was verified before the change, and nothing marks it as a result now, so it is not even
	// counted. Only the rule `unverified` gives this reason. Put back what the change took from it: its directive, its
	// command, the language of its fence, or its wording.
	NotRecognized = define("not-recognized", "it is no longer read as %s",
		"it no longer reads as a result")
)
