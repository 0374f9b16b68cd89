package pasted

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/docproof/docproof/gen/internal/diag/reason"
	"github.com/docproof/docproof/gen/internal/engine"
)

// The engine's containers work, and its controllers have finished. This file finds the workloads that a pasted table
// shows at an earlier moment, or failing. How far they have come is not judged. All else is.

var takenTooEarly = reason.InProgress.With()

// unsettled returns the page's workloads that some row shows to be behind.
func unsettled(pairs []*tablePair) (workloads []engine.Ref) {
	for _, p := range pairs {
		for _, stated := range p.grid.rows {
			name := p.grid.cell(stated, nameColumn)
			namesakes := slices.DeleteFunc(slices.Clone(p.table.Rows), func(actual engine.Row) bool {
				return !p.sameName(stated, actual) || slices.Contains(p.wrongCells(stated, actual), slices.Index(p.grid.columns, clusterColumn))
			})
			if !p.isBehind(stated, namesakes) {
				continue
			}
			named := slices.DeleteFunc(slices.Clone(p.Known), func(object engine.Ref) bool { return !IsNamedAfter(name, object) })
			for _, actual := range namesakes {
				named = append(named, actual.Subject)
			}
			for _, object := range named {
				if object.IsWorkload() && !slices.Contains(workloads, object) {
					workloads = append(workloads, object)
				}
			}
		}
	}
	return workloads
}

var (
	passingStatus = regexp.MustCompile(`^(?:ContainerCreating|PodInitializing|Terminating|Init:\d+/\d+)$`)
	failingStatus = regexp.MustCompile(`\b(?:CrashLoopBackOff|ImagePullBackOff|ErrImage(?:Never)?Pull|InvalidImageName|OOMKilled|Evicted|` +
		`(?:Create|Run)Container(?:Config)?Error|Container(?:CannotRun|StatusUnknown))\b|^(?:Init:)?(?:Error|Unknown|StartError)$`)
	stuckPod = regexp.MustCompile(`\b0/\d+\s+(?:Running|Error|Init:\S+)\s`)
	age      = regexp.MustCompile(`^(?:(\d+)m)?(?:(\d+)s)?$`)
)

// ShowsFailure reports whether a text tells of a container that does not work.
func ShowsFailure(text string) bool {
	return failingStatus.MatchString(text) || stuckPod.MatchString(text)
}

// How many seconds it may take for a pod to be scheduled, to start on a member, and to pull its image and start anywhere.
const (
	schedulingTime = 1
	startingTime   = 9
	pullingTime    = 120
)

func (p *tablePair) isYounger(stated row, seconds int) bool {
	match := age.FindStringSubmatch(p.grid.cell(stated, "AGE"))
	if match == nil || match[0] == "" {
		return false
	}
	minutes, _ := strconv.Atoi(match[1])
	rest, _ := strconv.Atoi(match[2])
	return minutes <= seconds && 60*minutes+rest <= seconds
}

// mayStillStart reports whether a row's pods may not have had the time to become ready.
func (p *tablePair) mayStillStart(stated row, namesakes []engine.Row) bool {
	if !p.Plain {
		return p.isYounger(stated, startingTime)
	}
	return p.isYounger(stated, pullingTime) || p.Failing || slices.ContainsFunc(namesakes, func(actual engine.Row) bool { return actual.Updated })
}

// isBehind reports whether a pasted row shows less progress than the printed rows of its name have made.
func (p *tablePair) isBehind(stated row, namesakes []engine.Row) bool {
	if slices.ContainsFunc(namesakes, func(actual engine.Row) bool { return p.agreesOnProgress(stated, actual) }) {
		return false
	}
	if p.grid.cell(stated, "STATUS") != "" && p.grid.cell(stated, "READY") != "" {
		return p.isPodBehind(stated, namesakes)
	}
	replicas := 0
	for _, actual := range namesakes {
		replicas += p.actualCounts(actual).desired
	}
	return slices.ContainsFunc(namesakes, func(actual engine.Row) bool {
		if done, all, isJob := strings.Cut(p.grid.cell(stated, "COMPLETIONS"), "/"); isJob {
			cell, _ := p.printed(actual, "COMPLETIONS")
			return cell.Text == all+"/"+all && done != all // a Job takes as long as it takes
		}
		was, is := p.statedCounts(stated), p.actualCounts(actual)
		// The ReplicaSets of a Deployment trade their replicas.
		isTraded := p.Plain && actual.Subject.Kind == "Deployment" && slices.Contains(p.table.Columns, "DESIRED") && was.desired <= replicas
		isShort := was.ready < was.desired && (was.ready < is.ready || was.desired != is.desired) || was.updated < is.updated || was.available < is.available && p.Plain
		isShort = isShort && was.updated <= was.desired && was.available <= was.ready
		// A member's share may be on its way to another.
		isResized := !p.Plain && was.coherent && was.ready < was.desired
		return (was.desired == is.desired || isTraded && was.ready < was.desired || isResized) && isShort && p.mayStillStart(stated, namesakes)
	})
}

func (p *tablePair) isPodBehind(stated row, namesakes []engine.Row) bool {
	status := p.grid.cell(stated, "STATUS")
	hasStarted := len(namesakes) == 0 || slices.ContainsFunc(namesakes, func(actual engine.Row) bool {
		cell, _ := p.printed(actual, "STATUS")
		return cell.Text != "Pending" && cell.Text != "SchedulingGated"
	})
	isOfJob := slices.ContainsFunc(namesakes, func(actual engine.Row) bool { return actual.Subject.Kind == "Job" })
	switch {
	case status == "Terminating":
		return true
	case !hasStarted:
		return false
	case passingStatus.MatchString(status), failingStatus.MatchString(status):
		return true
	case status == "Pending":
		return p.isYounger(stated, schedulingTime)
	case status == "Completed":
		return len(namesakes) > 0 && namesakes[0].Subject.Kind == "Pod" // nothing tells that its container ends
	}
	return status == "Running" && (isOfJob || !p.statedCounts(stated).coherent && p.mayStillStart(stated, namesakes))
}

var progressColumns = []string{"READY", "STATUS", "UP-TO-DATE", "AVAILABLE", "CURRENT", "COMPLETIONS", "IP"}

func (p *tablePair) agreesOnProgress(stated row, actual engine.Row) bool {
	return !slices.ContainsFunc(p.wrongCells(stated, actual), func(i int) bool {
		return slices.Contains(progressColumns, p.grid.columns[i]) || p.grid.columns[i] == "DESIRED"
	})
}

// loosen takes from the printed table what is not sure of some workloads, and lets them have more or fewer pods.
func (p *tablePair) loosen(behind []engine.Ref) {
	isDerived := shared([]string{"READY", "STATUS"}, p.table.Columns) == 2 || slices.Contains(p.table.Columns, "DESIRED") && !slices.Contains(p.table.Columns, "NODE SELECTOR")
	p.table.Rows = slices.Clone(p.table.Rows)
	for i, actual := range p.table.Rows {
		isBehind := slices.ContainsFunc(behind, actual.Subject.Same)
		actual.Optional = actual.Optional || isDerived && (isBehind || slices.ContainsFunc(p.reply.Uncounted, actual.Subject.Same))
		actual.Cells = slices.Clone(actual.Cells)
		for n, column := range p.table.Columns {
			_, wanted, isFraction := strings.Cut(actual.Cells[n].Text, "/")
			switch {
			case !isBehind:
			case isFraction && (column == "READY" || column == "COMPLETIONS") && p.Plain:
				actual.Cells[n] = engine.Cell{Text: engine.Masked + "/" + wanted, Kind: engine.CellUnknown}
			case slices.Contains(progressColumns, column), column == "DESIRED" && actual.Subject.Kind == "Deployment":
				actual.Cells[n] = engine.Cell{Text: engine.Masked, Kind: engine.CellUnknown}
			case column == "NODE":
				actual.Cells[n].Also = []string{"<none>"}
			}
		}
		p.table.Rows[i] = actual
	}
	if isDerived || p.unprinted {
		p.open = slices.Concat(behind, p.reply.Uncounted)
	}
}

func isNamedAfterAny(name string, objects []engine.Ref) bool {
	return slices.ContainsFunc(objects, func(object engine.Ref) bool { return IsNamedAfter(name, object) })
}
