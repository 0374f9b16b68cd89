package kubectl

import (
	"errors"
	"slices"

	"github.com/karmada-io/karmada/pkg/events"
)

// describe answers with the scheduler's events alone.
func (r *run) describe() error {
	listings, _, err := r.read()
	if err != nil {
		return err
	}
	reasons := []string{events.EventReasonScheduleBindingSucceed, events.EventReasonScheduleBindingFailed}
	for _, l := range listings {
		for _, t := range l.found {
			if t.cluster != "" || t.resource.isKarmada() && !isBinding(t.resource) {
				return errors.New("of describe, only the scheduling events of a resource template or a binding are checked")
			}
			r.reply.EventReasons = reasons
			for _, event := range r.plane.Events() {
				if event.Object.Same(t.ref()) && slices.Contains(reasons, event.Reason) && !slices.Contains(r.reply.Events, event) {
					r.reply.Events = append(r.reply.Events, event)
				}
			}
		}
	}
	if r.reply.EventReasons == nil && len(r.reply.Errors) == 0 {
		return errors.New("there is no object to describe")
	}
	return nil
}
