package pasted

import (
	"cmp"
	"encoding/json"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/docproof/docproof/gen/internal/check/match"
	"github.com/docproof/docproof/gen/internal/diag/reason"
	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/parse/manifest"
	"github.com/docproof/docproof/gen/internal/util/jsontree"
)

// document compares YAML or JSON. Authors trim it without saying so, so only the fields that it has count.
func (c comparer) document() Comparison {
	root, starts := parseDocument(c.Text)
	if root == nil || len(c.reply.Documents) != 1 {
		return unchecked(reason.OutputForm.With("it is not one YAML or JSON object"))
	}
	object, stated := jsontree.DecodeMap(c.reply.Documents[0].JSON), valueOf(root)
	matcher := c.matcher(c.reply.Documents[0], object)
	places := match.Places(stated, object, c.Cut)
	if len(places) == 0 && slices.ContainsFunc(matcher.Unknown, mayHideFields) {
		return unchecked(reason.OutputForm.With("it is not clear which part of the object it shows"))
	}
	if len(places) == 0 {
		places = []jsontree.Path{nil}
	}
	d := &documentPair{comparer: c, root: root, starts: starts, children: map[*yaml.Node]map[string]*yaml.Node{}}
	var best match.Result
	for i, place := range places {
		actual, _ := jsontree.Get(object, place...)
		result := matcher.Compare(place, stated, actual)
		if i == 0 || len(result.Mismatches) < len(best.Mismatches) {
			best, d.place = result, place
		}
	}
	d.report(best)
	return d.concluded()
}

// mayHideFields reports whether an unknown field may hold keys that the object here has nowhere.
func mayHideFields(unknown jsontree.Path) bool { return !slices.Contains(unknown, "metadata") }

// parseDocument returns nil for anything but one mapping or list. Starts holds the offset of each line.
func parseDocument(pasted string) (root *yaml.Node, starts []int) {
	var text strings.Builder
	starts = []int{0}
	for line := range strings.Lines(pasted) {
		starts = append(starts, starts[len(starts)-1]+len(line))
		if elision.MatchString(strings.TrimSpace(line)) || warning.MatchString(line) {
			line = "\n"
		}
		text.WriteString(line)
	}
	root, err := manifest.ParseNode(text.String())
	if err != nil || root == nil || root.Kind != yaml.MappingNode && root.Kind != yaml.SequenceNode {
		return nil, nil
	}
	return root, starts
}

// valueOf keeps each scalar as it is written, so that 1.10 is not 1.1.
func valueOf(node *yaml.Node) jsontree.Value {
	switch {
	case node.Kind == yaml.AliasNode:
		return valueOf(node.Alias)
	case node.Kind == yaml.MappingNode:
		fields := jsontree.Map{}
		for i := 0; i < len(node.Content); i += 2 {
			fields[node.Content[i].Value] = valueOf(node.Content[i+1])
		}
		return fields
	case node.Kind == yaml.SequenceNode:
		items := jsontree.List{}
		for _, item := range node.Content {
			items = append(items, valueOf(item))
		}
		return items
	case node.Tag == "!!null":
		return nil
	case node.Tag == "!!bool" && node.Value == "false":
		return false
	case node.Tag == "!!int" && node.Value == "0":
		return json.Number(node.Value)
	}
	return node.Value
}

func (c comparer) matcher(printed engine.Document, object jsontree.Map) match.Matcher {
	m := match.Matcher{Printed: true, Elided: c.elided, Unknown: pathsOf(printed.Unknown), Unordered: pathsOf(printed.Unordered), Equivalent: sameShortage}
	items, isList := object["items"].(jsontree.List)
	if len(items) > 0 {
		object, _ = items[0].(jsontree.Map)
	}
	m.Group = engine.Ref{APIVersion: jsontree.At[string](object, "apiVersion")}.Group()
	if isList && len(c.reply.Uncounted) > 0 {
		m.Open = []jsontree.Path{{"items"}}
	}
	return m
}

func pathsOf(fields []string) (paths []jsontree.Path) {
	for _, field := range fields {
		path, err := jsontree.ParsePath(field)
		if err == nil || field == "" {
			paths = append(paths, path)
		}
	}
	return paths
}

type documentPair struct {
	comparer
	Comparison
	// root is the pasted text, which shows the part of the object at place.
	root     *yaml.Node
	place    jsontree.Path
	starts   []int
	children map[*yaml.Node]map[string]*yaml.Node
}

var listIndex = regexp.MustCompile(`\[\d+\]`)

func (d *documentPair) report(result match.Result) {
	d.Judged = result.Agreed + len(result.Mismatches)
	var unjudged []string
	for _, path := range result.Unjudged {
		unjudged = append(unjudged, cmp.Or(listIndex.ReplaceAllString(path.String(), ""), "the object"))
	}
	d.Partial = notSimulated(unjudged)
	slices.SortStableFunc(result.Mismatches, func(a, b match.Mismatch) int {
		return d.span(d.nodeAt(a.Written)).Start - d.span(d.nodeAt(b.Written)).Start
	})
	for _, found := range result.Mismatches {
		d.wrong(found)
	}
	d.OtherCapacity = d.fitsOtherCapacity(result.Mismatches)
}

func (d *documentPair) wrong(found match.Mismatch) {
	node, path := d.nodeAt(found.Written), found.Path
	at, printed := d.span(node), jsontree.Text(found.Actual)
	actual, _ := found.Actual.(jsontree.List)
	switch {
	case found.Kind == match.SurplusItem:
		d.differ(at, "", "", "the command prints no such item in %s", path)
		d.leaveAlone("it would drop an item of " + path.String())
	case found.Kind == match.MissingItems:
		d.differ(at, "", "more items", "the command prints %d items in %s", len(actual), path)
		d.leaveAlone("it does not add items to " + path.String())
	case found.Kind == match.OtherOrder:
		d.differ(at, "", "", "the command prints the items of %s in another order", path)
		d.leaveAlone("it does not move the items of " + path.String())
	case found.Actual == nil:
		d.differ(at, node.Value, "", "the command prints no %s", path)
		d.keep(path.String())
	case node.Kind == yaml.MappingNode && len(node.Content) == 0 && strings.HasPrefix(printed, "{"):
		d.differ(at, "{}", "", "%s is not empty", path)
		d.leaveAlone("it does not add fields to " + path.String())
	case node.Kind != yaml.ScalarNode:
		d.differ(at, jsontree.Text(found.Stated), printed, "%s has another type", path)
		d.leaveAlone("it does not change the type of " + path.String())
	case freeValues[printed] != "":
		d.differ(at, node.Value, printed, "the command prints %s for %s", freeValues[printed], path)
		d.keep(node.Value)
	default:
		d.differ(at, node.Value, printed, "the command prints %s for %s", Readable(printed), path)
		d.correct(path, node, found.Actual)
	}
}

// nodeAt returns the pasted value at a path in the object.
func (d *documentPair) nodeAt(written jsontree.Path) *yaml.Node {
	node := d.root
	for _, element := range written[len(d.place):] {
		node = cmp.Or(d.childrenOf(node)[element], node)
	}
	return node
}

// childrenOf returns the values in a mapping or a list, by their keys or indexes.
func (d *documentPair) childrenOf(parent *yaml.Node) map[string]*yaml.Node {
	children, isKnown := d.children[parent]
	if isKnown {
		return children
	}
	children = map[string]*yaml.Node{}
	for i, child := range parent.Content {
		switch {
		case parent.Kind == yaml.SequenceNode:
			children[strconv.Itoa(i)] = child
		case parent.Kind == yaml.MappingNode && i%2 == 1:
			children[parent.Content[i-1].Value] = child
		}
	}
	d.children[parent] = children
	return children
}

// fitsOtherCapacity reports whether other free capacity would explain all the mismatches.
func (d *documentPair) fitsOtherCapacity(mismatches []match.Mismatch) bool {
	capacity := len(d.reply.Divisions) > 0
	for _, found := range mismatches {
		if !capacity {
			break
		}
		isCount := len(found.Path) > 0 && strings.HasSuffix(strings.ToLower(found.Path[len(found.Path)-1]), "replicas")
		end := 1 + slices.IndexFunc(found.Path, func(key string) bool { return key == "clusters" || key == "aggregatedStatus" })
		if end > len(d.place) {
			actual, _ := jsontree.Get(jsontree.DecodeMap(d.reply.Documents[0].JSON), found.Path[:end]...)
			capacity = d.couldRead(listedShares(valueOf(d.nodeAt(found.Written[:end]))), listedShares(actual))
			continue
		}
		capacity = isCount && d.Command.OnMembers() || slices.Contains(found.Path, "conditions") || slices.Contains(found.Path, "gracefulEvictionTasks")
	}
	return capacity
}

// listedShares writes a binding's list of clusters as names, each with its replicas.
func listedShares(list jsontree.Value) string {
	var words []string
	for _, item := range jsontree.Maps(list) {
		for _, path := range []jsontree.Path{{"name"}, {"clusterName"}, {"replicas"}, {"status", "replicas"}} {
			value, _ := jsontree.Get(item, path...)
			if value != nil {
				words = append(words, jsontree.Text(value))
			}
		}
	}
	return strings.Join(words, " ")
}
