package reason

// The reasons that the command above an output gives.
var (
	// UnsupportedCommand: the subcommand, a flag or a controller that it needs does not run in memory.
	UnsupportedCommand = define("unsupported-command", "%s",
		"its command, or something that the command needs, is not simulated")
	// InputNotShown: the command reads a file or a value that neither the page nor the project has.
	InputNotShown = define("input-not-shown", "the page does not show %s",
		"its command reads a file or a value that the page does not show")
	// Filtered: the output goes through a program that is not run.
	Filtered = define("filtered", "it goes through %s",
		"it goes through another program, which was not run")
	// AmbiguousCommand: several commands could have printed the output.
	AmbiguousCommand = define("ambiguous-command", "it may be the output of another command of the block",
		"more than one of the commands could have printed it")
	// AmbiguousCluster: the command has no context, and the text above it names a member.
	AmbiguousCluster = define("ambiguous-cluster", "the command does not say which cluster it reads, and the page may mean %s",
		"the command does not say which cluster it reads")
	// ReadersChoice: the output shows a choice that only some readers have made.
	ReadersChoice = define("readers-choice", "its section is for readers who have chosen %s",
		"it depends on a choice that you make earlier on the page")
	// TakenAsGiven: the output is where the page's clusters or nodes come from.
	TakenAsGiven = define("taken-as-given", "it tells which %s there are, and is taken as given",
		"it shows the clusters or nodes that this page assumes, and yours may differ")
	// OtherObjects: the output shows objects that the page does not create.
	OtherObjects = define("other-objects", "%s",
		"it shows objects that may not come from this page's steps")
	// InProgress: the output was taken before the pods had settled, or shows some that fail.
	InProgress = define("in-progress", "it shows pods that are starting, stopping or failing, which is not judged",
		"it shows pods that may still be starting, stopping or failing")
)

// The reasons that an earlier step gives.
var (
	// NotFollowed: a command that is not run may have changed something.
	NotFollowed = define("not-followed", "the command on line %d is not followed: %s",
		"it may depend on an earlier command that could not be run")
	// StepFails: a step fails here, and the page does not show that.
	StepFails = define("step-fails", "what line %d does fails: %s",
		"it may depend on an earlier step, which failed when the page was run")
	// StepSucceeds: a step that the page shows to fail works here.
	StepSucceeds = define("step-succeeds", "the page shows the command on line %d to fail, and here it succeeds",
		"an earlier step that the page shows to fail worked when the page was run")
	// IncompleteManifest: a manifest has an elision or a placeholder, or cannot be read.
	IncompleteManifest = define("incomplete-manifest", "%s, applied on line %d, is not shown whole",
		"it may depend on an earlier manifest that is not shown whole")
	// NotApplied: the reader may have applied YAML that no command names.
	NotApplied = define("not-applied", "no command applies %s on line %d, and the reader may have",
		"it may depend on whether you applied a manifest shown earlier")
	// Alternative: the reader may take only one of several steps.
	Alternative = define("alternative", "line %d may be an alternative to an earlier step",
		"it may depend on which of the earlier alternatives you took")
	// FreshStart: a section may not start from what earlier ones have left.
	FreshStart = define("fresh-start", "its section may start afresh, without %s",
		"it may depend on what earlier sections have left in your cluster")
	// AddOn: a webhook or a controller of a third party may act on the object.
	AddOn = define("add-on", "%s may act on %s, and does not run here",
		"an add-on that is not simulated may change the objects")
	// Autoscaled: an autoscaler sets the count.
	Autoscaled = define("autoscaled", "the count of %s turns on the load that an autoscaler sees",
		"an autoscaler sets the number of replicas by the load")
)

// The reasons that come from what a page leaves unsaid.
var (
	// OwnClusters: the output tells what the reader's clusters or nodes are like.
	OwnClusters = define("own-clusters", "it describes the reader's own %s",
		"it describes your own clusters or nodes")
	// NoPolicy: the policy that places the object is not on the page.
	NoPolicy = define("no-policy", "no policy on the page selects %s, so it is not known where it runs",
		"the page does not show the policy that places the workload")
	// UnknownClusters: a policy chooses among clusters that the page does not describe.
	UnknownClusters = define("unknown-clusters", "%s %s",
		"it depends on which clusters you have, and on their labels")
	// UnknownNodes: where pods go turns on nodes that the page does not describe.
	UnknownNodes = define("unknown-nodes", "%s",
		"it depends on which nodes you have, and on their labels")
	// UnknownCapacity: the shares turn on free capacity.
	UnknownCapacity = define("unknown-capacity", "how many replicas fit in each cluster turns on free capacity, which the page does not give",
		"each cluster's share of the replicas depends on its free capacity")
	// UnknownProfile: the result turns on gates and flags that nothing sets.
	UnknownProfile = define("unknown-profile", "it turns on whether the profile is local-up, which nothing sets",
		"it depends on the feature gates and flags that Karmada was installed with")
	// UnknownTiming: the result turns on the time between commands.
	UnknownTiming = define("unknown-timing", "it turns on how long the reader waits between the commands",
		"it depends on how long you wait between the commands")
	// TutorialLimit: the page is past a limit on statements, moments, ties or work.
	TutorialLimit = define("tutorial-limit", "%s",
		"the page has more steps or possible outcomes than were tried")
)

// The reasons that only a sentence has.
var (
	// UnclearWorkload: there is no one workload and count that the sentence must be about.
	UnclearWorkload = define("unclear-workload", "%s",
		"it is not clear which workload it is about")
	// UnclearExample: the section's manifests do not make one example that can be run.
	UnclearExample = define("unclear-example", "%s",
		"it is not clear which example it is about")
	// OverriddenCount: an override may set the count on a member.
	OverriddenCount = define("overridden-count", "%s may change the counts that the clusters get",
		"an override policy may change the number of replicas that a cluster gets")
	// MovedReplicas: the sentence may count arrivals, so only a count that is too high is wrong.
	MovedReplicas = define("moved-replicas", "it may count only the replicas that moved",
		"it may count only the replicas that moved")
)
