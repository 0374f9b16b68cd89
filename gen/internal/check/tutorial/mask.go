package tutorial

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/docproof/docproof/gen/internal/diag/reason"
	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/parse/timeline"
)

// masked is a reply from which the withheld values are gone, so that no comparison can turn on them.
type masked struct {
	engine.Reply
	// open are the objects that may have any further rows.
	open []engine.Ref
	// why is the reason for the first values that were taken out, and what names those. Whole is set if nothing is left to judge.
	why   reason.Reason
	what  string
	whole bool
}

const statusFields = `status|ready|available|up-to-date|current|completions|state|conditions|restart|^ips?\b|replicaset|^replicas$|scheduled|fullyapplied|endpoints`

// The fields of each set of values, as a column, a key of describe, or a path in a template names them.
var (
	statusField    = regexp.MustCompile(`(?i)` + statusFields)
	placementField = regexp.MustCompile(`(?i)node|clusters|evictiontasks|karmada\.io|` + statusFields)
	countField     = regexp.MustCompile(`(?i)replicas|desired|clusters|` + statusFields)
	identityField  = regexp.MustCompile(`(?i)^(?:name|namespace|cluster|age|adoption)$|^\W*(?:items\W+)?metadata\.name\W*$`)
	clusterSetting = regexp.MustCompile(`(?i)taints|labels|^ready$`)
)

// documentPaths holds the same sets as paths in an object. A set that it lacks is the whole object.
var documentPaths = map[timeline.Values][]string{
	timeline.Status:    {"status"},
	timeline.Placement: {"status", "spec.nodeName", "spec.clusters", "spec.gracefulEvictionTasks", "spec.placement", "metadata.labels", "metadata.annotations"},
	timeline.Counts:    {"status", "spec.replicas", "spec.clusters"},
	timeline.Traits: {
		"status", "metadata.annotations", "metadata.finalizers", "spec.id", "spec.syncMode", "spec.apiEndpoint", "spec.secretRef", "spec.impersonatorSecretRef",
		"spec.insecureSkipTLSVerification", "spec.proxyURL", "spec.proxyHeader", "spec.provider", "spec.region", "spec.zone", "spec.zones", "spec.resourceModels",
	},
}

// where is the place and the kind of what a command prints.
type where struct{ onMember, isPod bool }

// isOf leaves out the group and the namespace, which a page's clusters and nodes lack.
func (w withheld) isOf(subject engine.Ref) bool {
	return subject.Kind == w.object.Kind && subject.Name == w.object.Name
}

// coversAll reports whether it is not even known that there is such a row or object.
func (w withheld) coversAll(at where) bool {
	return w.values == timeline.AllValues || w.values == timeline.Placement && at.onMember
}

func (w withheld) reaches(at where) bool {
	return (w.values != timeline.MemberContents || at.onMember) && (w.values != timeline.PodContents || at.isPod)
}

func (w withheld) covers(field string, at where) bool {
	switch {
	case !w.reaches(at):
		return false
	case w.coversAll(at):
		return true
	case identityField.MatchString(field):
		return false
	}
	switch w.values {
	case timeline.Status:
		return statusField.MatchString(field)
	case timeline.Placement:
		return placementField.MatchString(field)
	case timeline.Counts:
		return countField.MatchString(field)
	case timeline.Traits:
		return !clusterSetting.MatchString(field)
	}
	// A pod's READY counts its containers.
	return !countField.MatchString(field) || at.isPod && field == "READY"
}

// mask takes the withheld values out of a command's reply.
func mask(command engine.Command, reply engine.Reply, all []withheld) masked {
	m := masked{Reply: reply}
	at := where{onMember: command.OnMembers() || slices.Contains(reply.Kinds, "Work"), isPod: slices.Contains(reply.Kinds, "Pod")}
	for _, w := range all {
		mayBeAbsent := w.coversAll(at) || w.values == timeline.Counts && (at.onMember || at.isPod)
		switch {
		case !command.Reads() && !command.IsDryRun():
			m.maskWrite(command, w)
		case mayBeAbsent && len(reply.Errors) > 0:
			m.takeAll(w)
		case command.PrintsTable():
			m.maskTables(command, w, at)
		case w.coversAll(at):
			m.takeAll(w)
		case w.reaches(at):
			m.maskObjects(command, w, at)
		}
	}
	return m
}

var valueNames = map[timeline.Values]string{
	timeline.Status: "the status of ", timeline.Placement: "the placement of ", timeline.Counts: "the replicas of ", timeline.Traits: "the traits of ",
	timeline.Contents: "the fields of ", timeline.MemberContents: "the members' copies of ", timeline.PodContents: "the containers of ",
}

func (m *masked) note(w withheld) {
	if m.why.IsZero() {
		m.why = w.Reason
		m.what = valueNames[w.values] + w.object.String()
	}
}

// partial is the reason for an output of which the rest is judged.
func (m *masked) partial() reason.Reason {
	if m.why.IsZero() {
		return m.why
	}
	return m.why.Covering(m.what).After("there is no verdict on " + m.what + ", since ")
}

func (m *masked) takeAll(w withheld) {
	if !m.whole {
		m.why = w.Reason
	}
	m.whole = true
}

// outcomeWords are the ends of a reply that turn on what its object was like before.
var outcomeWords = [][]string{
	{" created", " configured", " unchanged"}, {" patched (no change)", " patched"}, {" not labeled", " labeled"}, {" already cordoned", " cordoned"},
	{" already uncordoned", " uncordoned"}, {" tainted", " modified"},
}

// maskWrite leaves the names in a reply to be judged, since the command gives those.
func (m *masked) maskWrite(command engine.Command, w withheld) {
	picksByState := len(timeline.NamesIn(command)) == 0 || command.Verb == engine.VerbDrain || command.Verb == "rollout" || command.Verb == "set"
	if len(m.Errors) > 0 && w.values == timeline.AllValues || picksByState && (w.values == timeline.AllValues && len(m.Lines) != 1 || command.Verb == engine.VerbDrain) {
		m.takeAll(w)
		return
	}
	if w.values != timeline.AllValues || command.Verb == engine.VerbCreate || command.Verb == engine.VerbRun {
		return
	}
	m.Lines = slices.Clone(m.Lines)
	for i, line := range m.Lines {
		for _, words := range outcomeWords {
			at := slices.IndexFunc(words, func(word string) bool { return strings.HasSuffix(line.Text, "/"+w.object.Name+word) })
			if at < 0 {
				continue
			}
			m.note(w)
			for _, word := range words {
				m.Lines[i].Also = append(slices.Clip(m.Lines[i].Also), strings.TrimSuffix(line.Text, words[at])+word)
			}
		}
	}
}

func (m *masked) maskTables(command engine.Command, w withheld, at where) {
	isDaemon := w.object.Kind == "DaemonSet" && w.values == timeline.Placement
	if w.coversAll(at) || w.values == timeline.Traits || (w.values == timeline.Counts || isDaemon) && (at.onMember || at.isPod) {
		m.open = append(m.open, w.object)
		m.note(w)
	}
	fields := timeline.CustomColumns(command)
	m.Tables = slices.Clone(m.Tables)
	for t, table := range m.Tables {
		var rows []engine.Row
		for _, row := range table.Rows {
			here := where{onMember: at.onMember && (row.Cluster != "" || !command.OnMembers()), isPod: at.isPod && (len(m.Kinds) == 1 || slices.Contains(table.Columns, "RESTARTS"))}
			switch {
			case !w.isOf(row.Subject):
			case w.coversAll(here):
				continue
			default:
				row.Optional = row.Optional || slices.Contains(m.open, w.object) && (here.onMember || here.isPod)
				row.Cells = slices.Clone(row.Cells)
				for i, column := range table.Columns {
					if w.covers(cmp.Or(fields[column], column), here) || isDaemon && column == "DESIRED" {
						row.Cells[i] = maskedCell(row.Cells[i], column, w, here)
						m.note(w)
					}
				}
			}
			rows = append(rows, row)
		}
		m.Tables[t].Rows = rows
	}
}

// maskedCell keeps what a manifest says of "2/3": how many replicas or containers there should be.
func maskedCell(cell engine.Cell, column string, w withheld, at where) engine.Cell {
	_, wanted, isFraction := strings.Cut(cell.Text, "/")
	keepsWanted := w.values == timeline.Status || w.values == timeline.Placement || w.values == timeline.Counts && at.isPod
	switch {
	case w.values == timeline.Counts && at.isPod && column == "STATUS":
		return cell
	case column == "READY" && isFraction && keepsWanted && cell.Text != engine.Masked:
		return engine.Cell{Text: engine.Masked + "/" + wanted, Kind: engine.CellUnknown}
	}
	return engine.Cell{Text: engine.Masked, Kind: engine.CellUnknown}
}

// maskObjects is for all but tables.
func (m *masked) maskObjects(command engine.Command, w withheld, at where) {
	paths, isPart := documentPaths[w.values]
	mayLackLines := w.values == timeline.Counts && (at.isPod || at.onMember)
	switch {
	case len(m.Documents) > 0 && mayLackLines && len(timeline.NamesIn(command)) == 0:
		m.takeAll(w)
	case len(m.Documents) > 0:
		if !isPart {
			paths = []string{""}
		}
		m.maskDocument(w, paths)
	case command.Verb == engine.VerbDescribe || m.EventReasons != nil:
		m.maskDescriptions(w, at)
	case mayLackLines || command.Format() != "name" && w.covers(cmp.Or(command.Template(), "status"), at):
		m.takeAll(w)
	}
}

func (m *masked) maskDocument(w withheld, paths []string) {
	document := m.Documents[0]
	for _, item := range document.Items {
		if !w.isOf(item.Subject) {
			continue
		}
		m.note(w)
		for _, path := range paths {
			document.Unknown = append(slices.Clip(document.Unknown), strings.Trim(item.Path+"."+path, "."))
		}
	}
	m.Documents = slices.Concat([]engine.Document{document}, m.Documents[1:])
}

func (m *masked) maskDescriptions(w withheld, at where) {
	m.note(w)
	if w.covers("status", at) && m.EventReasons != nil {
		m.EventReasons = []string{}
	}
	m.Descriptions = slices.Clone(m.Descriptions)
	for d, description := range m.Descriptions {
		fields := slices.Clone(description.Fields)
		for i, field := range fields {
			if w.covers(strings.Join(field.Path, "."), at) {
				fields[i].Cell = engine.Cell{Text: engine.Masked, Kind: engine.CellUnknown}
			}
		}
		m.Descriptions[d].Fields = fields
	}
}
