package tutorial

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/engine/kubectl/described"
	"github.com/docproof/docproof/gen/internal/parse/args"
)

// Nodes is what a plain page tells of its cluster's nodes, as they were before its first command. The first output to
// show a thing gives it, unless a command has set it by then. Later outputs are on trial.
type Nodes struct {
	engine.NodeFacts
	All []*Node
	// Doubt is set if the page's outputs may come from several clusters.
	Doubt string
}

// Node is one of them. Its taints lack that of a control plane, unless TaintsKnown is set.
type Node struct {
	args.Place
	Cordoned, NotReady, TaintsKnown bool
}

// Names lists the nodes.
func (n Nodes) Names() (names []string) {
	for _, node := range n.All {
		names = append(names, node.Name)
	}
	return names
}

// maxNodes bounds the nodes that are taken from a page.
const maxNodes = 200

// survey goes through a page's commands to learn of its nodes.
type survey struct {
	Nodes
	// settled holds what a command has changed or an output has given, such as "label zone" or "status a".
	settled map[string]bool
	// changed is set once a command has changed any node.
	changed bool
}

func (r *reader) findNodes() {
	s := &survey{settled: map[string]bool{}}
	for c := range r.commands() {
		c.Invocation.Command.Shown = podsShownBy(c)
		if listsEveryNode(c) && !s.Complete {
			s.listFrom(c)
		}
	}
	s.configure(r)
	for c := range r.commands() {
		s.addNamed(c)
	}
	r.fillNodePlaceholders(s.Nodes)
	for c := range r.commands() {
		switch asked := c.Invocation.Command; {
		case !c.isTool() || !namesNodes(asked) || c.Unsupported != "":
		case c.Writes:
			s.noteChange(c)
		case c.output != nil:
			c.givesNodes = s.learn(c) && !s.changed
		}
	}
	r.Nodes = s.Nodes
}

func namesNodes(asked engine.Command) bool {
	return slices.ContainsFunc(asked.Resources(), engine.Resource.IsNode)
}

func printsNodeTable(c *command) bool {
	asked := c.Invocation.Command
	return c.output != nil && c.Unsupported == "" && asked.Verb == engine.VerbGet && namesNodes(asked) &&
		!slices.ContainsFunc(asked.Resources(), func(named engine.Resource) bool { return !named.IsNode() }) &&
		slices.Contains([]string{"", "wide", "custom-columns"}, asked.Format())
}

func listsEveryNode(c *command) bool {
	asked := c.Invocation.Command
	return printsNodeTable(c) && len(c.Calls) == 1 && len(asked.Args) == 1 && asked.Resources()[0].Name == "" && asked.Flag("selector")+asked.Flag("field-selector") == ""
}

func (s *survey) listFrom(c *command) {
	table := readListing(c.output.Text())
	complete := table.whole && len(table.rows) > 0
	for _, row := range table.rows {
		complete = s.add(row[columnOf(c.Invocation.Command, ".metadata.name", "NAME")]) != nil && complete
	}
	s.Complete = complete
}

func (s *survey) find(name string) *Node {
	if at := slices.IndexFunc(s.All, func(node *Node) bool { return node.Name == name }); at >= 0 {
		return s.All[at]
	}
	return nil
}

// add returns nil for what is no node's name.
func (s *survey) add(name string) *Node {
	if s.find(name) == nil && isNodeName(name) && len(s.All) < maxNodes {
		s.All = append(s.All, &Node{Place: args.Place{Name: name, Labels: map[string]string{}, Resources: map[string]string{}}})
	}
	return s.find(name)
}

// configure takes the nodes of the argument `nodes`, unless the page is about others.
func (s *survey) configure(r *reader) {
	var named []string
	for c := range r.commands() {
		named = append(named, nodesNamedBy(c)...)
	}
	named = append(named, s.Names()...)
	isNamed := func(place args.Place) bool { return slices.Contains(named, place.Name) }
	if len(r.Page.Nodes) == 0 || len(named) > 0 && !slices.ContainsFunc(r.Page.Nodes, isNamed) {
		return
	}
	for _, place := range r.Page.Nodes {
		if s.Complete && s.find(place.Name) == nil || s.add(place.Name) == nil {
			continue
		}
		node := s.find(place.Name)
		maps.Copy(node.Labels, place.Labels)
		maps.Copy(node.Resources, place.Resources)
		node.Taints, node.TaintsKnown = place.Taints, !s.Complete || len(place.Taints) > 0
		for key := range place.Labels {
			s.know(key)
		}
	}
	s.AllLabels, s.Complete = !s.Complete, true
}

var nodeInReply = regexp.MustCompile(`(?m)^\s*node(?:/| ")([^\s"]+)"? (?:already )?(?:un)?(?:labeled|tainted|cordoned|drained)`)

// nodesNamedBy returns the nodes that a command names, or that its output shows to exist.
func nodesNamedBy(c *command) (names []string) {
	asked := c.Invocation.Command
	if !c.isTool() || c.output != nil && isError(c.output.Text()) {
		return nil
	}
	for _, named := range asked.Resources() {
		if named.IsNode() {
			names = append(names, named.Name)
		}
	}
	for _, shown := range asked.Shown {
		names = append(names, shown.Node)
	}
	if c.output != nil && c.Writes {
		for _, match := range nodeInReply.FindAllStringSubmatch(c.output.Text(), -1) {
			names = append(names, match[1])
		}
	}
	if printsNodeTable(c) {
		for _, row := range readListing(c.output.Text()).rows {
			names = append(names, row[columnOf(asked, ".metadata.name", "NAME")])
		}
	}
	return slices.DeleteFunc(names, func(name string) bool { return !isNodeName(name) })
}

// drawnName is like those that a cloud gives its machines. They differ each time that an author makes a cluster.
var drawnName = regexp.MustCompile(`\d+-\d+|\d{4}|^(?:gke|aks)-`)

func (s *survey) addNamed(c *command) {
	for _, name := range nodesNamedBy(c) {
		switch {
		case s.find(name) != nil:
		case !s.Complete:
			s.add(name)
		case drawnName.MatchString(name) || c.Writes:
			s.Complete, s.Doubt = false, "the page names the node "+name+", which its list of nodes lacks"
			s.add(name)
		}
	}
}

func (s *survey) know(label string) {
	s.settled["label "+label] = true
	if !slices.Contains(s.Labels, label) {
		s.Labels = append(s.Labels, label)
	}
}

// targets returns the nodes that a command names. That is all of them if it names none.
func (s *survey) targets(asked engine.Command) []*Node {
	names := NamesIn(asked)
	return slices.DeleteFunc(slices.Clone(s.All), func(node *Node) bool { return len(names) > 0 && !slices.Contains(names, node.Name) })
}

// noteChange takes what a command removes or undoes, and that nothing has set, to have been there.
func (s *survey) noteChange(c *command) {
	asked, works := c.Invocation.Command, c.output == nil || !isError(c.output.Text())
	s.changed = true
	for _, node := range s.targets(asked) {
		if !s.settled["status "+node.Name] && (asked.Verb == engine.VerbUncordon || asked.Verb == engine.VerbCordon || asked.Verb == engine.VerbDrain) {
			already := c.output != nil && strings.Contains(c.output.Text(), node.Name+" already")
			node.Cordoned, s.settled["status "+node.Name] = (asked.Verb == engine.VerbUncordon) != already, true
		}
	}
	for _, change := range asked.Changes() {
		key, removes := strings.CutSuffix(change, "-")
		key, effect, _ := strings.Cut(key, ":")
		key, value, _ := strings.Cut(key, "=")
		switch {
		case asked.Verb == engine.VerbLabel && !s.settled["label "+key]:
			s.settled["label "+key] = true
			// Other nodes may have a label that an installer sets.
			if !removes && (!strings.Contains(key, "/") || s.Complete && !asked.Has("overwrite")) {
				s.know(key)
			}
			for _, node := range s.targets(asked) {
				if removes && works {
					setLabel(node, key, "")
				}
			}
		case asked.Verb == engine.VerbTaint:
			for _, node := range s.targets(asked) {
				if removes && works && !s.settled["taint "+key] && !node.TaintsKnown && (len(NamesIn(asked)) > 0 || len(s.All) == 1 || node.Role() != "") {
					node.Taints = append(node.Taints, engine.TaintChange{Key: key, Value: value, Effect: cmp.Or(effect, "NoSchedule")})
					node.TaintsKnown = strings.HasPrefix(key, rolePrefix)
				}
				s.settled["taints "+node.Name] = true
			}
			s.settled["taint "+key] = true
		}
	}
}

func setLabel(node *Node, key, value string) {
	if len(validation.IsQualifiedName(key))+len(validation.IsValidLabelValue(value)) == 0 {
		node.Labels[key] = value
	}
}

const rolePrefix = "node-role.kubernetes.io/"

var controlPlaneName = regexp.MustCompile(`control-?plane|master`)

// Role returns the key of the taint that kubeadm gives a node of the control plane, or "" for a worker.
func (n *Node) Role() string {
	for _, role := range []string{"control-plane", "master"} {
		if _, has := n.Labels[rolePrefix+role]; has {
			return rolePrefix + role
		}
	}
	if controlPlaneName.MatchString(n.Name) {
		return rolePrefix + "control-plane"
	}
	return ""
}

// gives reports whether a thing is shown for the first time.
func (s *survey) gives(thing string) bool {
	first := !s.settled[thing]
	s.settled[thing] = true
	return first
}

// learn reports whether an output has given anything.
func (s *survey) learn(c *command) bool {
	before, asked := len(s.settled), c.Invocation.Command
	if asked.Verb == engine.VerbDescribe {
		s.learnDescribed(c)
	}
	if !printsNodeTable(c) {
		return len(s.settled) > before
	}
	table := readListing(c.output.Text())
	earlier := maps.Clone(s.settled)
	var shown []string
	for _, row := range table.rows {
		node := s.find(row[columnOf(asked, ".metadata.name", "NAME")])
		if node == nil {
			continue
		}
		s.learnRow(node, asked, row)
		for key, value := range labelsIn(asked, row) {
			shown = append(shown, key)
			if !earlier["label "+key] && value != noLabel {
				setLabel(node, key, value)
			}
		}
	}
	slices.Sort(shown)
	for _, key := range shown {
		if table.whole && s.Complete && len(NamesIn(asked)) == 0 && !earlier["label "+key] {
			s.know(key)
		}
	}
	s.AllLabels = s.AllLabels || listsEveryNode(c) && table.whole && asked.Has("show-labels") && !engine.IsElided(c.output.Text())
	return len(s.settled) > before
}

var countedField = regexp.MustCompile(`^\.status\.(allocatable|capacity)\.(\S+)$`)

func (s *survey) learnRow(node *Node, asked engine.Command, row map[string]string) {
	s.gives("name " + node.Name)
	if status := row["STATUS"]; status != "" && s.gives("status "+node.Name) {
		node.Cordoned, node.NotReady = strings.Contains(status, "SchedulingDisabled"), strings.Contains(status, "NotReady")
	}
	if roles := row["ROLES"]; roles != "" && s.gives("roles "+node.Name) {
		for role := range strings.SplitSeq(roles, ",") {
			if !s.settled["label "+rolePrefix+role] {
				setLabel(node, rolePrefix+role, "")
			}
		}
	}
	for header, field := range customColumns(asked) {
		match := countedField.FindStringSubmatch(field)
		switch {
		case match != nil && s.gives(field+node.Name) && (match[1] == "allocatable" || node.Resources[match[2]] == ""):
			setResource(node, match[2], row[header])
		case strings.HasPrefix(field, ".spec.taints") && s.gives("taints "+node.Name):
			node.TaintsKnown = row[header] == "<none>"
			if !node.TaintsKnown && node.Role() == "" && !s.changed {
				s.Doubt = "the node " + node.Name + " has taints that the page does not give it"
			}
		}
	}
}

// plainAmount has no exponent, which could take any time to expand.
var plainAmount = regexp.MustCompile(`^\d{1,18}(?:\.\d{1,9})?(?:m|k|[KMGT]i?)?$`)

func setResource(node *Node, name, amount string) {
	if plainAmount.MatchString(amount) {
		node.Resources[name] = amount
	}
}

// noLabel is the value of a label that a row shows its node to lack.
const noLabel = "<none>"

// labelsIn returns the labels that a row shows, or that it must have to be listed.
func labelsIn(asked engine.Command, row map[string]string) map[string]string {
	labels := engine.LabelsIn(row["LABELS"])
	if selector := asked.Flag("selector"); !strings.ContainsAny(selector, "!(") {
		maps.Copy(labels, engine.LabelsIn(strings.ReplaceAll(selector, "==", "=")))
	}
	for _, flag := range asked.Flags {
		for key := range strings.SplitSeq(flag.Value, ",") {
			if flag.Name == "label-columns" {
				labels[key] = cmp.Or(row[strings.ToUpper(key[strings.LastIndex(key, "/")+1:])], noLabel)
			}
		}
	}
	for header, field := range customColumns(asked) {
		if key, isLabel := strings.CutPrefix(field, ".metadata.labels."); isLabel {
			labels[key] = row[header]
		}
	}
	return labels
}

var taintText = regexp.MustCompile(`^([\w./-]+)(?:=([\w.-]*))?:(NoSchedule|PreferNoSchedule|NoExecute)$`)

func (s *survey) learnDescribed(c *command) {
	for _, object := range described.Read(c.output.Text()) {
		node := s.find(cmp.Or(described.Value(object, "Name"), strings.Join(NamesIn(c.Invocation.Command), " ")))
		if node == nil {
			continue
		}
		showsTaints := described.Value(object, "Taints") != "" && !node.TaintsKnown && s.gives("described taints "+node.Name)
		node.TaintsKnown = node.TaintsKnown || showsTaints
		for _, line := range object {
			match := taintText.FindStringSubmatch(line.Value)
			switch {
			case showsTaints && slices.Equal(line.Path, []string{"Taints"}) && match != nil && !s.settled["taint "+match[1]] && !strings.HasPrefix(match[1], "node.kubernetes.io/"):
				node.Taints = append(node.Taints, engine.TaintChange{Key: match[1], Value: match[2], Effect: match[3]})
			case slices.Equal(line.Path, []string{"Labels"}):
				for key, value := range engine.LabelsIn(line.Value) {
					if !s.settled["label "+key] {
						setLabel(node, key, value)
						s.gives("described labels " + node.Name)
					}
				}
			}
		}
	}
}
