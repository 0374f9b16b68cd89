package diag

// Rule names a kind of finding. The names are public: users put them in configuration and baselines.
type Rule string

// The rules.
const (
	Diverged      Rule = "diverged"
	Directive     Rule = "directive"
	Syntax        Rule = "syntax"
	UnknownField  Rule = "unknown-field"
	Invalid       Rule = "invalid"
	RemovedAPI    Rule = "removed-api"
	Limit         Rule = "limit"
	Replaced      Rule = "replaced"
	NoEffect      Rule = "no-effect"
	Unmatched     Rule = "unmatched"
	Unschedulable Rule = "unschedulable"
	NotDivided    Rule = "not-divided"
	Deprecated    Rule = "deprecated"
	BrokenLink    Rule = "broken-link"
	StaleOutput   Rule = "stale-output"
	StaleProse    Rule = "stale-prose"
	Command       Rule = "command"
)

// RuleInfo describes a rule.
type RuleInfo struct {
	Rule     Rule
	Severity Severity
	Meaning  string
	Remedy   string
}

// Rules lists every rule with its default severity.
var Rules = []RuleInfo{
	{Diverged, Error, "The page says one thing and the code does another.", "Correct the YAML, or run `docproof update` to rewrite the result."},
	{Directive, Error, "A directive is unknown, malformed, misplaced, or lacks the inputs or the table it needs.", "Correct the directive, or give it what it lacks."},
	{Syntax, Error, "A manifest is not YAML, or repeats a key.", "Correct the YAML. Mark text that is left out with `# ...`."},
	{UnknownField, Error, "Strict, case-sensitive decoding refuses the field.", "Correct the field's spelling or its indentation."},
	{Invalid, Error, "A value has the wrong type, or a schema, built-in validation or a webhook refuses the object.", "Correct the value. If the block is meant to fail, put a `rejected` directive before it."},
	{RemovedAPI, Error, "The API version is no longer served.", "Move the example to the successor that the message names."},
	{Limit, Error, "The input is past a stated limit.", "Make the example smaller, or put a `skip` directive before it."},
	{Replaced, Warning, "A later object of the same name in the same block overwrites an earlier one.", "Give the objects different names."},
	{NoEffect, Warning, "A field is accepted and ignored here, or needs a feature gate that is off.", "Remove the field, or turn its gate on with the `gates` argument."},
	{Unmatched, Warning, "The example has workloads and policies, and one of them is matched by nothing.", "Make the policy's resource selector name the workload."},
	{Unschedulable, Warning, "A policy is accepted and can never be scheduled, and the page does not say so.", "Correct the policy, or show the failure in a `placement` table with an `outcome` column."},
	{NotDivided, Warning, "A Divided policy selects a kind whose replicas Karmada cannot read.", "Use Duplicated, or add a ResourceInterpreterCustomization for the kind."},
	{Deprecated, Warning, "Upstream warns about the API or the field.", "Follow upstream's advice in the message."},
	{BrokenLink, Warning, "An internal link, anchor or image leads nowhere.", "Correct the link's target."},
}

// Info returns the rule's description, and whether the rule exists.
func (r Rule) Info() (RuleInfo, bool) {
	for _, info := range Rules {
		if info.Rule == r {
			return info, true
		}
	}
	return RuleInfo{}, false
}
