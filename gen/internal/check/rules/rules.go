// Package rules lists the kinds of finding that belong to no one check. A rule with code of its own has a file, and looks at examples that
// run for what their authors probably did not intend.
package rules

import (
	"github.com/docproof/docproof/gen/internal/check"
	"github.com/docproof/docproof/gen/internal/diag"
)

// All lists them. A check may bring more.
var All = []*check.Rule{
	reported(diag.Diverged, diag.Error, "The page says one thing and the code does another.", "Correct the YAML, or run `docproof update` to rewrite the result."),
	reported(diag.Directive, diag.Error, "A directive is unknown, malformed, misplaced, or lacks the inputs or the table it needs.", "Correct the directive, or give it what it lacks."),
	reported(diag.Syntax, diag.Error, "A manifest is not YAML, or repeats a key.", "Correct the YAML. Mark text that is left out with `# ...`."),
	reported(diag.UnknownField, diag.Error, "Strict, case-sensitive decoding rejects the field.", "Correct the field's spelling or its indentation."),
	invalid,
	reported(diag.RemovedAPI, diag.Error, "The API version is no longer served.", "Move the example to the successor that the message names."),
	reported(diag.StaleRecord, diag.Error, "A live control plane does not give what the release's record says.", "Run `docproof record` with the same --live folder."),
	reported(diag.Limit, diag.Error, "The input is past a stated limit.", "Make the example smaller, or put a `skip` directive before it."),
	reported(diag.Unverified, diag.Error, "Under --since, a result that was verified is still on the page, and no longer is.", "Make it checkable again, or put a `skip` directive with a reason before it."),
	incomplete,
	replaced,
	noEffect,
	unmatched,
	unschedulable,
	notDivided,
	reported(diag.Translation, diag.Warning, "A translation's YAML or results differ from those of its source page.", "Copy the example from whichever page is right."),
	reported(diag.Deprecated, diag.Warning, "Upstream warns about the API or the field.", "Follow upstream's advice in the message."),
	reported(diag.StaleOutput, diag.Error, "Pasted output differs from what its command gives.", "Paste the output again, or put an `output` directive before it and run `docproof update`."),
	reported(diag.StaleProse, diag.Warning, "A sentence states counts that the example does not give.", "Correct the counts, or the example."),
	reported(diag.Command, diag.Error, "A command has a subcommand or a flag that does not exist, lacks one that its output needs, or must fail for a reader.", "Correct the command."),
	reported(diag.Renderer, diag.Warning, "A directive would break the page on the site that publishes it.", "Write the directive as the message says."),
	reported(diag.BrokenLink, diag.Warning, "An internal link, anchor or image leads nowhere.", "Correct the link's target."),
	reported(diag.FrontMatter, diag.Warning, "A site cannot read a page's front matter.", "Correct its YAML or TOML."),
}

// reported describes a rule whose findings come from parsers, admission or verbs.
func reported(name diag.Rule, severity diag.Severity, doc, fix string) *check.Rule {
	return &check.Rule{Name: name, Severity: severity, Doc: doc, Fix: fix}
}
