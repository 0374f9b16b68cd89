package reason

// The reasons that come from a block's text.
var (
	// NotAManifest: the YAML is no object that an API server stores, and fits no part of one. Helm values and other
	// tools' settings are such. If it is a piece of a policy, say where it goes with `at=`; if it is a whole object,
	// give it an apiVersion and a kind.
	NotAManifest = define("not-a-manifest", "%s",
		"it is not an object that Kubernetes or Karmada stores")
	// EmptyBlock: the block holds nothing that could be checked.
	EmptyBlock = define("empty-block", "the block is empty", asWritten)
	// Unfenced: a manifest stands in indented code, in a shortcode or inside a program. Give it a `yaml` fence of its own.
	Unfenced = define("unfenced", "a manifest %s",
		"the manifest stands inside other text or code")
	// Template: the text has a template's actions, so at most its fields and their types are checked. Show it as it is
	// rendered to have it checked whole.
	Template = define("template", "a template%s",
		"it is a template, whose values are not known until it is rendered")
	// Fragment: the YAML is a part of an object, whose kind or place was inferred. Show its parents, or give them with `at=`.
	Fragment = define("fragment", "%s", asWritten)
	// Excerpt: the object leaves out parts that it needs, and those were assumed. Show it whole to have it checked whole.
	Excerpt = define("excerpt", "%s",
		"the example leaves out parts of an object, which can only be assumed")
	// PlaceholderValue: a value is left for the reader to fill in, so one was assumed. Write an example value in its place.
	PlaceholderValue = define("placeholder-value", "%s",
		"the example has placeholders, whose values can only be assumed")
	// PrintedObject: the object is as a command prints it, so only its fields and their types are checked. Its values
	// are compared if the page shows the command before it.
	PrintedObject = define("printed-object", "command output: only its fields and their types are checked",
		"it is what a command prints, so only its fields and their types are checked")
)

// The reasons that come from admitting and running an example.
var (
	// NoCRD: the object's kind is not built in, and the project has no CRD for it. List the files that define it under
	// `crds` in docproof.yaml; `docproof init` finds them.
	NoCRD = define("no-crd", "there is no CRD for %s", asWritten)
	// UnusableCRD: an API server would not serve the project's CRD for the object's kind. Correct that CRD.
	UnusableCRD = define("unusable-crd", "the CRD of %s cannot be used: %s",
		"a cluster would not accept the CRD of its kind")
	// NotServed: the server does not serve the object's API version, so its schema is not known. Move the example to a
	// version that is served.
	NotServed = define("not-served", "%s",
		"this release does not serve its API version")
	// NotRunHere: the result turns on something that docproof does not run, such as a webhook or another project's
	// controller. Leave that out of the example, or accept that it is unchecked.
	NotRunHere = define("not-run-here", "%s",
		"it depends on a component that is not simulated")
	// MissingInput: the example lacks an object or a value that its result turns on. Show it on the page, or name a
	// file that has it with `use`.
	MissingInput = define("missing-input", "%s",
		"it depends on an object or a value that the page does not show")
	// FaultyExample: an input of the claim cannot be read, or is rejected. It has a finding of its own: correct that.
	FaultyExample = define("faulty-example", "%s",
		"the example that it follows from has a mistake")
	// IdlePolicy: the policy is accepted, and no workload reached Karmada's scheduler through it, as when it names
	// another scheduler. Show a workload that it selects, and whatever it waits for.
	IdlePolicy = define("idle-policy", "%s",
		"the policy acts on no workload of the example")
	// OnlyFreeValues: every value that the block states differs from run to run, as a UID does. State one that does not.
	OnlyFreeValues = define("only-free-values", "the block states only values that differ from run to run",
		"all its values differ from run to run")
	// HiddenLive: a real control plane does not show all that the page states. A run without `--live` compares the rest.
	HiddenLive = define("hidden-live", "%s",
		"a running control plane does not show all that the page states")
	// Skipped: a `skip` directive says so, with this reason. Remove the directive to have the text checked.
	Skipped = define("skipped", "%s", asWritten)
)

// The reasons that come from other files.
var (
	// UnresolvedInclude: docproof cannot tell which text the include shows. Correct its path or its selection, or write
	// it in a form that the manual lists.
	UnresolvedInclude = define("unresolved-include", "the included file %s %s",
		"it comes from a file that could not be found or read")
	// UnreadInclude: the included file was found, and is not read as manifests. Name it .yaml, keep it small and in
	// UTF-8, give it a block of its own under a directive or, if it is a page, add it to the checked paths.
	UnreadInclude = define("unread-include", "the included %s %s %s",
		"it comes from a file that is not read as manifests")
	// ExcludedInclude: the included file is listed under `exclude` in docproof.yaml. Take it off that list to have it checked.
	ExcludedInclude = define("excluded-include", "the included file %s is excluded",
		"the authors have left its file out of the checks")
	// UnfollowedLink: the file is a symbolic link that leads out of the project, or nowhere. Put the file itself in the project.
	UnfollowedLink = define("unfollowed-link", "a link that leads %s",
		"its file is kept outside these docs")
	// OtherMarkup: the page shows a manifest, and is not Markdown. Keep its manifests in YAML files, which are checked.
	OtherMarkup = define("other-markup", "it shows a manifest, and %s files are not read",
		"the page is in a format that is not read")
)

// The reasons that come from the release that an example describes.
var (
	// NewerField: the example describes the next release, and has a field that the built-in one lacks. Check it with
	// `--live` and a build of that release.
	NewerField = define("newer-field", "it has a field that Karmada %s does not",
		"it has a field of a later release than the one that ran")
	// NoRecord: the example describes another release than the built-in one. Run `docproof record` with that release's
	// programs, and commit the record.
	NoRecord = define("no-record", "it describes Karmada %s, of which there is no live control plane and no record",
		"it describes another release of Karmada, on which it has not been run")
	// NotInRecord: the example is new, or has changed since its release was recorded. Run `docproof record` again.
	NotInRecord = define("not-in-record", "it describes Karmada %s, and the record of %s does not have it as it now stands",
		"it describes another release of Karmada, and is new or has changed since that was last run")
	// Recorded: a record says that the example was not verified, and has no code for why. Run `docproof record` again
	// to get one.
	Recorded = define("recorded", "%s",
		"it could not be checked in full when its release was last run")
)

// After returns the same reason with some words before its text.
func (r Reason) After(lead string) Reason {
	r.Text = lead + r.Text
	return r
}

// IsChosen reports whether the author asked for the text to be left unchecked.
func (r Reason) IsChosen() bool { return r.Code == Skipped || r.Code == ExcludedInclude }
