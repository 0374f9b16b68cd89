package scenario

import "github.com/docproof/docproof/gen/internal/engine"

// Told is what `docproof explain` has made of a report, beyond its manifests.
type Told struct {
	// Notes say what was assumed, or read from prose.
	Notes    []string
	Commands []Command
	// Played describes the first steps of the request, which are the report's own.
	Played []string
	// OtherPods has the placements of further workloads on the same nodes.
	OtherPods []WorkloadPlacement
}

// WorkloadPlacement is where kube-scheduler puts a workload's pods.
type WorkloadPlacement struct {
	Workload engine.Ref `json:"workload"`
	engine.PodPlacement
}

// Command is one that a report has, and what came of it.
type Command struct {
	File string `json:"file"`
	Line int    `json:"line"`
	Text string `json:"text"`
	// NotRun says why it was not carried out, and Errors are those that it prints.
	NotRun string   `json:"notRun,omitempty"`
	Errors []string `json:"errors,omitempty"`
	// Output is empty if none is pasted. Reasons say how that differs, or why not all of it was compared.
	Output  Agreement `json:"output,omitempty"`
	Reasons []string  `json:"reasons,omitempty"`
	// Actual is what it prints, if that differs.
	Actual string `json:"actual,omitempty"`
}

// Agreement is how pasted output stands to what happens.
type Agreement string

// The kinds of agreement.
const (
	Agrees       Agreement = "agrees"
	AgreesInPart Agreement = "agrees in part"
	Differs      Agreement = "differs"
	NotCompared  Agreement = "not compared"
	// TakenAsGiven is for output that is an input, such as a list of nodes.
	TakenAsGiven Agreement = "taken as given"
)
