package engine

import "reflect"

// Step is one change to a running example. Exactly one field is set.
type Step struct {
	Scale *int32 `json:"scale,omitempty"`
	// Apply creates or updates objects as `kubectl apply` would.
	Apply  []Object `json:"apply,omitempty"`
	Delete *Ref     `json:"delete,omitempty"`
	// Taint adds and removes taints.
	Taint []TaintChange `json:"taint,omitempty"`
	// WaitSeconds moves the simulated clock on. No other step takes any time that a toleration would notice.
	WaitSeconds *int64 `json:"waitSeconds,omitempty"`
	// Command is answered by the Reply of the state that follows.
	Command *Command     `json:"command,omitempty"`
	Patch   *ObjectPatch `json:"patch,omitempty"`
	// Unhealthy names a cluster on which the pods of Propagate.Workload fail from now on. Healthy ends that.
	Unhealthy string `json:"unhealthy,omitempty"`
	Healthy   string `json:"healthy,omitempty"`
	// Down names a cluster that stops answering, for long enough that Karmada notices. Up ends that.
	Down string `json:"down,omitempty"`
	Up   string `json:"up,omitempty"`
}

// StepKind says which field of a Step is set.
type StepKind string

// The kinds of step.
const (
	StepScale     StepKind = "scale"
	StepApply     StepKind = "apply"
	StepDelete    StepKind = "delete"
	StepTaint     StepKind = "taint"
	StepWait      StepKind = "wait"
	StepCommand   StepKind = "command"
	StepPatch     StepKind = "patch"
	StepUnhealthy StepKind = "unhealthy"
	StepHealthy   StepKind = "healthy"
	StepDown      StepKind = "down"
	StepUp        StepKind = "up"
)

// StepKinds lists every kind, in the order of Step's fields. Each engine has a test that it handles them all.
var StepKinds = []StepKind{
	StepScale, StepApply, StepDelete, StepTaint, StepWait, StepCommand, StepPatch, StepUnhealthy, StepHealthy, StepDown, StepUp,
}

// Kind returns the step's kind, or "" unless exactly one field is set.
func (s Step) Kind() (kind StepKind) {
	fields := reflect.ValueOf(s)
	for i := range fields.NumField() {
		if fields.Field(i).IsZero() {
			continue
		}
		if kind != "" {
			return ""
		}
		kind = StepKinds[i]
	}
	return kind
}

// Objects returns the manifests that the step holds.
func (s Step) Objects() []Object {
	if s.Command != nil {
		return s.Command.Objects
	}
	return s.Apply
}

// Makes returns the objects that the step creates or applies.
func (s Step) Makes() []Object {
	switch {
	case s.Command == nil:
		return s.Apply
	case s.Command.IsDryRun():
		return nil
	}
	return s.Command.Makes()
}

// Reads reports whether the step is a command that leaves every object as it is.
func (s Step) Reads() bool { return s.Command != nil && (s.Command.Reads() || s.Command.IsDryRun()) }

// TaintChange adds a taint to a cluster, or removes one. A removal with no effect matches any effect.
type TaintChange struct {
	Cluster string `json:"cluster"`
	Key     string `json:"key"`
	Value   string `json:"value,omitempty"`
	Effect  string `json:"effect,omitempty"`
	Remove  bool   `json:"remove,omitempty"`
}

// Taint writes the taint as kubectl takes it: key=value:effect, without the parts that are empty.
func (c TaintChange) Taint() string {
	text := c.Key
	if c.Value != "" {
		text += "=" + c.Value
	}
	if c.Effect != "" {
		text += ":" + c.Effect
	}
	return text
}

// ObjectPatch is `kubectl patch` on an object of the control plane. An empty Type is strategic for a
// built-in kind, and merge for any other.
type ObjectPatch struct {
	Object Ref `json:"object"`
	Patch
}

// Patch is the argument of `kubectl patch`.
type Patch struct {
	// Type is strategic, merge or json.
	Type string `json:"type"`
	// Text is JSON or YAML.
	Text string `json:"text"`
}
