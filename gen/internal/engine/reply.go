package engine

import (
	"encoding/json"
	"regexp"
	"slices"
	"strings"
)

// Reply is what a Command prints. In all of its text, Masked or one of its forms stands for what differs from run to run.
type Reply struct {
	// Unsupported, if set, is why there is no reply. A command that writes may then have changed anything that it names.
	Unsupported string `json:"unsupported,omitempty"`

	// Kinds are those that the command's types and manifests stand for, whether or not there are such objects.
	Kinds []string `json:"kinds,omitempty"`

	// Tables come from get: one for each kind that has rows.
	Tables []Table `json:"tables,omitempty"`
	// Documents come from -o yaml and -o json. Several objects make one document of the kind List.
	Documents []Document `json:"documents,omitempty"`
	// Lines are plain text: "deployment.apps/web created", "No resources found", -o name and -o jsonpath.
	Lines []Line `json:"lines,omitempty"`
	// Open is set when a real cluster may print lines about other pods than these.
	Open bool `json:"open,omitempty"`
	// Elsewhere are the names of pods that are sure not to be on the node that is drained.
	Elsewhere []string `json:"elsewhere,omitempty"`
	// Guessed are the kinds that the command deals with whose CRDs are not known, so that a real server may refuse anything of them.
	Guessed []Ref `json:"guessed,omitempty"`
	// Errors are the tool's error messages.
	Errors []string `json:"errors,omitempty"`
	// Advice are the further lines of the errors, which authors often leave out.
	Advice []string `json:"advice,omitempty"`
	// Rejected is set when Errors are the faults of validation. Which of them a server finds has changed between releases.
	Rejected bool `json:"rejected,omitempty"`
	// Missing are the objects that the command names and that do not exist. Each has an entry in Errors.
	Missing []Ref `json:"missing,omitempty"`

	// Descriptions come from describe: one for each object.
	Descriptions []Description `json:"descriptions,omitempty"`
	// Events come from describe and from a list of events. They are all the events so far that have one of EventReasons.
	Events       []Event  `json:"events,omitempty"`
	EventReasons []string `json:"eventReasons,omitempty"`

	// Uncounted are the workloads of which a real cluster may list more or fewer pods.
	Uncounted []Ref `json:"uncounted,omitempty"`
	// Divisions are the workloads that bear on the reply, and whose shares turn on the clusters' capacity.
	Divisions []Division `json:"divisions,omitempty"`
	// Later holds the distinct replies that a command that Reads would get after a pending cron rule or
	// toleration has acted, in order of time. The branch itself does not move on.
	Later []Reply `json:"later,omitempty"`
	// AfterSeconds is set in an entry of Later: a wait of that length gives it. Bindings are then those of State at that moment.
	AfterSeconds int64     `json:"afterSeconds,omitempty"`
	Bindings     []Binding `json:"bindings,omitempty"`

	// Sample is set if the command asks for one.
	Sample *Sample `json:"sample,omitempty"`
}

// Line is a line of text.
type Line struct {
	Text string `json:"text"`
	// Also holds what is as right: the wording of another release of the tool, or a binding's clusters in another order.
	Also []string `json:"also,omitempty"`
	// AnyOrder is set if its words come in the order of names that are generated.
	AnyOrder bool `json:"anyOrder,omitempty"`
	// Ordered is set if its place among the lines that have this too is the same in every run, and has meaning.
	Ordered bool `json:"ordered,omitempty"`
	// Unknown is set if a real cluster may print another line in its place, or none.
	Unknown bool `json:"unknown,omitempty"`
	// Subject is as in a Row. It is zero if the line is about no object, or about several.
	Subject Ref `json:"subject,omitzero"`
}

// Matches reports whether a pasted line is this one.
func (l Line) Matches(pasted string) bool {
	if l.AnyOrder && hasSameWords(l.Text, pasted) {
		return true
	}
	for _, text := range append([]string{l.Text}, l.Also...) {
		if Fits(text, pasted) {
			return true
		}
	}
	return false
}

func hasSameWords(text, pasted string) bool {
	words := strings.Fields(text)
	for word := range strings.FieldsSeq(pasted) {
		at := slices.Index(words, word)
		if at < 0 {
			at = slices.IndexFunc(words, func(printed string) bool { return Fits(printed, word) })
		}
		if at < 0 {
			return false
		}
		words = slices.Delete(words, at, at+1)
	}
	return len(words) == 0
}

// Table is the rows of one kind.
type Table struct {
	// Columns are the headers, as printed. They are given even with --no-headers.
	Columns []string `json:"columns"`
	Rows    []Row    `json:"rows"`
}

// Row is one object.
type Row struct {
	// Cells is parallel to Table.Columns.
	Cells []Cell `json:"cells"`
	// Cluster is the member that holds the object. It is empty for the control plane.
	Cluster string `json:"cluster,omitempty"`
	// Subject is the object, or the workload that a pod, a ReplicaSet, a binding or a Work stands for.
	Subject Ref `json:"subject,omitzero"`
	// Optional is set for what every cluster has, and authors leave out: the Service kubernetes, say.
	Optional bool `json:"optional,omitempty"`
	// Updated is set for a workload that has been changed since it was made, so that its age is not that of its pods.
	Updated bool `json:"updated,omitempty"`
}

// Cell is one value in a table.
type Cell struct {
	Text string   `json:"text"`
	Kind CellKind `json:"kind,omitempty"`
	// Also holds what is as right, as in a Line.
	Also []string `json:"also,omitempty"`
	// Keys is for CellLabels.
	Keys []string `json:"keys,omitempty"`
}

// CellKind says how much of a cell is the same in every run.
type CellKind string

// The kinds of cell.
const (
	// CellExact is the same in every run.
	CellExact CellKind = ""
	// CellAge is a time, or the time since one.
	CellAge CellKind = "age"
	// CellGenerated has Masked in place of a name's suffix, an address, a port or an id.
	CellGenerated CellKind = "generated"
	// CellUnknown comes from something that does not run here, such as a pod's restarts or a cluster's version.
	// If its text has Masked in it, the rest of that text is known.
	CellUnknown CellKind = "unknown"
	// CellLabels is a list of labels, of which those with one of Cell.Keys are known.
	CellLabels CellKind = "labels"
)

// Matches reports whether a pasted cell can be this one.
func (c Cell) Matches(pasted string) bool {
	switch {
	case c.Kind == CellAge:
		return IsAge(pasted)
	case c.Kind == CellUnknown && !HasMask(c.Text):
		return true
	case c.Kind == CellLabels:
		return c.matchesLabels(pasted)
	}
	return Line{Text: c.Text, Also: c.Also}.Matches(pasted)
}

func (c Cell) matchesLabels(pasted string) bool {
	stated, actual := LabelsIn(pasted), LabelsIn(c.Text)
	return !slices.ContainsFunc(c.Keys, func(key string) bool {
		value, shown := stated[key]
		want, has := actual[key]
		return shown && (!has || !Fits(want, value)) || !shown && has && !IsElided(pasted) && (len(stated) > 0 || !HasPlaceholder(pasted))
	})
}

// LabelsIn reads labels as kubectl lists them. It passes over whatever has no equals sign.
func LabelsIn(list string) map[string]string {
	labels := map[string]string{}
	for label := range strings.SplitSeq(list, ",") {
		if key, value, isLabel := strings.Cut(strings.TrimSpace(label), "="); isLabel && !IsElided(label) {
			labels[key] = value
		}
	}
	return labels
}

// IsElided reports whether an author has left out a part of a value.
func IsElided(text string) bool {
	return strings.Contains(text, "...") || strings.Contains(text, "…")
}

// MatchesMasked reports whether pasted is text with one word in place of each Masked. After a hyphen
// the word has no hyphen itself, so that the pods of web are not taken for those of web-canary.
// It finds the object that a name stands for. Whether a pasted value is right is for Fits to say.
func MatchesMasked(text, pasted string) bool {
	if !strings.Contains(text, Masked) {
		return text == pasted
	}
	if text == Masked {
		return true
	}
	masked := regexp.QuoteMeta(Masked)
	pattern := strings.NewReplacer("-"+masked, `-[^\s-]+`, masked, `\S+`).Replace(regexp.QuoteMeta(strings.ToValidUTF8(text, "?")))
	matched, _ := regexp.MatchString("^"+pattern+"$", pasted) // quoted text is a valid pattern
	return matched
}

// Document is an object, or a List of them.
type Document struct {
	JSON json.RawMessage `json:"json"`
	// Unknown lists the fields, like status or items[0].status.conditions, under which a real cluster may show
	// anything. Elsewhere a real cluster shows what JSON has. The empty path is the whole document.
	Unknown []string `json:"unknown,omitempty"`
	// Unordered are the lists whose items may change places.
	Unordered []string `json:"unordered,omitempty"`
	// Items are the objects in it.
	Items []Item `json:"items,omitempty"`
}

// Item is an object in a Document.
type Item struct {
	// Path is like items[0], or empty if the object is the whole document. In Document.Unknown it covers the object.
	Path string `json:"path,omitempty"`
	// Cluster and Subject are as in a Row.
	Cluster string `json:"cluster,omitempty"`
	Subject Ref    `json:"subject"`
}

// Description is what describe says of one object.
type Description struct {
	Subject Ref     `json:"subject"`
	Fields  []Field `json:"fields"`
	// Open is set if a real one may have any other key at its top.
	Open bool `json:"open,omitempty"`
}

// Field is a line of a description. The items of a list are fields with the same path.
type Field struct {
	// Path holds the keys of the lines above it that are less indented, and then its own.
	Path []string `json:"path"`
	Cell
}

// Event is what a controller recorded about an object.
type Event struct {
	Object  Ref    `json:"object"`
	Type    string `json:"type"`
	Reason  string `json:"reason"`
	From    string `json:"from"`
	Message string `json:"message"`
	// Age is set only in a Sample.
	Age string `json:"age,omitempty"`
}

// Division is a workload whose shares another capacity could change.
type Division struct {
	Workload Ref `json:"workload"`
	// Replicas is the total, and Eligible the clusters that could get a share of it.
	Replicas int32    `json:"replicas"`
	Eligible []string `json:"eligible"`
}

// Error makes a rejection the error of a write that admission rejects.
func (r *Rejection) Error() string {
	var messages []string
	for _, fault := range r.Faults {
		if fault.Kind.Rejects() {
			messages = append(messages, fault.Message)
		}
	}
	return strings.Join(messages, "; ")
}
