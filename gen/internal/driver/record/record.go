// Package record is the file in which users keep what one release of Karmada made of their examples. Its types are
// the public format, so they share nothing with those that the check works with.
package record

// Version is the format that this release writes. It also covers how keys are made.
const Version = 1

// File is the record of one release.
type File struct {
	Version    int    `yaml:"version"`
	Karmada    string `yaml:"karmada"`
	Kubernetes string `yaml:"kubernetes"`
	// Examples are keyed by what their authors wrote: see plan/keys.go.
	Examples map[string]Entry `yaml:"examples"`
}

// Entry is how a directive, a block, a pasted output or a sentence came out.
type Entry struct {
	// About says which of those it is, for whoever reads the file.
	About  string `yaml:"about"`
	Status string `yaml:"status,omitempty"`
	Reason string `yaml:"reason,omitempty"`
	// Code is that of the reason. The first records had none.
	Code string `yaml:"code,omitempty"`
	// Files are those outside the content folders that had the example. A run with no path does not check them.
	Files []string `yaml:"files,omitempty,flow"`
	// Counts are those of a block.
	Counts    Counts    `yaml:"counts,omitempty,flow"`
	Results   []Result  `yaml:"results,omitempty"`
	Findings  []Finding `yaml:"findings,omitempty"`
	Unchecked []Gap     `yaml:"unchecked,omitempty"`
}

// Counts says how many of a block's objects came how far.
type Counts struct {
	Objects     int `yaml:"objects,omitempty"`
	Admitted    int `yaml:"admitted,omitempty"`
	Partial     int `yaml:"partial,omitempty"`
	WithoutCRD  int `yaml:"withoutCRD,omitempty"`
	Policies    int `yaml:"policies,omitempty"`
	PoliciesRun int `yaml:"policiesRun,omitempty"`
}

// Result is what happened, whatever the page says.
type Result struct {
	Subject Object `yaml:"subject,omitempty"`
	// At is the policy, in a block with no directive.
	At Place `yaml:"at,omitempty,flow"`
	// Table starts with its header. Text is a result that is no table.
	Table   [][]string `yaml:"table,omitempty"`
	Text    string     `yaml:"text,omitempty"`
	Message string     `yaml:"message,omitempty"`
	Split   *Split     `yaml:"split,omitempty"`
	Inputs  []Input    `yaml:"inputs,omitempty"`
}

// Object is an apiVersion, a kind, and a name after its namespace if it has one, with spaces between them.
type Object string

// Input is one object of an example.
type Input struct {
	Object Object   `yaml:"object"`
	Origin string   `yaml:"origin"`
	Traits []string `yaml:"traits,omitempty"`
}

// Split is how replicas fell over clusters or nodes.
type Split struct {
	Places []string `yaml:"places,flow"`
	// Whole is set for a kind with no replicas.
	Whole bool  `yaml:"whole,omitempty"`
	Rows  []Row `yaml:"rows"`
}

// Row is one count of replicas, or one step. More than one outcome means a tie.
type Row struct {
	Step     string   `yaml:"step,omitempty"`
	Replicas int      `yaml:"replicas"`
	Outcomes []Branch `yaml:"outcomes"`
}

// Branch is one way that a row came out.
type Branch struct {
	// Shares is parallel to Split.Places.
	Shares  []int  `yaml:"shares"`
	Policy  string `yaml:"policy,omitempty"`
	Group   string `yaml:"group,omitempty"`
	Failure string `yaml:"failure,omitempty"`
	Idle    string `yaml:"idle,omitempty"`
}

// Finding is something that was wrong with the example.
type Finding struct {
	Rule    string `yaml:"rule"`
	At      Place  `yaml:"at,omitempty,flow"`
	Message string `yaml:"message"`
	Stated  string `yaml:"stated,omitempty"`
	Actual  string `yaml:"actual,omitempty"`
	Help    string `yaml:"help,omitempty"`
	// Uncertain makes it a warning.
	Uncertain bool `yaml:"uncertain,omitempty"`
	// About and Detail go into its fingerprint.
	About  string `yaml:"about,omitempty"`
	Detail string `yaml:"detail,omitempty"`
}

// Gap is a part of a block that got no verdict.
type Gap struct {
	At     Place  `yaml:"at,omitempty,flow"`
	Reason string `yaml:"reason"`
	Code   string `yaml:"code,omitempty"`
}

// Place is a part of an example that is the same in every copy. The zero value is the directive.
type Place struct {
	// Text counts the example's blocks and files from 1, and From and To are offsets in that one.
	Text uint16 `yaml:"text,omitempty"`
	From uint32 `yaml:"from,omitempty"`
	To   uint32 `yaml:"to,omitempty"`
	// Line counts the lines of what the page states from 1, and Cell the cells of that line, if it is a table's.
	Line uint32 `yaml:"line,omitempty"`
	Cell uint16 `yaml:"cell,omitempty"`
}
