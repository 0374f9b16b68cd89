package explain

import (
	"bytes"
	"slices"

	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/parse/args"
	"github.com/docproof/docproof/gen/internal/scenario"
)

func (q *inquiry) hasClusters() bool {
	return len(q.Args.Clusters)+len(q.written.Where(engine.Ref.IsCluster)) > 0
}

// clusters returns those of the argument, or else those that a report lists or gives room. It is empty if all is to be assumed.
func (q *inquiry) clusters(written *scenario.Scenario) []args.Place {
	if q.hasClusters() {
		return q.Args.Clusters
	}
	places := slices.Clone(q.shown.clusters)
	for _, stated := range q.room {
		at := indexOf(places, stated.Name)
		if at >= 0 {
			places[at].Resources = stated.Resources
		} else if len(q.shown.clusters) == 0 {
			places = append(places, stated)
		}
	}
	if len(places) == 0 {
		return nil
	}
	known := written.WithObjects(written.Objects)
	known.KnownClusters = namesOf(places)
	for _, assumed := range known.AssumedFleet() {
		if q.shown.clusterLabels {
			assumed.Labels = nil
		}
		at := indexOf(places, assumed.Name)
		switch {
		case at >= 0 && len(assumed.Traits()) > 0:
			q.note("The labels, regions, zones and providers that the report does not show are assumed from the policies; see Inputs")
			assumed.Resources = places[at].Resources
			if q.shown.clusterLabels {
				assumed.Labels = places[at].Labels
			}
			places[at] = assumed
		case at < 0 && len(q.shown.clusters) == 0 && q.policiesName(assumed.Name):
			places = append(places, assumed)
		}
	}
	return places
}

func (q *inquiry) policiesName(cluster string) bool {
	return slices.ContainsFunc(q.written.Where(isPolicy), func(policy *scenario.Object) bool { return bytes.Contains(policy.JSON, []byte(`"`+cluster+`"`)) })
}

func indexOf(places []args.Place, name string) int { return slices.Index(namesOf(places), name) }

func namesOf(places []args.Place) (names []string) {
	for _, place := range places {
		names = append(names, place.Name)
	}
	return names
}
