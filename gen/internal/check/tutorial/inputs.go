package tutorial

import (
	"bytes"
	"cmp"
	"slices"
	"strings"

	"github.com/docproof/docproof/gen/internal/diag"
	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/parse/args"
	"github.com/docproof/docproof/gen/internal/parse/timeline"
	"github.com/docproof/docproof/gen/internal/util/jsontree"
)

// inputs are the fleet and the settings that a timeline is run with.
type inputs struct {
	settings engine.Settings
	places   []args.Place
	// written are the Cluster objects that the page shows.
	written []engine.Object
	// isGiven is set if the project or the page says which clusters there are, hasTraits if it gives them labels or
	// locations, and hasCapacity if it says how much room all have.
	isGiven, hasTraits, hasCapacity bool
	// objects are all that the timeline applies, and workload is the one that a directive's steps act on.
	objects  []timeline.Object
	workload engine.Ref
}

// assume settles the inputs, once.
func (c *checker) assume(first diag.Span) error {
	if c.inputs != nil {
		return nil
	}
	in, values := &inputs{objects: c.ObjectsAfter(len(c.Steps))}, c.ArgsIn(diag.Span{Start: c.Begins, End: first.Start})
	for _, statement := range c.Statements {
		if statement.Claim != nil && len(statement.Claim.Steps) > 0 {
			values.Object = cmp.Or(statement.Claim.Object, values.Object)
		}
	}
	for _, object := range slices.Backward(in.objects) {
		if values.Object.Names(object.Ref) || object.IsWorkload() && !values.Object.Names(in.workload) {
			in.workload = object.Ref
		}
	}
	c.inputs = in
	c.assumeFleet(values.Clusters)
	var err error
	in.settings, err = c.settingsWith(values.Settings)
	return err
}

// settingsWith adds what the page tells its reader to turn on.
func (c *checker) settingsWith(given engine.Settings) (engine.Settings, error) {
	var settings engine.Settings
	if bytes.Contains(c.Source, []byte("local-up-karmada.sh")) {
		settings.Profile = engine.ProfileLocalUp
	}
	for _, named := range timeline.TurnedOn(c.Source) {
		known, err := c.Runner.Knows(c.ctx, named)
		if err != nil {
			return settings, err
		}
		if known {
			settings = named.Over(settings)
		}
	}
	return given.Over(settings), nil
}

var localUpMembers = []string{"member1", "member2", "member3"}

// assumeFleet takes the clusters that the page lists, else those that are configured, and adds any that it names.
func (c *checker) assumeFleet(configured []args.Place) {
	in := c.inputs
	for _, document := range c.Fleet {
		in.written = append(in.written, document.Object)
	}
	names := slices.Clone(c.Listed)
	if len(names) == 0 {
		for _, place := range configured {
			names = append(names, place.Name)
		}
	}
	for _, cluster := range in.written {
		names = append(names, cluster.Name)
	}
	isNamed := func(name string) bool { return slices.Contains(c.Clusters, name) }
	in.isGiven = len(names) > 0
	switch {
	case len(c.Clusters) > 0 && !slices.ContainsFunc(names, isNamed) && in.isGiven:
		names, in.isGiven = nil, false // the page is about other clusters than the project's
	case !in.isGiven && (len(c.Clusters) == 0 || slices.ContainsFunc(localUpMembers, isNamed)):
		names, in.isGiven = slices.Clone(localUpMembers), bytes.Contains(c.Source, []byte("local-up-karmada.sh"))
	}
	in.isGiven = in.isGiven && !slices.ContainsFunc(c.Clusters, func(name string) bool { return !slices.Contains(names, name) })
	in.hasCapacity, in.hasTraits = true, len(in.written) > 0
	for _, name := range slices.Compact(slices.Sorted(slices.Values(append(names, c.Clusters...)))) {
		place := args.Place{Name: name}
		if at := slices.IndexFunc(configured, func(place args.Place) bool { return place.Name == name }); at >= 0 {
			place = configured[at]
		}
		in.places = append(in.places, place)
		in.hasCapacity = in.hasCapacity && (len(place.Resources) > 0 || slices.ContainsFunc(in.written, func(cluster engine.Object) bool {
			return cluster.Name == name && bytes.Contains(cluster.JSON, []byte(`"allocatable"`))
		}))
		in.hasTraits = in.hasTraits || len(place.Labels)+len(place.Zones) > 0 || place.Provider+place.Region != ""
	}
}

func (in *inputs) names() (names []string) {
	for _, place := range in.places {
		names = append(names, place.Name)
	}
	return names
}

// fleet returns the clusters. Unlimited ones have plenty of everything that the page's pods ask for.
func (in *inputs) fleet(unlimited bool) []args.Place {
	if !unlimited {
		return in.places
	}
	plenty := map[string]string{"pods": "100000", "cpu": "1M", "memory": "1Pi"}
	for _, object := range in.objects {
		jsontree.Walk(jsontree.DecodeMap(object.JSON), func(path jsontree.Path, _ jsontree.Value) {
			if n := len(path); n > 2 && path[n-3] == "resources" && (strings.Contains(path[n-1], "/") || path[n-1] == "ephemeral-storage") {
				plenty[path[n-1]] = "1P"
			}
		})
	}
	places := slices.Clone(in.places)
	for i := range places {
		places[i].Resources = plenty
	}
	return places
}
