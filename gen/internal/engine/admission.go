package engine

import (
	"encoding/json"

	"github.com/docproof/docproof/gen/internal/diag/reason"
)

// Admission is what an API server makes of one object.
type Admission struct {
	// Unchecked, if set, is why the object cannot be judged, such as a third-party kind with no CRD.
	// It is stored as written, and can still be propagated.
	Unchecked reason.Reason `json:"unchecked,omitzero"`
	// Unsupported, if set, names something that docproof does not run and that could change or reject the object,
	// such as a webhook. The other fields then say what happens without it, and support no verdict.
	Unsupported string `json:"unsupported,omitempty"`
	// Assumed lists the ServiceAccount and classes that a Pod names and the example does not show. They are taken to exist.
	Assumed []Ref `json:"assumed,omitempty"`
	// Faults holds all of the object's faults, warnings included.
	Faults []Fault `json:"faults,omitempty"`
	// Stored is the object as the server would return it. It is empty if the object is refused.
	// Cluster and Node objects keep their status.
	Stored Object `json:"stored,omitzero"`
	// Stages holds the object after each step that changed it, in order; the last equals Stored.
	// It is empty if the engine cannot see the steps.
	Stages []Stage `json:"stages,omitempty"`
}

// LacksCRD reports whether the object is unchecked only because its kind has no definition here.
func (a Admission) LacksCRD() bool { return a.Unchecked.Code == reason.NoCRD }

// Rejected reports whether any fault keeps the object from being stored.
func (a Admission) Rejected() bool {
	for _, fault := range a.Faults {
		if fault.Kind.Rejects() {
			return true
		}
	}
	return false
}

// Stage is an object as one step of admission left it.
type Stage struct {
	By   Setter          `json:"by"`
	JSON json.RawMessage `json:"json"`
}

// Setter names what gave a field its value.
type Setter string

// The setters. The first stage is always SetByExample: the object as written.
const (
	SetByExample Setter = "example"
	// SetBySchema is a default in a CRD.
	SetBySchema Setter = "schema"
	// SetByServer is the API server's own code.
	SetByServer  Setter = "server"
	SetByWebhook Setter = "webhook"
)

// FaultKind classifies a fault.
type FaultKind string

// The kinds of fault.
const (
	UnknownField FaultKind = "unknown-field"
	WrongType    FaultKind = "wrong-type"
	// Missing is a required field that is absent or empty.
	Missing    FaultKind = "missing"
	Invalid    FaultKind = "invalid"
	RemovedAPI FaultKind = "removed-api"
	// TooLarge is an object past a stated limit. It is not judged further.
	TooLarge FaultKind = "limit"
	// Deprecated is a warning from upstream.
	Deprecated FaultKind = "deprecated"
	// GatedOff is a field that is accepted and needs a feature gate that is off.
	GatedOff FaultKind = "gated-off"
)

// Rejects reports whether a fault of this kind keeps an object from being stored.
func (k FaultKind) Rejects() bool { return k != Deprecated && k != GatedOff }

// Fault is one objection to an object.
type Fault struct {
	Kind FaultKind `json:"kind"`
	// Path is the field, like spec.a[0].b or metadata.labels[a.b/c]. It is empty if upstream names none.
	Path string `json:"path,omitempty"`
	// Message is upstream's own wording, on one line, with the path in it.
	Message string `json:"message"`
	// Help is our advice, such as the right spelling, the right parent or the successor API.
	Help string `json:"help,omitempty"`
	// Respelling is the key (for UnknownField) or the value (for a misspelt kind) that was probably meant.
	Respelling string `json:"respelling,omitempty"`
	// Gate is the feature gate of Karmada's that a GatedOff field needs.
	Gate string `json:"gate,omitempty"`
	// FitsStatus is set for an unknown field that the object's status could have.
	FitsStatus bool `json:"fitsStatus,omitempty"`
	// FitsBelow is set for an unknown field that would fit, with its value, deeper below the mapping that has it.
	FitsBelow bool `json:"fitsBelow,omitempty"`
	// Absence is set if the fault is that something is not written.
	Absence Absence `json:"absence,omitempty"`
	// Reason is empty unless the fault is a field error. The fields after it let callers ignore Message's wording.
	Reason Reason `json:"reason,omitempty"`
	// WantType is the JSON type that the field must have, such as "array" or "object".
	WantType string `json:"wantType,omitempty"`
	// Incomplete is set if upstream asks for more than is written, and for nothing to be taken away.
	Incomplete bool `json:"incomplete,omitempty"`
	// When is the key of another field whose value makes the rule apply.
	When string `json:"when,omitempty"`
	// Limit is the resource, such as "cpu", whose limit a request is compared with.
	Limit string `json:"limit,omitempty"`
}

// Absence says why something that is not written is needed.
type Absence string

// The causes.
const (
	// Omitted is what the kind always needs there.
	Omitted Absence = "omitted"
	// Demanded is needed because of another field, which is written.
	Demanded Absence = "demanded"
	// Defaulted is a field whose default the server fills in and then rejects.
	Defaulted Absence = "defaulted"
)

// Reason is the type of upstream's field error, as in a StatusCause: FieldValueInvalid, FieldValueRequired and so on.
type Reason string

// The reasons that callers act on. Upstream reports a selector that misses its own pods as FieldValueInvalid.
const (
	ReasonNotFound         Reason = "FieldValueNotFound"
	ReasonSelectorMismatch Reason = "SelectorMismatch"
)

// IsAboutValue reports whether a field error says that no object could have that value in that field.
func (r Reason) IsAboutValue() bool { return r == "FieldValueInvalid" || r == "FieldValueNotSupported" }
