package cmdline

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/docproof/docproof/gen/internal/engine"
)

// verb is a subcommand that an engine carries out.
type verb struct {
	// flags are those that fill reads, or that change nothing here. Any other makes the command unsupported.
	flags []string
	fill  func(*engine.Command, *line) error
	// only is set if the other tool's subcommand of this name acts on nodes.
	only engine.Tool
}

// connectionFlags say where a command goes, or change neither its effect nor its reply.
var connectionFlags = []string{
	"kubeconfig", "context", "karmada-context", "namespace", "request-timeout", "cache-dir", "insecure-skip-tls-verify", "match-server-version",
}

var verbs = map[string]*verb{
	"apply":    {flags: []string{"filename", "output", "wait", "timeout", "cluster", "all-clusters"}, fill: fillApply},
	"create":   {flags: []string{"filename", "output", "save-config"}, fill: fillFromFiles},
	"patch":    {flags: []string{"filename", "output", "patch", "type"}, fill: fillPatch},
	"scale":    {flags: []string{"filename", "output", "all", "selector", "replicas", "timeout"}, fill: fillScale},
	"label":    {flags: []string{"filename", "output", "all", "selector", "overwrite"}, fill: fillChanges},
	"annotate": {flags: []string{"filename", "output", "all", "selector", "overwrite"}, fill: fillChanges},
	"taint":    {flags: []string{"overwrite"}, fill: fillChanges, only: engine.Karmadactl},
	"cordon":   {fill: fillCluster, only: engine.Karmadactl},
	"uncordon": {fill: fillCluster, only: engine.Karmadactl},
	"describe": {flags: []string{"filename", "all-namespaces", "selector", "operation-scope", "cluster"}, fill: fillRead},
	"delete": {fill: fillDelete, flags: []string{
		"filename", "output", "all", "all-namespaces", "selector", "field-selector", "ignore-not-found", "wait", "now", "timeout", "force", "grace-period",
	}},
	"get": {fill: fillRead, flags: []string{
		"filename", "output", "all-namespaces", "selector", "labels", "field-selector", "ignore-not-found", "operation-scope", "clusters",
		"no-headers", "show-kind", "show-labels", "label-columns", "sort-by", "chunk-size",
	}},

	"create namespace":      {flags: []string{"output"}, fill: generate("v1", "Namespace", nil)},
	"create serviceaccount": {flags: []string{"output"}, fill: generate("v1", "ServiceAccount", nil)},
	"create configmap":      {flags: []string{"output", "from-literal"}, fill: generate("v1", "ConfigMap", configMap)},
	"create secret generic": {flags: []string{"output", "from-literal", "type"}, fill: generate("v1", "Secret", secret)},
	"create deployment":     {flags: []string{"output", "image", "replicas", "port"}, fill: generate("apps/v1", "Deployment", deployment)},
}

func fillApply(c *engine.Command, l *line) error {
	if c.Clusters = l.list("cluster"); l.isOn("all-clusters") || len(c.Clusters) > 0 {
		c.Scope = engine.ScopeMembers
	}
	return fillFromFiles(c, l)
}

func fillFromFiles(c *engine.Command, l *line) error {
	if len(l.args) > 0 || l.value("filename") == "" {
		return fmt.Errorf("%s is followed only with -f and no other arguments", l.title())
	}
	return fillOutput(c, l)
}

func fillTargets(c *engine.Command, l *line) error { return fillNamed(c, l, l.args) }

func fillDelete(c *engine.Command, l *line) error {
	grace := l.value("grace-period")
	c.Force = l.isOn("force") && !l.isOn("now") && (grace == "" || grace == "0" || strings.HasPrefix(grace, "-"))
	return fillTargets(c, l)
}

func fillNamed(c *engine.Command, l *line, args []string) (err error) {
	c.All, c.AllNamespaces, c.IgnoreNotFound = l.isOn("all"), l.isOn("all-namespaces"), l.isOn("ignore-not-found")
	c.Selector, c.FieldSelector = cmp.Or(l.value("selector"), l.value("labels")), l.value("field-selector")
	if c.Resources, err = resources(args); err != nil {
		return err
	}
	if (len(c.Resources) == 0) == (l.value("filename") == "") {
		return fmt.Errorf("%s is followed only with either a resource or -f", l.title())
	}
	return fillOutput(c, l)
}

// resources reads TYPE[,TYPE] [NAME...] and TYPE/NAME..., as kubectl's resource builder does.
func resources(args []string) (named []engine.Resource, err error) {
	if slices.ContainsFunc(args, func(arg string) bool { return strings.Contains(arg, "/") }) {
		for _, arg := range args {
			kind, name, _ := strings.Cut(arg, "/")
			if kind == "" || name == "" || strings.Contains(name, "/") {
				return named, fmt.Errorf("%s is not of the form TYPE/NAME", arg)
			}
			named = append(named, engine.Resource{Type: kind, Name: name})
		}
		return named, nil
	}
	if len(args) == 0 {
		return nil, nil
	}
	for kind := range strings.SplitSeq(args[0], ",") {
		if len(args) == 1 {
			named = append(named, engine.Resource{Type: kind})
		}
		for _, name := range args[1:] {
			named = append(named, engine.Resource{Type: kind, Name: name})
		}
	}
	return named, nil
}

func fillOutput(c *engine.Command, l *line) error {
	format, template, _ := strings.Cut(l.value("output"), "=")
	c.Output = engine.Output{
		Format: format, Template: template,
		NoHeaders: l.isOn("no-headers"), ShowKind: l.isOn("show-kind"), ShowLabels: l.isOn("show-labels"), LabelColumns: l.list("label-columns"),
	}
	known := []string{"", "name"}
	if c.Verb == engine.VerbGet {
		known = append(known, "wide", "yaml", "json", "jsonpath", "custom-columns")
	}
	switch {
	case !slices.Contains(known, format):
		return fmt.Errorf("%s -o %s is not supported", l.title(), format)
	case l.value("sort-by") != "" && slices.Contains([]string{"yaml", "json", "jsonpath", "name"}, format):
		return fmt.Errorf("%s --sort-by is not supported with -o %s", l.title(), format)
	}
	return nil
}

func fillRead(c *engine.Command, l *line) error {
	if l.tool == engine.Karmadactl {
		c.Scope, c.Clusters = engine.Scope(l.value("operation-scope")), append(l.list("clusters"), l.list("cluster")...)
	}
	if !slices.Contains([]engine.Scope{"", engine.ScopeKarmada, engine.ScopeMembers, engine.ScopeAll}, c.Scope) {
		return fmt.Errorf("there is no operation scope %q", c.Scope)
	}
	return fillTargets(c, l)
}

func fillPatch(c *engine.Command, l *line) error {
	c.Patch = &engine.Patch{Type: cmp.Or(strings.ToLower(l.value("type")), "strategic"), Text: l.value("patch")}
	if err := fillTargets(c, l); err != nil {
		return err
	}
	if c.Patch.Text == "" || strings.Contains(c.Patch.Text, "${") || strings.Contains(c.Patch.Text, "$(") {
		return errors.New("the page does not give the whole patch with -p")
	}
	return nil
}

func fillScale(c *engine.Command, l *line) (err error) {
	if err := fillTargets(c, l); err != nil {
		return err
	}
	if c.Replicas, err = l.count("replicas"); err == nil && c.Replicas == nil {
		return fmt.Errorf("%s needs --replicas", l.title())
	}
	return err
}

func fillChanges(c *engine.Command, l *line) error {
	var names []string
	names, c.Changes = splitChanges(l.args)
	c.Overwrite = l.isOn("overwrite")
	if err := fillNamed(c, l, names); err != nil {
		return err
	}
	if len(c.Changes) == 0 {
		return fmt.Errorf("%s names no change", l.title())
	}
	return nil
}

// splitChanges parts the names of objects from what follows them: key=value, key:effect or key-.
func splitChanges(args []string) (names, changes []string) {
	first := slices.IndexFunc(args, func(arg string) bool {
		return strings.Contains(arg, "=") || strings.HasSuffix(arg, "-") || strings.Contains(arg, ":No") || strings.Contains(arg, ":Prefer")
	})
	if first < 0 {
		return args, nil
	}
	return args[:first], args[first:]
}

func fillCluster(c *engine.Command, l *line) error {
	if len(l.args) != 1 {
		return fmt.Errorf("%s takes the name of one cluster", l.title())
	}
	c.Resources = []engine.Resource{{Type: "cluster", Name: l.args[0]}}
	return nil
}
