package kubectl

import (
	"errors"
	"maps"
	"regexp"
	"slices"
	"strings"

	karmadaevents "github.com/karmada-io/karmada/pkg/events"

	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/util/jsontree"
)

// The reasons of the events that are recorded here.
const (
	scheduled         = "Scheduled"
	failedScheduling  = "FailedScheduling"
	scalingReplicaSet = "ScalingReplicaSet"
)

var (
	karmadaReasons = []string{karmadaevents.EventReasonScheduleBindingSucceed, karmadaevents.EventReasonScheduleBindingFailed}
	podControl     = []string{"SuccessfulCreate", "SuccessfulDelete", "FailedCreate"}
)

func (r *run) listsEvents() bool {
	return r.Verb == engine.VerbEvents || r.Verb == engine.VerbGet && slices.Equal(r.reply.Kinds, []string{eventKind.Kind})
}

func (r *run) readEventList() error {
	if r.Format() != "" || r.Tool == engine.Karmadactl {
		return errors.New("events are compared only in the usual table of kubectl")
	}
	if r.isControlPlane(r.Member) {
		r.addEvents(karmadaReasons)
	} else {
		r.addEvents(append(r.schedulerReasons(r.Member), scalingReplicaSet))
	}
	return nil
}

// noteEvents adds the events of some objects that have been described.
func (r *run) noteEvents(subjects []target) {
	var reasons []string
	for _, t := range subjects {
		switch kind := t.resource.GroupKind(); {
		case r.isControlPlane(t.cluster) && (!t.resource.IsKarmada() || isBinding(t.resource)):
			reasons = karmadaReasons
		case r.isControlPlane(t.cluster) || !r.knowsStatus(t):
			return
		case kind == podKind:
			reasons = r.schedulerReasons(t.cluster)
		case kind == deploymentKind && t.cluster == "":
			reasons = []string{scalingReplicaSet}
		case kind == replicaSetKind || kind.Kind == "DaemonSet" || kind.Kind == "Job":
			reasons = podControl
		}
	}
	r.addEvents(reasons)
}

// schedulerReasons has FailedScheduling only if all that the scheduler goes by is known.
func (r *run) schedulerReasons(cluster string) []string {
	if r.doubtsOf(cluster).Nodes.Complete && r.placesAll(cluster) {
		return []string{scheduled, failedScheduling}
	}
	return []string{scheduled}
}

// placesAll reports whether it is known of every pod where it is.
func (r *run) placesAll(cluster string) bool {
	return !slices.Contains(slices.Collect(maps.Values(r.doubtsOf(cluster).Placed)), false)
}

// generatedParts matches what controllers add to names. An event may name a pod that has gone, and so was not seen.
var generatedParts = regexp.MustCompile(`-[bcdfghj-np-tv-xz24-9]{5,10}\b`)

func (r *run) addEvents(reasons []string) {
	mask := func(text string) string { return generatedParts.ReplaceAllString(text, "-"+engine.Masked) }
	if r.sampling {
		mask = r.textSample(r.targets...)
	}
	// The steps of a rollout turn on when each pod becomes ready.
	scaled := map[string]string{}
	for _, t := range r.targets {
		text := func(path ...string) string { return jsontree.At[string](t.object.Object, path...) }
		if words := strings.Fields(text("message")); t.resource.GroupKind() == eventKind && text("reason") == scalingReplicaSet && len(words) > 4 {
			if before := scaled[text("involvedObject", "name")]; before != "" && before != words[4] || t.cluster != "" {
				reasons = slices.DeleteFunc(slices.Clone(reasons), func(reason string) bool { return reason == scalingReplicaSet })
			}
			scaled[text("involvedObject", "name")] = words[4]
		}
	}
	r.reply.EventReasons = reasons
	for _, t := range r.targets {
		text := func(path ...string) string { return jsontree.At[string](t.object.Object, path...) }
		if t.resource.GroupKind() != eventKind || !slices.Contains(reasons, text("reason")) {
			continue
		}
		about := jsontree.At[jsontree.Map](t.object.Object, "involvedObject")
		event := engine.Event{Type: text("type"), Reason: text("reason"), From: text("source", "component"), Message: text("message"), Object: engine.Ref{
			APIVersion: jsontree.At[string](about, "apiVersion"), Kind: jsontree.At[string](about, "kind"),
			Namespace: jsontree.At[string](about, "namespace"), Name: jsontree.At[string](about, "name"),
		}}
		if event.Reason == scheduled && (r.unplaced || !r.placesAll(t.cluster)) {
			event.Message = event.Message[:strings.LastIndex(event.Message, " ")+1] + engine.MaskedUnknown
		}
		if !r.isControlPlane(t.cluster) {
			event.Message, event.Object.Name = mask(event.Message), mask(event.Object.Name)
		}
		if r.sampling {
			event.Age = r.ageOf(t)
		}
		if !slices.Contains(r.reply.Events, event) {
			r.reply.Events = append(r.reply.Events, event)
		}
	}
}
