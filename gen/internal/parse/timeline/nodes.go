package timeline

import (
	"maps"
	"regexp"
	"slices"

	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/parse/args"
)

// Nodes is what a plain page tells of its cluster's nodes, as they were before its first command. The first output to
// show a thing gives it, unless a command has set it by then. Later outputs are on trial.
type Nodes struct {
	engine.NodeFacts
	All []*Node
	// Conflict is set if the page's outputs may come from several clusters.
	Conflict string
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
		case !c.isTool() || !asked.NamesNodes() || c.Unsupported != "":
		case c.Writes:
			s.noteChange(c)
		case c.output != nil:
			c.givesNodes = s.learn(c) && !s.changed
		}
	}
	r.Nodes = s.Nodes
}

func printsNodeTable(c *command) bool {
	asked := c.Invocation.Command
	return c.output != nil && c.Unsupported == "" && asked.PrintsTable() && asked.NamesNodes() &&
		!slices.ContainsFunc(asked.Resources(), func(named engine.Resource) bool { return !named.IsNode() })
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
			c.namesNewNode = !c.Writes
		case drawnName.MatchString(name) || c.Writes:
			s.Complete, s.Conflict = false, "the page names the node "+name+", which its list of nodes lacks"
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
