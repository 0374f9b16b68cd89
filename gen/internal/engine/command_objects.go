package engine

import (
	"cmp"
	"slices"
	"strings"
)

// This file tells from a command's words which objects it is about, for callers that have no cluster to ask.

// Resource is a type as it was typed, such as deploy or deployments.apps, and a name if one was given.
type Resource struct {
	Type string
	Name string
}

// IsNode reports whether the type is that of nodes.
func (r Resource) IsNode() bool {
	return slices.Contains([]string{"no", "node", "nodes"}, strings.ToLower(r.Type))
}

// IsPod reports whether the type is that of pods.
func (r Resource) IsPod() bool {
	return slices.Contains([]string{"po", "pod", "pods"}, strings.ToLower(r.Type))
}

// MaxNamed bounds the objects that one command names, since each of its types goes with each of its names.
const MaxNamed = 1_000

// Resources returns what the command names in its arguments, and stops once past MaxNamed. It holds for subcommands that no engine runs too.
func (c Command) Resources() []Resource {
	if len(c.Args) == 0 {
		return nil
	}
	switch c.Verb {
	case VerbCreate:
		return each(strings.Join(c.Subcommands, " "), c.Args[:1])
	case VerbRun:
		return each("pod", c.Args[:1])
	case VerbCordon, VerbUncordon, VerbDrain:
		if c.Tool == Karmadactl {
			return each("cluster", c.Args)
		}
		return each("node", c.Args)
	case "join", "unjoin", "unregister":
		return each("cluster", c.Args[:1])
	}
	names := c.Args[:len(c.Args)-len(c.Changes())]
	if len(names) == 0 {
		return nil
	}
	if strings.Contains(names[0], "/") {
		return each("", slices.DeleteFunc(slices.Clone(names), func(name string) bool { return !strings.Contains(name, "/") }))
	}
	var named []Resource
	for kind := range strings.SplitSeq(names[0], ",") {
		if len(names) == 1 {
			named = append(named, Resource{Type: kind})
		}
		named = append(named, each(kind, names[1:])...)
		if len(named) > MaxNamed {
			break
		}
	}
	return named
}

// NamesNodes reports whether nodes are among the command's resources.
func (c Command) NamesNodes() bool { return slices.ContainsFunc(c.Resources(), Resource.IsNode) }

// each reads names that may have their own type before a slash.
func each(kind string, names []string) (named []Resource) {
	for _, name := range names {
		if own, bare, typed := strings.Cut(name, "/"); typed {
			named = append(named, Resource{own, bare})
		} else {
			named = append(named, Resource{kind, name})
		}
	}
	return named
}

// Changes returns the arguments that follow the names of objects: key=value, key:effect or key-.
func (c Command) Changes() []string {
	first := slices.IndexFunc(c.Args, func(arg string) bool {
		return strings.Contains(arg, "=") || strings.HasSuffix(arg, "-") || strings.Contains(arg, ":No") || strings.Contains(arg, ":Prefer")
	})
	if first < 0 || c.Reads() {
		return nil
	}
	return c.Args[first:]
}

// createdKinds holds what each subcommand of create makes.
var createdKinds = map[string]Ref{
	"clusterrole":         {APIVersion: "rbac.authorization.k8s.io/v1", Kind: "ClusterRole"},
	"clusterrolebinding":  {APIVersion: "rbac.authorization.k8s.io/v1", Kind: "ClusterRoleBinding"},
	"configmap":           {APIVersion: "v1", Kind: "ConfigMap"},
	"cronjob":             {APIVersion: "batch/v1", Kind: "CronJob"},
	"deployment":          {APIVersion: "apps/v1", Kind: "Deployment"},
	"ingress":             {APIVersion: "networking.k8s.io/v1", Kind: "Ingress"},
	"job":                 {APIVersion: "batch/v1", Kind: "Job"},
	"namespace":           {APIVersion: "v1", Kind: "Namespace"},
	"poddisruptionbudget": {APIVersion: "policy/v1", Kind: "PodDisruptionBudget"},
	"priorityclass":       {APIVersion: "scheduling.k8s.io/v1", Kind: "PriorityClass"},
	"quota":               {APIVersion: "v1", Kind: "ResourceQuota"},
	"role":                {APIVersion: "rbac.authorization.k8s.io/v1", Kind: "Role"},
	"rolebinding":         {APIVersion: "rbac.authorization.k8s.io/v1", Kind: "RoleBinding"},
	"secret":              {APIVersion: "v1", Kind: "Secret"},
	"service":             {APIVersion: "v1", Kind: "Service"},
	"serviceaccount":      {APIVersion: "v1", Kind: "ServiceAccount"},
}

// Makes returns the objects that the command creates or applies. One that it makes from flags has no JSON.
func (c Command) Makes() (made []Object) {
	named := c.Resources()
	add := func(kind Ref, name string) {
		kind.Name = name
		made = append(made, Object{Ref: kind})
	}
	if len(named) == 0 && len(c.Objects) > 0 {
		named = []Resource{{Name: c.Objects[0].Name}}
	}
	switch {
	case c.Name() == "apply" || c.Name() == "create" || c.Verb == VerbReplace:
		made = slices.Clip(c.Objects)
		if c.Piped != nil {
			made = append(made, c.Piped.Makes()...)
		}
	case len(named) == 0:
	case c.Verb == VerbCreate && createdKinds[c.Subcommands[0]].Kind != "":
		add(createdKinds[c.Subcommands[0]], named[0].Name)
	case c.Verb == VerbRun:
		add(Ref{APIVersion: "v1", Kind: "Pod"}, named[0].Name)
		if c.Has("expose") {
			add(createdKinds["service"], named[0].Name)
		}
	case c.Verb == VerbExpose:
		add(createdKinds["service"], cmp.Or(c.Flag("name"), named[0].Name))
	case c.Verb == VerbAutoscale:
		add(Ref{APIVersion: "autoscaling/v2", Kind: "HorizontalPodAutoscaler"}, cmp.Or(c.Flag("name"), named[0].Name))
	}
	return made
}
