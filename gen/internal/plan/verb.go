package plan

import (
	"github.com/docproof/docproof/gen/internal/parse/args"
	"github.com/docproof/docproof/gen/internal/parse/page"
)

// Verb is what planning needs to know of a directive's first word.
type Verb struct {
	Name   string
	Anchor Anchor
	Role   Role
	Block  BlockUse
	Args   []*args.Arg
	// Reads lists the keys of the fields, at any depth, that the result turns on. None may be a placeholder.
	Reads []string
	// ShowsPlacement is set if the page then says where the example's policies send its workload.
	ShowsPlacement bool
	// Validate, if set, rejects arguments that leave the directive nothing to say.
	Validate func(*page.Directive, args.Values) error
}

// Anchor is a set of places where a directive may stand. The empty set means anywhere.
type Anchor int

// The places.
const (
	AfterCode Anchor = 1 << iota
	BeforeTable
	BeforeBlock
	AfterSentence
)

// Role is the part that a directive plays in the plan of its page.
type Role int

// The roles.
const (
	// StatesResult states a result of the example above it.
	StatesResult Role = iota
	// Insists makes a claim of a result that the page states in its timeline: pasted output, or a sentence.
	Insists
	// Expect states a finding. It runs last, and the findings that it expects are not reported.
	Expect
	// SetDefaults gives its arguments to the rest of its section.
	SetDefaults
	// Exempt leaves what it stands before unchecked, with the other directives about that.
	Exempt
)

// BlockUse says what a directive makes of the block that it stands before.
type BlockUse int

// The uses.
const (
	// BlockIsExample leaves the block to be checked, and to be an input of claims.
	BlockIsExample BlockUse = iota
	// BlockIsText takes the block out of every example.
	BlockIsText
	// BlockIsCounterexample does so too, but its objects are counted, and a step may apply it.
	BlockIsCounterexample
)

// Grammar returns what the page parser needs to know of some verbs.
func Grammar(verbs []*Verb) (known page.Verbs) {
	for _, verb := range verbs {
		known = append(known, page.Verb{Name: verb.Name, Attaches: verb.Anchor&^AfterSentence != 0, Shares: verb.Role != StatesResult})
	}
	return known
}
