package diag

// Rule names a kind of finding. The names are public: users put them in configuration and baselines.
type Rule string

// The rules that parsers, admission and verbs report. The package check/rules describes these, and has the others.
const (
	Diverged     Rule = "diverged"
	Directive    Rule = "directive"
	Syntax       Rule = "syntax"
	UnknownField Rule = "unknown-field"
	Invalid      Rule = "invalid"
	RemovedAPI   Rule = "removed-api"
	Limit        Rule = "limit"
	NoEffect     Rule = "no-effect"
	Deprecated   Rule = "deprecated"
	BrokenLink   Rule = "broken-link"
	StaleOutput  Rule = "stale-output"
	StaleProse   Rule = "stale-prose"
	StaleField   Rule = "stale-field"
	StaleValue   Rule = "stale-value"
	StaleDefault Rule = "stale-default"
	StaleFlag    Rule = "stale-flag"
	StaleGate    Rule = "stale-gate"
	Command      Rule = "command"
	FrontMatter  Rule = "front-matter"
	StaleRecord  Rule = "stale-record"
	Translation  Rule = "translation"
	Unverified   Rule = "unverified"
	Renderer     Rule = "renderer"
)
