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

// unsettled returns the page's workloads that some row shows to be behind, and marks such rows of pods.
func unsettled(pairs []*tablePair) (workloads []engine.Ref) {
	for _, p := range pairs {
		p.passing = map[int]bool{}
		for _, stated := range p.grid.rows {
			name := p.grid.cell(stated, nameColumn)
			namesakes := slices.DeleteFunc(slices.Clone(p.namesakesOf(stated)), func(actual *rowGroup) bool { return !p.agreesIn(clusterColumn, stated, actual.Row) })
			if !p.isBehind(stated, namesakes) {
				continue
			}
			if p.isOfPods() {
				p.passing[stated.line.offset] = true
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

var passingWord = regexp.MustCompile(`\b(?:ContainerCreating|PodInitializing|Terminating)\b`)

// ShowsProgress reports whether a text tells of a pod that is starting, stopping or failing.
func ShowsProgress(text string) bool { return passingWord.MatchString(text) || ShowsFailure(text) }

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
func (p *tablePair) mayStillStart(stated row, namesakes []*rowGroup) bool {
	if !p.Plain {
		return p.isYounger(stated, startingTime)
	}
	return p.isYounger(stated, pullingTime) || p.Failing || slices.ContainsFunc(namesakes, func(actual *rowGroup) bool { return actual.Updated })
}

// isBehind reports whether a pasted row shows less progress than the printed rows of its name have made.
func (p *tablePair) isBehind(stated row, namesakes []*rowGroup) bool {
	if slices.ContainsFunc(namesakes, func(actual *rowGroup) bool { return p.agreesOnProgress(stated, actual.Row) }) {
		return false
	}
	if p.grid.cell(stated, "STATUS") != "" && p.grid.cell(stated, "READY") != "" {
		return p.isPodBehind(stated, namesakes)
	}
	replicas := 0
	for _, actual := range namesakes {
		replicas += p.actualCounts(actual.Row).desired * len(actual.places)
	}
	return slices.ContainsFunc(namesakes, func(actual *rowGroup) bool {
		if done, all, isJob := strings.Cut(p.grid.cell(stated, "COMPLETIONS"), "/"); isJob {
			cell, _ := p.printed(actual.Row, "COMPLETIONS")
			return cell.Text == all+"/"+all && done != all // a Job takes as long as it takes
		}
		was, is := p.statedCounts(stated), p.actualCounts(actual.Row)
		// The ReplicaSets of a Deployment trade their replicas.
		isTraded := p.Plain && actual.Subject.Kind == "Deployment" && slices.Contains(p.table.Columns, "DESIRED") && was.desired <= replicas
		isShort := was.ready < was.desired && (was.ready < is.ready || was.desired != is.desired) || was.updated < is.updated || was.available < is.available && p.Plain
		isShort = isShort && was.updated <= was.desired && was.available <= was.ready
		// A member's share may be on its way to another.
		isResized := !p.Plain && was.coherent && was.ready < was.desired
		return (was.desired == is.desired || isTraded && was.ready < was.desired || isResized) && isShort && p.mayStillStart(stated, namesakes)
	})
}

func (p *tablePair) isPodBehind(stated row, namesakes []*rowGroup) bool {
	status := p.grid.cell(stated, "STATUS")
	hasStarted := len(namesakes) == 0 || slices.ContainsFunc(namesakes, func(actual *rowGroup) bool {
		cell, _ := p.printed(actual.Row, "STATUS")
		return cell.Text != "Pending" && cell.Text != "SchedulingGated"
	})
	isOfJob := slices.ContainsFunc(namesakes, func(actual *rowGroup) bool { return actual.Subject.Kind == "Job" })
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
	for i, column := range p.grid.columns {
		if (slices.Contains(progressColumns, column) || column == "DESIRED") && p.isWrong(i, stated, actual) {
			return false
		}
	}
	return true
}

func (p *tablePair) isOfPods() bool { return shared([]string{"READY", "STATUS"}, p.table.Columns) == 2 }

// isLeaving reports whether a row is of a pod that no longer counts towards its workload's replicas.
func (p *tablePair) isLeaving(stated row) bool {
	status := p.grid.cell(stated, "STATUS")
	return p.passing[stated.line.offset] && (status == "Terminating" || endedStatus.MatchString(status))
}

var endedStatus = regexp.MustCompile(`^(?:Evicted|Error|Unknown|OOMKilled|ContainerStatusUnknown|Completed)$`)

// atAnyMoment takes from a cell what changes while its pods start, stop or fail.
func (p *tablePair) atAnyMoment(cell engine.Cell, column string) engine.Cell {
	_, wanted, isFraction := strings.Cut(cell.Text, "/")
	switch {
	case isFraction && (column == "READY" || column == "COMPLETIONS") && (p.Plain || p.isOfPods()):
		return engine.Cell{Text: engine.Masked + "/" + wanted, Kind: engine.CellUnknown}
	case slices.Contains(progressColumns, column):
		return engine.Cell{Text: engine.Masked, Kind: engine.CellUnknown}
	case column == "NODE":
		cell.Also = []string{"<none>"}
	}
	return cell
}

// loosen takes from the printed table what is not sure of the workloads that are behind. A Deployment makes all of its
// pods at once, so after its first second it has more or fewer only if it has changed.
func (p *tablePair) loosen(behind []engine.Ref) {
	uncounted := slices.Clone(p.reply.Uncounted)
	isJustMade := slices.ContainsFunc(p.grid.rows, func(stated row) bool { return p.passing[stated.line.offset] && p.isYounger(stated, schedulingTime) })
	for _, workload := range behind {
		if workload.Kind != "Deployment" || slices.ContainsFunc(p.Changed, workload.Same) {
			uncounted = append(uncounted, workload)
		}
	}
	isDerived := p.isOfPods() || slices.Contains(p.table.Columns, "DESIRED") && !slices.Contains(p.table.Columns, "NODE SELECTOR")
	p.table.Rows = slices.Clone(p.table.Rows)
	for i, actual := range p.table.Rows {
		isBehind := slices.ContainsFunc(behind, actual.Subject.Same)
		actual.Optional = actual.Optional || isDerived && slices.ContainsFunc(uncounted, actual.Subject.Same) || isBehind && isJustMade
		if isBehind && !p.isOfPods() {
			actual.Cells = slices.Clone(actual.Cells)
			for n, column := range p.table.Columns {
				actual.Cells[n] = p.atAnyMoment(actual.Cells[n], column)
				if column == "DESIRED" && actual.Subject.Kind == "Deployment" && actual.Optional {
					actual.Cells[n] = engine.Cell{Text: engine.Masked, Kind: engine.CellUnknown}
				}
			}
		}
		p.table.Rows[i] = actual
	}
	if len(behind)+len(uncounted) > 0 {
		p.indexRows()
	}
	p.open = p.Open
	if isDerived || p.unprinted {
		p.open = slices.Concat(p.Open, uncounted)
	}
}

func isNamedAfterAny(name string, objects []engine.Ref) bool {
	return slices.ContainsFunc(objects, func(object engine.Ref) bool { return IsNamedAfter(name, object) })
}
