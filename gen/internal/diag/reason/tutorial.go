package reason

// The reasons that come from a page's timeline.
var (
	// NotFollowed: a command is not run.
	NotFollowed = define("not-followed", "%s")
	// Assumed: the result turns on something that the page does not give.
	Assumed = define("assumed", "%s")
	// OtherObjects: the output is about objects that the page does not create.
	OtherObjects = define("other-objects", "%s")
	// InProgress: the output was taken before the pods had settled.
	InProgress = define("in-progress", "it shows pods that are starting, stopping or failing, which is not judged")
)
