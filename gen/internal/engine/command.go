package engine

import (
	"slices"
	"strings"
)

// Command is one run of kubectl or karmadactl, as data. The engine hands it to the tool's own code, which
// reaches nothing but the engine's clusters.
type Command struct {
	Tool Tool `json:"tool"`
	Verb Verb `json:"verb"`
	// Subcommands are those below the verb, such as secret and generic below create.
	Subcommands []string `json:"subcommands,omitempty"`
	// Args are the words that are no flags, and Trailing those after --.
	Args     []string `json:"args,omitempty"`
	Trailing []string `json:"trailing,omitempty"`
	// Flags lack those that say where the command runs and those that name manifests. The fields below stand for them.
	Flags []Flag `json:"flags,omitempty"`

	// Member is the cluster that the command talks to directly. It is empty for a control plane or a plain cluster.
	Member string `json:"member,omitempty"`
	// Namespace is empty if the command names none.
	Namespace string `json:"namespace,omitempty"`
	// Objects are the manifests that -f or -k names. Piped, if set, is a command that prints further ones.
	Objects []Object `json:"objects,omitempty"`
	Piped   *Command `json:"piped,omitempty"`

	// Shown is where the page's output has the pods. It only picks among the nodes that tie.
	Shown []PodOnNode `json:"shown,omitempty"`
	// SampleAt, if set, asks for Reply.Sample. It is when the reader runs the command, in seconds after SampleStart.
	SampleAt int64 `json:"sampleAt,omitempty"`
	// Meant says which pod each generated name in Args stands for, by its name in samples. It only picks among pods that are alike.
	Meant map[string]string `json:"meant,omitempty"`
}

// Flag is a flag by its long name.
type Flag struct {
	Name  string `json:"name"`
	Value string `json:"value"`
}

// PodOnNode is a pod as a page names it, with its node. A pending one has none.
type PodOnNode struct {
	Pod  string `json:"pod"`
	Node string `json:"node"`
}

// Tool is a command-line client. `kubectl karmada` counts as karmadactl.
type Tool string

// The tools.
const (
	Kubectl    Tool = "kubectl"
	Karmadactl Tool = "karmadactl"
)

// Verb is a tool's subcommand.
type Verb string

// The verbs that docproof treats in some way of their own.
const (
	VerbAnnotate  Verb = "annotate"
	VerbApply     Verb = "apply"
	VerbAutoscale Verb = "autoscale"
	VerbCordon    Verb = "cordon"
	VerbCreate    Verb = "create"
	VerbDelete    Verb = "delete"
	VerbDescribe  Verb = "describe"
	VerbDrain     Verb = "drain"
	VerbEvents    Verb = "events"
	VerbExpose    Verb = "expose"
	VerbGet       Verb = "get"
	VerbLabel     Verb = "label"
	VerbPatch     Verb = "patch"
	VerbReplace   Verb = "replace"
	VerbRun       Verb = "run"
	VerbScale     Verb = "scale"
	VerbTaint     Verb = "taint"
	VerbUncordon  Verb = "uncordon"
	VerbWait      Verb = "wait"
)

// Name is the verb with its subcommands, like "rollout status".
func (c Command) Name() string {
	return strings.Join(append([]string{string(c.Verb)}, c.Subcommands...), " ")
}

// readers are the subcommands that only look at objects.
var readers = []string{"get", "describe", "events", "wait", "rollout history", "rollout status", "apply view-last-applied"}

// Reads reports whether the command is one that looks at objects, and leaves them as they are.
func (c Command) Reads() bool { return slices.Contains(readers, c.Name()) }

// IsDryRun reports whether the command only says what it would do.
func (c Command) IsDryRun() bool {
	return !slices.Contains([]string{"", "none", "false"}, c.Flag("dry-run")) || c.Has("local")
}

// Flag returns the last value of a flag, or "".
func (c Command) Flag(name string) string {
	for _, flag := range slices.Backward(c.Flags) {
		if flag.Name == name {
			return flag.Value
		}
	}
	return ""
}

// Has reports whether a flag that takes true or false is on.
func (c Command) Has(name string) bool {
	return slices.Contains([]string{"true", "True", "TRUE", "t", "T", "1"}, c.Flag(name))
}

// WithFlag returns a copy in which a flag has the one value. An empty value takes the flag away.
func (c Command) WithFlag(name, value string) Command {
	c.Flags = slices.DeleteFunc(slices.Clone(c.Flags), func(flag Flag) bool { return flag.Name == name })
	if value != "" {
		c.Flags = append(c.Flags, Flag{name, value})
	}
	return c
}

// Format is that of -o, without its template. It is empty for the tool's usual output.
func (c Command) Format() string {
	format, _, _ := strings.Cut(c.Flag("output"), "=")
	return format
}

// PrintsTable reports whether the command is a get that prints rows and columns.
func (c Command) PrintsTable() bool {
	return c.Verb == VerbGet && slices.Contains([]string{"", "wide", "custom-columns"}, c.Format())
}

// PrintsDocument reports whether the command prints YAML or JSON.
func (c Command) PrintsDocument() bool { return c.Format() == "yaml" || c.Format() == "json" }

// Template is what follows the = of jsonpath and custom-columns.
func (c Command) Template() string {
	_, template, _ := strings.Cut(c.Flag("output"), "=")
	return template
}

// AllNamespaces is -A.
func (c Command) AllNamespaces() bool { return c.Has("all-namespaces") }

// Scope says where karmadactl reads.
type Scope string

// The scopes.
const (
	ScopeKarmada Scope = "karmada"
	ScopeMembers Scope = "members"
	ScopeAll     Scope = "all"
)

// Scope is karmadactl's --operation-scope. It is empty if that is not given, which reads the control plane.
func (c Command) Scope() Scope { return Scope(c.Flag("operation-scope")) }

// OnMembers reports whether the command talks to any member.
func (c Command) OnMembers() bool {
	return c.Member != "" || c.Scope() == ScopeMembers || c.Scope() == ScopeAll
}

// Clusters is karmadactl's -C. With none, a Scope that has members means all of them.
func (c Command) Clusters() (names []string) {
	for _, flag := range c.Flags {
		if c.Tool == Karmadactl && (flag.Name == "clusters" || flag.Name == "cluster") {
			names = append(names, strings.Split(flag.Value, ",")...)
		}
	}
	return names
}
