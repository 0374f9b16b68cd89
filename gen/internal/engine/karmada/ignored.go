package karmada

import (
	"slices"

	"github.com/docproof/docproof/gen/internal/engine"
)

// bearing notes which inputs have had a hand in any simulation of a request. In doubt, they have.
type bearing struct {
	// readsClock is set once a controller has set a timer or evicted.
	readsClock bool
	// readsRoom is set once free room has decided where a binding goes or whether a pod runs, or a command may have shown it.
	readsRoom bool
}

// ignored counts room as a matter of time too, since the scheduler's reservations run out.
func (e *explorer) ignored() engine.Ignored {
	return engine.Ignored{Room: e.hasCommands && !e.readsRoom, Waits: e.hasCommands && !e.readsRoom && !e.readsClock}
}

// kindsShowingRoom have the clusters' room, or list clusters in the order that the scheduler has sorted them in by their room.
var kindsShowingRoom = []string{clusterKind.Kind, bindingKind.Kind, clusterBindingKind.Kind, "Event", "Node"}

func (b *bearing) noteReply(command engine.Command, reply engine.Reply) {
	showsRoom := command.Verb == engine.VerbDescribe || slices.ContainsFunc(reply.Kinds, func(kind string) bool { return slices.Contains(kindsShowingRoom, kind) })
	b.readsRoom = b.readsRoom || showsRoom
}
