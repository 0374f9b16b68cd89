package timeline

import (
	"cmp"
	"slices"
	"strings"

	"github.com/docproof/docproof/gen/internal/diag/reason"
	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/engine/kubectl/cmdline"
)

// ScopedReason is a reason with the objects and the steps that it covers: a point at which the timeline may not be what
// the reader's clusters went through. What it covers is not judged, whether or not the page agrees with it.
type ScopedReason struct {
	Reason reason.Reason
	// Step is the number of steps before it.
	Step int
	// Names are the objects that it covers, and Type their type as a command would give it. With no name it covers all
	// that exist, and with Later, those that are made afterwards too.
	Names  []string
	Type   string
	Later  bool
	Values Values
	// Possible is set if the timeline may well be right. A directive then vouches for it.
	Possible bool
}

// Values says which of an object's values a reason covers.
type Values int

// The sets of values.
const (
	AllValues Values = iota
	// Status is how far an object's pods have come.
	Status
	// Placement is on which clusters or nodes it runs, and so its Status and all that a member has of it.
	Placement
	// Counts is how many replicas it has, and so its Status.
	Counts
	// Contents is all but its name, its counts and its Status.
	Contents
	// MemberContents and PodContents are the Contents of only its copies on members, or only its pods.
	MemberContents
	PodContents
	// Traits is what a cluster is like, but for its labels and taints.
	Traits
)

// Affects reports whether the scope covers an object after some steps.
func (s ScopedReason) Affects(object Object, steps int) bool {
	isNamed := len(s.Names) == 0 || slices.Contains(s.Names, object.Name)
	return s.Step <= steps && (s.Later || object.Created < s.Step) && isNamed && mayBeOfType(object.Ref, s.Type)
}

// commonTypes holds the kinds of the types that pages mostly name, by each of their names.
var commonTypes = func() map[string]string {
	kinds := map[string]string{}
	for kind, short := range map[string]string{
		"Cluster": "", "ClusterOverridePolicy": "cop", "ClusterPropagationPolicy": "cpp", "ConfigMap": "cm", "CronJob": "cj", "DaemonSet": "ds",
		"Deployment": "deploy", "FederatedHPA": "fhpa", "HorizontalPodAutoscaler": "hpa", "Job": "", "Namespace": "ns", "Node": "no",
		"OverridePolicy": "op", "PersistentVolumeClaim": "pvc", "Pod": "po", "PropagationPolicy": "pp", "ReplicaSet": "rs",
		"ResourceBinding": "rb", "Secret": "", "Service": "svc", "ServiceAccount": "sa", "StatefulSet": "sts",
	} {
		singular := strings.ToLower(kind)
		plural := strings.Replace(singular+"s", "cys", "cies", 1)
		for _, name := range []string{singular, plural, cmp.Or(short, singular)} {
			kinds[name] = kind
		}
	}
	return kinds
}()

// kindOf returns the kind that a type stands for, or "" if only a server could tell.
func kindOf(typed string) string {
	name, _, _ := strings.Cut(strings.ToLower(typed), ".")
	return commonTypes[name]
}

func mayBeOfType(object engine.Ref, typed string) bool {
	return kindOf(typed) == "" || kindOf(typed) == object.Kind
}

// effectsOn returns what an unknown change to an object covers: the object, and the values of others that turn on it.
func effectsOn(object engine.Ref) []ScopedReason {
	own := ScopedReason{Names: []string{object.Name}, Type: object.Kind}
	switch kind := object.Kind; {
	case strings.HasSuffix(kind, "PropagationPolicy"), strings.HasSuffix(kind, "OverridePolicy"), kind == "Cluster", kind == "Node", kind == "ResourceBinding", object.IsSchedulerConfig():
		own.Later = kind == "Cluster" || kind == "Node"
		return []ScopedReason{own, {Values: Placement, Later: true}}
	case IsAutoscaler(object):
		return []ScopedReason{own, {Values: Counts}}
	case kind == "Namespace" || kind == "ServiceAccount":
		return []ScopedReason{own, {Values: PodContents, Later: true}}
	case object.IsKarmada() || object.AffectsAdmission():
		return []ScopedReason{{Later: true}}
	}
	return []ScopedReason{own}
}

// EffectsOf returns what a command may have changed, if that is not known.
func EffectsOf(asked engine.Command) (scopes []ScopedReason) {
	for _, object := range slices.Concat(asked.Objects, asked.Makes()) {
		scopes = append(scopes, effectsOn(object.Ref)...)
	}
	for _, named := range asked.Resources() {
		kind := kindOf(named.Type)
		effects := effectsOn(engine.Ref{Kind: kind, Name: named.Name})
		switch {
		case kind == "" && isKarmadaType(named.Type):
			effects = []ScopedReason{{Later: true}}
		case kind == "Pod" || kind == "ReplicaSet" || kind == "Namespace" && asked.Verb == engine.VerbDelete:
			effects = append(effects, ScopedReason{}) // the name does not tell whose they are, or what is in it
		case named.Name == "" || cmdline.IsPlaceholder(named.Name):
			effects[0].Names = nil
		}
		scopes = append(scopes, effects...)
	}
	if len(scopes) == 0 {
		return []ScopedReason{{}}
	}
	return scopes
}
