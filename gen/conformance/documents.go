package main

import (
	"cmp"
	"slices"
	"strings"

	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/util/jsontree"
)

func (c *comparison) snapshots(when string, own, live []engine.Snapshot) {
	names := func(snapshots []engine.Snapshot) (all []string) {
		for _, snapshot := range snapshots {
			all = append(all, snapshot.Namespace+"/"+snapshot.String())
		}
		return slices.Sorted(slices.Values(all))
	}
	if !slices.Equal(names(own), names(live)) {
		c.differ("%s: in process there are %v, and live %v", when, names(own), names(live))
		return
	}
	for _, ours := range own {
		theirs := live[slices.IndexFunc(live, func(other engine.Snapshot) bool { return other.Same(ours.Ref) })]
		c.compared["objects after the controllers, field by field"]++
		c.document(when+": "+ours.String(), engine.Document{JSON: ours.JSON, Unknown: ours.Unknown}, engine.Document{JSON: theirs.JSON, Unknown: theirs.Unknown})
	}
}

// preserved compares the copies that members keep. Their generations count racing writes.
func (c *comparison) preserved(when string, own, live engine.State) {
	for _, theirs := range live.Preserved {
		ours, kept := own.PreservedOn(theirs.Cluster, theirs.Ref)
		if !kept {
			c.differ("%s: only live does %s keep %s", when, theirs.Cluster, theirs.Ref)
			continue
		}
		c.compared["copies that members keep, field by field"]++
		c.document(when+": the copy on "+theirs.Cluster, engine.Document{JSON: ours.JSON}, engine.Document{JSON: theirs.JSON, Unknown: []string{"metadata.generation"}})
	}
	if len(own.Preserved) > len(live.Preserved) {
		c.differ("%s: members keep %d copies in process and %d live", when, len(own.Preserved), len(live.Preserved))
	}
}

// document compares every field that a page could get a verdict on.
func (c *comparison) document(what string, own, live engine.Document) {
	for _, change := range jsontree.Diff(normalized(own), normalized(live)) {
		unknown := slices.ContainsFunc(slices.Concat(own.Unknown, live.Unknown), func(text string) bool {
			path, _ := jsontree.ParsePath(text)
			return change.Path.HasPrefix(path)
		})
		ours, isText := change.Before.(string)
		theirs, _ := change.After.(string)
		bothMasked := engine.HasMask(ours) && engine.HasMask(theirs)
		alike := isText && change.After != nil && (bothMasked || engine.HasMask(ours) && engine.Fits(ours, theirs))
		if !unknown && !alike {
			c.differ("%s: %s is %s in process and %s live", what, change.Path, jsontree.Text(change.Before), jsontree.Text(change.After))
		}
	}
}

// unorderedLists names the key of each list whose order differs from run to run.
var unorderedLists = map[string]string{"conditions": "type", "clusters": "name"}

func normalized(document engine.Document) jsontree.Map {
	tree := jsontree.DecodeMap(document.JSON)
	jsontree.Walk(tree, func(path jsontree.Path, value jsontree.Value) {
		items, isList := value.(jsontree.List)
		if key, unordered := unorderedLists[path[len(path)-1]]; isList && unordered {
			slices.SortStableFunc(items, func(a, b jsontree.Value) int {
				return cmp.Compare(jsontree.At[string](a, key), jsontree.At[string](b, key))
			})
		}
	})
	return tree
}

// reply requires that the live reply, were it pasted into a page, would be verified by ours, and that it lacks nothing.
func (c *comparison) reply(what string, own, live engine.Reply) {
	if own.Unsupported != "" || live.Unsupported != "" {
		c.omitted["replies that one engine does not give"]++
		return
	}
	c.compared["replies to commands"]++
	if !slices.EqualFunc(own.Lines, live.Lines, func(a, b engine.Line) bool { return a.Text == b.Text || a.Matches(b.Text) }) ||
		!slices.Equal(own.Missing, live.Missing) || (len(own.Errors) == 0) != (len(live.Errors) == 0) {
		c.differ("%s: in process %v %q, live %v %q", what, own.Lines, own.Errors, live.Lines, live.Errors)
	}
	ours, theirs := rowsOf(own), rowsOf(live)
	if !slices.EqualFunc(ours, theirs, func(a, b []engine.Cell) bool {
		return slices.EqualFunc(a, b, func(a, b engine.Cell) bool { return a.Text == b.Text || a.Matches(b.Text) })
	}) {
		c.differ("%s: the rows are %v in process and %v live", what, ours, theirs)
	}
	if len(own.Documents) != len(live.Documents) {
		c.differ("%s: %d documents in process and %d live", what, len(own.Documents), len(live.Documents))
		return
	}
	for i := range own.Documents {
		c.document(what, own.Documents[i], live.Documents[i])
	}
	// A real scheduler also sees states that pass at once, so it may record more.
	for _, event := range own.Events {
		if !slices.ContainsFunc(live.Events, func(other engine.Event) bool {
			return other.Reason == event.Reason && other.From == event.From && sameWords(other.Message, event.Message)
		}) {
			c.differ("%s: only in process is there the event %+v; live has %+v", what, event, live.Events)
		}
	}
}

// sameWords allows for the clusters of a result, which the scheduler lists in any order.
func sameWords(a, b string) bool {
	words := func(text string) []string {
		return slices.Sorted(strings.FieldsFuncSeq(text, func(r rune) bool { return strings.ContainsRune(" ,{}", r) }))
	}
	return slices.Equal(words(a), words(b))
}

func rowsOf(reply engine.Reply) (rows [][]engine.Cell) {
	for _, table := range reply.Tables {
		for _, row := range table.Rows {
			if !row.Optional {
				rows = append(rows, row.Cells)
			}
		}
	}
	return rows
}
