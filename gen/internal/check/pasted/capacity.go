package pasted

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/docproof/docproof/gen/internal/engine"
)

// This file says which differences another capacity or another load would explain.

// CouldShare reports whether some capacity gives clusters these shares of a workload. Seen reports whether a
// cluster is among those that the shares tell of.
func CouldShare(division engine.Division, shares map[string]int, seen func(cluster string) bool) bool {
	total := 0
	for cluster, count := range shares {
		if total += count; count > 0 && !slices.Contains(division.Eligible, cluster) {
			return false
		}
	}
	hidden := slices.ContainsFunc(division.Eligible, func(cluster string) bool { return !seen(cluster) })
	return total == int(division.Replicas) || total < int(division.Replicas) && hidden
}

// shows reports whether the output would have the rows of a cluster.
func (c comparer) shows(cluster string) bool {
	switch {
	case c.elided || c.Filter != nil || !c.Command.OnMembers():
		return false
	case c.Command.Member != "":
		return cluster == c.Command.Member
	}
	return len(c.Command.Clusters()) == 0 || slices.Contains(c.Command.Clusters(), cluster)
}

// counts is what a row says about replicas. A pod's row stands for one.
type counts struct {
	ready, desired, updated, available int
	// coherent is unset when the row's cells contradict each other.
	coherent bool
}

var countColumns = []string{"READY", "UP-TO-DATE", "AVAILABLE", "DESIRED", "CURRENT", "REPLICAS"}

func countsOf(cell func(column string) string) counts {
	ready, desired, isFraction := strings.Cut(cell("READY"), "/")
	if cell("STATUS") != "" && isFraction {
		return counts{ready: 1, desired: 1, coherent: ready == desired}
	}
	if !isFraction {
		desired = cell("DESIRED") + cell("REPLICAS")
	}
	var c counts
	c.ready, _ = strconv.Atoi(ready)
	c.desired, _ = strconv.Atoi(desired)
	c.updated, _ = strconv.Atoi(cell("UP-TO-DATE"))
	c.available, _ = strconv.Atoi(cell("AVAILABLE"))
	c.coherent = c.ready <= c.desired && c.updated <= c.desired && (cell("AVAILABLE") == "" || cell("AVAILABLE") == ready)
	return c
}

func (p *tablePair) statedCounts(r row) counts {
	return countsOf(func(column string) string { return p.grid.cell(r, column) })
}

func (p *tablePair) actualCounts(r engine.Row) counts {
	return countsOf(func(column string) string { cell, _ := p.printed(r, column); return cell.Text })
}

func (p *tablePair) clusterOf(r row) string {
	if cluster := p.grid.cell(r, clusterColumn); cluster != "" && cluster != "Karmada" && p.Command.OnMembers() {
		return cluster
	}
	return p.Command.Member
}

// wrongRows returns the pasted rows that the command does not print as they are.
func (p *tablePair) wrongRows() (wrong []row) {
	for i, stated := range p.grid.rows {
		if actual, paired := p.partners[i]; paired && len(p.wrongCells(stated, actual)) > 0 || !paired && !slices.Contains(p.foreign, i) {
			wrong = append(wrong, stated)
		}
	}
	return wrong
}

// differsOnlyIn reports whether a pasted row is like a printed one of its name, but for some columns.
func (p *tablePair) differsOnlyIn(stated row, columns ...string) bool {
	namesakes := p.namesakesOf(stated)
	return len(namesakes) == 0 && p.isKnown(stated) || slices.ContainsFunc(namesakes, func(actual *rowGroup) bool {
		return !slices.ContainsFunc(p.wrongCells(stated, actual.Row), func(i int) bool { return !slices.Contains(columns, p.grid.columns[i]) })
	})
}

func (p *tablePair) differsOnlyInCounts() bool {
	return shared(p.grid.columns, p.table.Columns) == len(p.grid.columns) && !slices.ContainsFunc(p.wrongRows(), func(stated row) bool {
		return !p.statedCounts(stated).coherent || !p.differsOnlyIn(stated, append(countColumns, clusterColumn)...)
	})
}

func (p *tablePair) fitsOtherCapacity() bool {
	switch {
	case len(p.reply.Divisions) == 0:
		return false
	case p.Command.Format() == "custom-columns":
		var printed []string
		for _, r := range p.table.Rows {
			printed = append(printed, rowText(r))
		}
		return p.couldRead(p.Text, strings.Join(append(printed, p.table.Columns...), "\n"))
	case slices.Contains(p.grid.columns, "SCHEDULED"):
		return len(p.missing) == 0 && !slices.ContainsFunc(p.wrongRows(), func(stated row) bool {
			return p.differsOnlyIn(stated, "FULLYAPPLIED") || !p.differsOnlyIn(stated, "SCHEDULED", "FULLYAPPLIED")
		})
	case !p.differsOnlyInCounts():
		return false
	case len(p.grid.columns) > 0 && shared(countColumns, p.grid.columns) == 0:
		// What follows a workload, such as its ConfigMap, may be on any cluster that the workload may be on.
		return p.Command.OnMembers() && !slices.ContainsFunc(p.wrongRows(), func(stated row) bool { return !p.isEligible(p.clusterOf(stated)) })
	}
	divided := func(name string) bool {
		return slices.ContainsFunc(p.reply.Divisions, func(division engine.Division) bool { return IsNamedAfter(name, division.Workload) })
	}
	return !slices.ContainsFunc(p.wrongRows(), func(stated row) bool { return !divided(p.grid.cell(stated, nameColumn)) }) &&
		!slices.ContainsFunc(p.missing, func(actual engine.Row) bool { return actual.Cluster == "" || !divided(actual.Subject.Name) }) &&
		!slices.ContainsFunc(p.reply.Divisions, func(division engine.Division) bool { return !p.fitsDivision(division) })
}

func (c comparer) isEligible(cluster string) bool {
	return slices.ContainsFunc(c.reply.Divisions, func(division engine.Division) bool { return slices.Contains(division.Eligible, cluster) })
}

func (p *tablePair) fitsDivision(division engine.Division) bool {
	shares := map[string]int{}
	for _, stated := range p.grid.rows {
		if !IsNamedAfter(p.grid.cell(stated, nameColumn), division.Workload) {
			continue
		}
		counts := p.statedCounts(stated)
		if cluster := p.clusterOf(stated); cluster != "" {
			shares[cluster] += counts.desired
		} else if counts.desired != int(division.Replicas) || counts.ready == 0 && p.Placed {
			return false
		}
	}
	return len(shares) == 0 && !p.Placed || CouldShare(division, shares, p.shows)
}

var textWord = regexp.MustCompile(`[\w.-]*\w`)

// textShares is free text taken as clusters, each with the first number after it.
type textShares struct {
	shares map[string]int
	// uncounted is set if a cluster has no number, and total sums the first numbers, or all if there is no cluster.
	uncounted bool
	total     int
	words     []string
}

func (c comparer) sharesIn(text string) textShares {
	found, cluster, all := textShares{shares: map[string]int{}}, "", 0
	for _, word := range textWord.FindAllString(text, -1) {
		count, err := strconv.Atoi(word)
		switch all += count; {
		case slices.Contains(c.Clusters, word):
			found.uncounted = found.uncounted || cluster != ""
			cluster, found.shares[word] = word, 0
		case err != nil:
			found.words = append(found.words, word)
		case cluster != "":
			found.shares[cluster], found.total, cluster = count, found.total+count, ""
		}
	}
	if found.uncounted = found.uncounted || cluster != ""; len(found.shares) == 0 {
		found.total = all
	}
	return found
}

// couldRead reports whether text is what the command printed, but for how a workload is divided.
func (c comparer) couldRead(statedText, actualText string) bool {
	stated, actual := c.sharesIn(statedText), c.sharesIn(actualText)
	for cluster := range stated.shares {
		if _, printed := actual.shares[cluster]; !printed && !c.isEligible(cluster) {
			return false
		}
	}
	switch {
	case len(c.reply.Divisions) == 0:
		return false
	case len(stated.shares) == 0 && len(actual.shares) > 0:
		return !c.Placed
	case len(stated.shares) > 0 && len(actual.shares) == 0:
		return true // there was no room on the assumed clusters
	}
	return !slices.ContainsFunc(stated.words, func(word string) bool { return !slices.Contains(actual.words, word) }) &&
		stated.uncounted == actual.uncounted && (stated.total == actual.total || c.Command.OnMembers() || c.elided && stated.total < actual.total)
}

// isDivided reports whether a reply is about a workload that several clusters could get a share of.
func isDivided(reply engine.Reply) bool {
	return slices.ContainsFunc(reply.Divisions, func(division engine.Division) bool { return len(division.Eligible) > 1 })
}

// ShowsShares reports whether an output tells how a workload is divided, and that turns on free capacity.
func ShowsShares(output Output, reply engine.Reply) bool {
	return isDivided(reply) && output.Command.Reads() && (output.Command.OnMembers() || len(output.sharesOf(output.Text)) > 0)
}

// sharesOf lists what a text says of shares: each cluster with the first number after it, unless that is 0. If no cluster has
// a number it lists their names, and on a member that it does not name, all numbers.
func (o Output) sharesOf(text string) []string {
	var counted, names, numbers []string
	cluster := ""
	for _, word := range textWord.FindAllString(text, -1) {
		count, err := strconv.Atoi(word)
		switch {
		case slices.Contains(o.Clusters, word):
			cluster = word
			names = append(names, word)
		case err != nil:
		case cluster != "" && count > 0:
			counted = append(counted, cluster+" "+word)
			cluster = ""
		default:
			cluster = ""
			numbers = append(numbers, word)
		}
	}
	switch {
	case len(counted) > 0:
		return slices.Sorted(slices.Values(counted))
	case len(names) > 0 || !o.Command.OnMembers():
		return slices.Sorted(slices.Values(names))
	}
	return append(numbers, strconv.Itoa(strings.Count(text, "\n")))
}
