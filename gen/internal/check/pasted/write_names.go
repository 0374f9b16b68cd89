package pasted

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/docproof/docproof/gen/internal/engine"
)

// This file takes names and addresses from what a page has already, so that a new output tells of the same pods.

type givenCell struct {
	subject engine.Ref
	column  string
}

// LearnNamed takes the names that a command has for its pods. Where the page has given such a name to another pod than the
// command took, it returns the name that samples have for that pod.
func (w *Writer) LearnNamed(reply engine.Reply) map[string]string {
	if reply.Sample == nil {
		return nil
	}
	meant := map[string]string{}
	for _, taken := range slices.Sorted(maps.Keys(reply.Sample.Named)) {
		own := reply.Sample.Named[taken]
		if w.mayRename(taken, own) {
			w.rename(taken, own)
			continue
		}
		for sample, name := range w.names {
			if name == own {
				meant[own] = sample
			}
		}
	}
	return meant
}

// Learn takes the generated values of a pasted table.
func (w *Writer) Learn(output Output, reply engine.Reply) {
	if reply.Sample == nil {
		return
	}
	c := comparer{Output: output, reply: reply}
	c.lines, _ = output.split()
	grids, _ := c.readGrids(reply.Tables)
	for _, g := range grids {
		for t, table := range reply.Tables {
			if 2*shared(g.columns, table.Columns) > len(g.columns) && slices.Contains(table.Columns, nameColumn) {
				w.learnRows(newTablePair(c, g, table), reply.Sample.Tables[t])
			}
		}
	}
}

// learnRows pairs first the rows that have the sample's own name, as those do that were written from it.
func (w *Writer) learnRows(p *tablePair, sample engine.Table) {
	name := slices.Index(p.table.Columns, nameColumn)
	for _, isExact := range []bool{true, false} {
		for _, stated := range p.grid.rows {
			own := p.grid.cell(stated, nameColumn)
			for i, actual := range p.table.Rows {
				drawn := sample.Rows[i].Cells[name].Text
				if (own == drawn || !isExact) && w.mayBeOn(own, p.reply.Sample.Nodes[bare(drawn)]) && w.mayRename(drawn, own) && len(p.wrongCells(stated, actual)) == 0 {
					w.learnRow(p, stated, actual, sample.Rows[i])
					break
				}
			}
		}
	}
}

// mayBeOn reports whether the page has a pod on some node, or on none at all.
func (w *Writer) mayBeOn(pod, node string) bool {
	return node == "" || !slices.ContainsFunc(w.Placed, func(shown engine.PodOnNode) bool {
		return shown.Pod == bare(pod) && shown.Node != "" && shown.Node != node
	})
}

func (w *Writer) learnRow(p *tablePair, stated row, actual, sample engine.Row) {
	for n, column := range p.table.Columns {
		own := p.grid.cell(stated, column)
		switch {
		case own == "" || engine.HasPlaceholder(own):
		case actual.Cells[n].Kind == engine.CellGenerated && w.mayRename(sample.Cells[n].Text, own):
			w.rename(sample.Cells[n].Text, own)
		case actual.Subject.IsNode():
			if w.given == nil {
				w.given = map[givenCell]string{}
			}
			w.given[givenCell{actual.Subject, column}] = own
		}
	}
}

// bare drops the type that a table of several kinds has before a name.
func bare(name string) string {
	kind, rest, isTyped := strings.Cut(name, "/")
	if isTyped && kind != "" && kind[0] >= 'a' {
		return rest
	}
	return name
}

// mayRename reports whether neither value is paired with another.
func (w *Writer) mayRename(sample, own string) bool {
	known, isKnown := w.names[bare(sample)]
	return known == bare(own) || !isKnown && !slices.Contains(slices.Collect(maps.Values(w.names)), bare(own))
}

// rename also takes the hash in a name, which new pods and the ReplicaSet share.
func (w *Writer) rename(sample, own string) {
	const shortestHash = 6
	if w.names == nil {
		w.names = map[string]string{}
	}
	w.names[bare(sample)] = bare(own)
	ours := strings.Split(bare(sample), "-")
	theirs := strings.Split(bare(own), "-")
	for i := 1; i < len(ours) && len(ours) == len(theirs); i++ {
		if len(ours[i]) >= shortestHash && ours[i] != theirs[i] {
			w.names[ours[i]] = cmp.Or(w.names[ours[i]], theirs[i])
		}
	}
}

func (w *Writer) renamed(text string) string {
	if len(w.names) == 0 {
		return text
	}
	samples := slices.SortedFunc(maps.Keys(w.names), func(a, b string) int { return cmp.Or(len(b)-len(a), cmp.Compare(a, b)) })
	for i, sample := range samples {
		samples[i] = regexp.QuoteMeta(sample)
	}
	return regexp.MustCompile(`\b(?:`+strings.Join(samples, "|")+`)\b`).ReplaceAllStringFunc(text, func(sample string) string { return w.names[sample] })
}
