// Package engine is the boundary between documentation and upstream code. Requests and results are
// plain data, so they can be hashed, sent to a child process, or put to a live control plane.
package engine

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
)

// Engine answers requests. It is safe for concurrent use, and the same request gives the same result.
type Engine interface {
	// Run fails only when the engine itself cannot work. Whatever is wrong with the request is in the result.
	Run(ctx context.Context, request Request) (Result, error)
	Versions() Versions
}

// Versions names the upstream releases that an engine runs.
type Versions struct {
	Karmada    string `json:"karmada"`
	Kubernetes string `json:"kubernetes"`
	// Live is set when they run as real processes.
	Live bool `json:"live,omitempty"`
	// Recorded is set when they did not run now, and their answers come from a record.
	Recorded bool `json:"recorded,omitempty"`
}

// Request is one example. Its objects are admitted, and then scheduled if it asks for that.
type Request struct {
	Settings Settings `json:"settings,omitzero"`
	// CRDs supply schemas for Objects. They are not judged, and v1beta1 ones count.
	CRDs []Object `json:"crds,omitempty"`
	// Objects are the starting state, Cluster and Node objects included. No two have the same Ref.
	// Namespaces that they name are taken to exist. Those that commands name are not.
	Objects []Object `json:"objects"`
	// ShapeOnly stops admission after strict decoding: unknown fields and wrong types count, nothing else.
	ShapeOnly bool `json:"shapeOnly,omitempty"`
	// Identify asks which kind a fragment is a part of: a linked one, or one of CRDs. The request has no objects.
	Identify json.RawMessage `json:"identify,omitempty"`
	// Propagate asks where Karmada sends the objects.
	Propagate *Propagate `json:"propagate,omitempty"`
	// Plain asks what commands print on a cluster with nothing of Karmada's.
	Plain *Plain `json:"plain,omitempty"`
	// Absent are the namespaces, service accounts, classes and CRDs that do not exist until a step makes them.
	Absent []Ref `json:"absent,omitempty"`
	// PlacePods asks where kube-scheduler puts a workload's pods.
	PlacePods *PlacePods `json:"placePods,omitempty"`
}

// Steps returns the steps that the request asks for.
func (r Request) Steps() []Step {
	switch {
	case r.Plain != nil:
		return r.Plain.Steps
	case r.Propagate != nil:
		return r.Propagate.Steps
	}
	return nil
}

// Result answers a Request. Callers share results and must not change them.
type Result struct {
	// Admissions is parallel to Request.Objects. If any is refused, nothing is scheduled.
	Admissions []Admission `json:"admissions"`
	// Trials is parallel to Propagate.Replicas, or holds one trial if that is empty or the request is Plain.
	Trials []Trial `json:"trials,omitempty"`
	// Pods answers PlacePods.
	Pods *PodPlacement `json:"pods,omitempty"`
	// Match answers Identify. It is nil if the fragment fits no schema, or more than one.
	Match *Match `json:"match,omitempty"`
	// By is set if another engine has answered than the one that was asked.
	By Versions `json:"by,omitzero"`
	// Problem, if set, says why the request has no full answer. The other fields may then be empty.
	Problem *Problem `json:"problem,omitempty"`
}

// Settings are Karmada's feature gates and component flags, laid over a profile.
type Settings struct {
	// Profile is empty for ProfileRelease.
	Profile Profile         `json:"profile,omitempty"`
	Gates   map[string]bool `json:"gates,omitempty"`
	// Flags are named without their leading dashes.
	Flags map[string]string `json:"flags,omitempty"`
	// KubernetesGates are turned on in the API server. No controller of Kubernetes and no command is run with them.
	KubernetesGates []string `json:"kubernetesGates,omitempty"`
}

// Over lays s over other settings, so that what s sets holds.
func (s Settings) Over(below Settings) Settings {
	merged := Settings{Profile: cmp.Or(s.Profile, below.Profile), Gates: map[string]bool{}, Flags: map[string]string{}}
	for _, layer := range []Settings{below, s} {
		maps.Copy(merged.Gates, layer.Gates)
		maps.Copy(merged.Flags, layer.Flags)
	}
	merged.KubernetesGates = slices.Compact(slices.Sorted(slices.Values(slices.Concat(below.KubernetesGates, s.KubernetesGates))))
	return merged
}

// Describe lists what is set, as it would be written on a command line.
func (s Settings) Describe() []string {
	var parts []string
	if s.Profile != "" && s.Profile != ProfileRelease {
		parts = append(parts, "profile "+string(s.Profile))
	}
	for _, gate := range slices.Sorted(maps.Keys(s.Gates)) {
		parts = append(parts, fmt.Sprintf("%s=%t", gate, s.Gates[gate]))
	}
	for _, gate := range s.KubernetesGates {
		parts = append(parts, gate+"=true")
	}
	for _, flag := range slices.Sorted(maps.Keys(s.Flags)) {
		parts = append(parts, fmt.Sprintf("--%s=%s", flag, s.Flags[flag]))
	}
	return parts
}

// Profile names a set of gates and flags.
type Profile string

// The profiles.
const (
	// ProfileRelease is the release's own defaults.
	ProfileRelease Profile = "release"
	// ProfileLocalUp is what the manifests behind Karmada's hack/local-up-karmada.sh set.
	ProfileLocalUp Profile = "local-up"
)

// ProblemKind says why a request has no answer.
type ProblemKind string

// The kinds of problem.
const (
	// BadRequest: an unknown gate or flag, or a step that cannot be taken.
	BadRequest ProblemKind = "bad-request"
	// OverLimit: the request is past a stated limit.
	OverLimit ProblemKind = "limit"
	// Crashed: upstream code panicked or failed on this input.
	Crashed ProblemKind = "crashed"
	// Unsupported: the example holds something that does not run here and could change the answer. The message names it.
	Unsupported ProblemKind = "unsupported"
	// Internal: a bug in the engine. Run returns it as an error, so no Result holds it.
	Internal ProblemKind = "internal"
	// Unanswerable: the question is sound, but this engine cannot answer it.
	Unanswerable ProblemKind = "unanswerable"
)

// Problem is why a request has no answer.
type Problem struct {
	Kind    ProblemKind `json:"kind"`
	Message string      `json:"message"`
	// Object and Path name the cause, where it is known.
	Object *Ref   `json:"object,omitempty"`
	Path   string `json:"path,omitempty"`
	// Subject, if set, is the one object that has no answer. The others would have one without it.
	Subject *Ref `json:"subject,omitempty"`
	// Step is the step at which the problem arose, counted from 1, or 0. If the steps hold a Command and the
	// problem is no limit, Result.Trials holds the states before it.
	Step int `json:"step,omitempty"`
}

// Limits on one request. Past them upstream's time or memory is unbounded, or its sums overflow.
const (
	MaxReplicas = 100_000
	MaxClusters = 1_000
	MaxNodes    = 1_000
	MaxRows     = 1_000
	MaxRegions  = 16
)

// Masked stands in every result for a value that differs from run to run: ids, times, allocated addresses.
const Masked = "(generated)"
