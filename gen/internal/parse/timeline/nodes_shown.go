package timeline

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/engine/kubectl/described"
)

// This file takes from outputs what they show of the nodes for the first time.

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
	for header, field := range CustomColumns(asked) {
		match := countedField.FindStringSubmatch(field)
		switch {
		case match != nil && s.gives(field+node.Name) && (match[1] == "allocatable" || node.Resources[match[2]] == ""):
			setResource(node, match[2], row[header])
		case strings.HasPrefix(field, ".spec.taints") && s.gives("taints "+node.Name):
			node.TaintsKnown = row[header] == "<none>"
			if !node.TaintsKnown && node.Role() == "" && !s.changed {
				s.Conflict = "the node " + node.Name + " has taints that the page does not give it"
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
	for header, field := range CustomColumns(asked) {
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
