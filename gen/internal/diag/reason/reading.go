package reason

// The reasons that come from reading a page's commands, output and prose.
var (
	// NoCommand: the block looks like output, and no command stands before it.
	NoCommand = define("no-command", "the command that prints it is not shown just before it")
	// UnclearSentence: the sentence can be read in more than one way.
	UnclearSentence = define("unclear-sentence", "%s")
	// ChangeInProse: the prose tells the reader to make a change, and no command makes it.
	ChangeInProse = define("change-in-prose", "%s")
)
