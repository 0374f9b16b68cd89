package engine

// Command is one run of kubectl or karmadactl, as data. Nothing is executed: the engine does to its
// own control plane what the tool would do, and words the Reply as the tool would.
type Command struct {
	Tool Tool `json:"tool"`
	Verb Verb `json:"verb"`

	// Member is the cluster that the command talks to directly. It is empty for the control plane.
	Member string `json:"member,omitempty"`
	// Scope is karmadactl's --operation-scope. Empty means that it was not given, which reads the control plane.
	Scope Scope `json:"scope,omitempty"`
	// Clusters is karmadactl's -C. With none, a Scope that has members means all of them.
	// With apply, ScopeMembers stands for --all-clusters or --cluster.
	Clusters []string `json:"clusters,omitempty"`

	// Namespace is empty if the command names none.
	Namespace     string `json:"namespace,omitempty"`
	AllNamespaces bool   `json:"allNamespaces,omitempty"`

	// Resources are what the command names in its arguments, and Objects what its -f files hold.
	Resources []Resource `json:"resources,omitempty"`
	Objects   []Object   `json:"objects,omitempty"`
	// All is --all.
	All            bool   `json:"all,omitempty"`
	Selector       string `json:"selector,omitempty"`
	FieldSelector  string `json:"fieldSelector,omitempty"`
	IgnoreNotFound bool   `json:"ignoreNotFound,omitempty"`

	// Changes are the arguments of taint, label and annotate, such as key=value or key-.
	Changes   []string `json:"changes,omitempty"`
	Overwrite bool     `json:"overwrite,omitempty"`
	Patch     *Patch   `json:"patch,omitempty"`
	// Force is set for a delete with no grace period.
	Force bool `json:"force,omitempty"`
	// Replicas is the count for scale.
	Replicas *int32 `json:"replicas,omitempty"`

	Output Output `json:"output,omitzero"`
}

// Reads reports whether the command leaves every object as it is.
func (c Command) Reads() bool { return c.Verb == VerbGet || c.Verb == VerbDescribe }

// Tool is a command-line client. `kubectl karmada` counts as karmadactl.
type Tool string

// The tools.
const (
	Kubectl    Tool = "kubectl"
	Karmadactl Tool = "karmadactl"
)

// Verb is a tool's subcommand.
type Verb string

// The verbs that an engine carries out.
const (
	VerbApply    Verb = "apply"
	VerbCreate   Verb = "create"
	VerbDelete   Verb = "delete"
	VerbPatch    Verb = "patch"
	VerbScale    Verb = "scale"
	VerbTaint    Verb = "taint"
	VerbCordon   Verb = "cordon"
	VerbUncordon Verb = "uncordon"
	VerbLabel    Verb = "label"
	VerbAnnotate Verb = "annotate"
	VerbGet      Verb = "get"
	VerbDescribe Verb = "describe"
)

// Scope says where karmadactl reads.
type Scope string

// The scopes.
const (
	ScopeKarmada Scope = "karmada"
	ScopeMembers Scope = "members"
	ScopeAll     Scope = "all"
)

// Resource is a type as it was typed, such as deploy or deployments.apps, and a name if one was given.
type Resource struct {
	Type string `json:"type"`
	Name string `json:"name,omitempty"`
}

// Patch is the argument of `kubectl patch`.
type Patch struct {
	// Type is strategic, merge or json.
	Type string `json:"type"`
	// Text is JSON or YAML.
	Text string `json:"text"`
}

// Output is how a command prints.
type Output struct {
	// Format is empty, wide, name, yaml, json, jsonpath or custom-columns.
	Format string `json:"format,omitempty"`
	// Template is what follows the = of jsonpath and custom-columns.
	Template     string   `json:"template,omitempty"`
	NoHeaders    bool     `json:"noHeaders,omitempty"`
	ShowKind     bool     `json:"showKind,omitempty"`
	ShowLabels   bool     `json:"showLabels,omitempty"`
	LabelColumns []string `json:"labelColumns,omitempty"`
}
