package reason

// The reasons that come from reading a page's commands, output and prose.
var (
	// NoCommand is given to a block that looks like the output of kubectl, and cannot be tied to a command. Put the
	// command just above it.
	NoCommand = define("no-command", "the command that prints it is not shown just before it",
		"the command that prints it is not shown just before it")
	// OtherProgram is given to output that looks like kubectl's, and comes from a script, a remote shell, an alias that the
	// page does not define, or another program. Show the call of kubectl itself.
	OtherProgram = define("other-program", "it is printed by %s, which is not run",
		"it comes from a script or a program that was not run")
	// UnlikeOutput is given to text below a command that may be its output, a note or the next command. Give each
	// command a prompt, and put what it prints right below.
	UnlikeOutput = define("unlike-output", "it is not clear whether it is the output of the command above",
		"it is not clear whether it is the output of the command above")
	// OutputInProse is given to a table or a reply that stands in a paragraph. Put it in a code block below its command.
	OutputInProse = define("output-in-prose", "it does not stand in a code block",
		"it stands in a paragraph, apart from its command")
	// UnclearSentence is given to a sentence whose counts may not be those of the page's workload at that point. State
	// one cluster and one count of replicas in each clause, with no condition.
	UnclearSentence = define("unclear-sentence", "%s",
		"it is not clear that it says how many replicas each cluster has at this point")
	// OnlyCounts is given to a sentence that goes on to state more than counts of replicas. Put the rest in a sentence of its own.
	OnlyCounts = define("only-counts", "only its counts of replicas are compared",
		"it states more than counts of replicas")
	// ChangeInProse covers the objects that a sentence tells the reader to change, if no command makes the change. Show
	// the command.
	ChangeInProse = define("change-in-prose", "line %d tells the reader to make a change (%s), and no command makes it",
		"it may depend on a change that the page asks you to make by hand")
	// FailureInProse covers where workloads run, once a sentence has told the reader to make a cluster or a node fail. Give
	// the failure as the `steps` of an `output` directive.
	FailureInProse = define("failure-in-prose", "line %d tells the reader to make a cluster or a node fail, and no command does that",
		"it depends on a cluster or a node that the page asks you to take down")
)
