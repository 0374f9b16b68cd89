package scenario

import (
	"fmt"
	"regexp"
	"slices"

	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/parse/args"
	"github.com/docproof/docproof/gen/internal/util/jsontree"
)

// fleet is a set of assumed clusters, as it is put together. It only has to make a policy's result worth
// reading: which of its clusters the policy then picks is for the scheduler to say.
type fleet struct {
	places []*args.Place
	// outside holds the clusters that are there to be passed over.
	outside map[*args.Place]bool
	// reserved holds the names that the policies use, so that no made-up cluster takes one.
	reserved map[string]bool
	// known holds the clusters that the workload is known to be on.
	known []*args.Place
}

const defaultFleetSize = 3

// A name that no cluster can have is left out of the fleet, and so matches nothing.
var possibleName = regexp.MustCompile(`^[a-z0-9]([-a-z0-9]{0,46}[a-z0-9])?$`)

func assumeFleet(policies, overrides []*Object, known ...string) []args.Place {
	f := fleet{outside: map[*args.Place]bool{}, reserved: map[string]bool{}}
	f.known = f.allNamed(known)
	for _, policy := range policies {
		jsontree.Walk(policy.Tree["spec"], func(path jsontree.Path, value jsontree.Value) {
			if name, ok := value.(string); ok && slices.Contains(path, "exclude") {
				f.reserved[name] = true
			}
		})
	}
	for _, policy := range policies {
		f.addFor(jsontree.At[jsontree.Map](policy.Tree, "spec", "placement"))
	}
	for len(policies) == 0 && len(f.places) < defaultFleetSize {
		f.another()
	}
	for _, override := range overrides {
		for _, rule := range append(jsontree.Maps(override.Tree, "spec", "overrideRules"), jsontree.At[jsontree.Map](override.Tree, "spec")) {
			f.target(jsontree.At[jsontree.Map](rule, "targetCluster"), f.eligible())
		}
	}
	places := make([]args.Place, len(f.places))
	for i, place := range f.places {
		places[i] = *place
	}
	return places
}

func (f *fleet) named(name string) *args.Place {
	if i := slices.IndexFunc(f.places, func(place *args.Place) bool { return place.Name == name }); i >= 0 {
		return f.places[i]
	}
	place := &args.Place{Name: name, Labels: map[string]string{}}
	f.places = append(f.places, place)
	return place
}

func (f *fleet) allNamed(names []string) []*args.Place {
	var places []*args.Place
	// One past the limit is enough for the engine to refuse the fleet.
	for _, name := range names[:min(len(names), engine.MaxClusters+1)] {
		if possibleName.MatchString(name) {
			places = append(places, f.named(name))
		}
	}
	return places
}

func (f *fleet) another() *args.Place {
	for i := 1; ; i++ {
		name := fmt.Sprintf("member%d", i)
		if !f.reserved[name] && !slices.ContainsFunc(f.places, func(place *args.Place) bool { return place.Name == name }) {
			return f.named(name)
		}
	}
}

func (f *fleet) eligible() []*args.Place {
	return slices.DeleteFunc(slices.Clone(f.places), func(place *args.Place) bool { return f.outside[place] })
}

// addFor adds the clusters that one placement needs.
func (f *fleet) addFor(placement jsontree.Map) {
	terms := jsontree.Maps(placement, "clusterAffinities")
	for _, term := range slices.Clone(terms) {
		terms = append(terms, jsontree.Maps(term, "overflowAffinities")...)
	}
	if len(terms) == 0 {
		terms = []jsontree.Map{jsontree.At[jsontree.Map](placement, "clusterAffinity")}
	}
	weights := jsontree.Maps(placement, "replicaScheduling", "weightPreference", "staticWeightList")
	var weighted []*args.Place
	for _, term := range terms {
		f.allNamed(jsontree.Strings(term, "clusterNames"))
	}
	for _, weight := range weights {
		weighted = append(weighted, f.allNamed(jsontree.Strings(weight, "targetCluster", "clusterNames"))...)
	}

	spread := readSpread(placement)
	var chosen []*args.Place
	for i, term := range terms {
		if i > 0 {
			weighted = nil
		}
		group := f.group(term, weighted, spread.clusters, len(terms) == 1)
		spread.distribute(group)
		chosen = append(chosen, group...)
	}
	for _, weight := range weights {
		chosen = f.target(jsontree.At[jsontree.Map](weight, "targetCluster"), chosen)
	}
	if last := terms[len(terms)-1]; hasSelector(last) && len(jsontree.Strings(last, "clusterNames")) == 0 && len(f.outside) == 0 {
		outsider := f.another()
		f.outside[outsider] = true
		violateSelector(outsider, last)
	}
}

// group returns the clusters that one affinity term is meant to pick, at least as many as wanted if it names none.
func (f *fleet) group(term jsontree.Map, weighted []*args.Place, wanted int, alone bool) []*args.Place {
	excluded := f.allNamed(jsontree.Strings(term, "exclude"))
	names := jsontree.Strings(term, "clusterNames")
	group := f.allNamed(names)
	if len(names) == 0 {
		group = weighted
		if len(group) == 0 && !hasSelector(term) {
			group = f.eligible()
		} else if len(group) == 0 && alone {
			group = f.known
		}
	}
	group = slices.DeleteFunc(slices.Clone(group), func(place *args.Place) bool { return slices.Contains(excluded, place) })
	switch {
	case len(names) > 0:
		wanted = 0
	case len(group) > 0:
	case hasSelector(term) && alone:
		wanted = max(wanted, 2)
	case hasSelector(term) || len(excluded) > 0:
		wanted = max(wanted, 1)
	default:
		wanted = max(wanted, defaultFleetSize)
	}
	for len(group) < wanted {
		group = append(group, f.another())
	}
	for i, place := range slices.Concat(group, excluded) {
		matchSelector(place, term, i)
	}
	return group
}

// target makes sure that a weight or an override rule has a cluster, and returns the candidates that are left.
func (f *fleet) target(term jsontree.Map, candidates []*args.Place) []*args.Place {
	if names := jsontree.Strings(term, "clusterNames"); len(names) > 0 || !hasSelector(term) {
		for i, place := range f.allNamed(names) {
			matchSelector(place, term, i)
		}
		return candidates
	}
	if len(candidates) == 0 {
		candidates = []*args.Place{f.another()}
	}
	matchSelector(candidates[0], term, 0)
	return candidates[1:]
}

func hasSelector(term jsontree.Map) bool {
	return len(jsontree.At[jsontree.Map](term, "labelSelector"))+len(jsontree.At[jsontree.Map](term, "fieldSelector")) > 0
}

// matchSelector gives a cluster what a term's selectors ask for, where it has nothing else.
func matchSelector(p *args.Place, term jsontree.Map, variant int) {
	for key, value := range labelsFor(jsontree.At[jsontree.Map](term, "labelSelector"), variant) {
		if _, has := p.Labels[key]; !has {
			p.Labels[key], _ = value.(string)
		}
	}
	for key, value := range labelsFor(jsontree.At[jsontree.Map](term, "fieldSelector"), variant) {
		text, _ := value.(string)
		locate(p, key, text)
	}
}

// violateSelector gives a cluster what a term's selectors rule out.
func violateSelector(p *args.Place, term jsontree.Map) {
	for _, selector := range []string{"labelSelector", "fieldSelector"} {
		for _, expression := range jsontree.Maps(term, selector, "matchExpressions") {
			key, value := jsontree.At[string](expression, "key"), append(jsontree.Strings(expression, "values"), "true")[0]
			if operator := expression["operator"]; operator != "NotIn" && operator != "DoesNotExist" {
				continue
			}
			if selector == "labelSelector" {
				p.Labels[key] = value
			} else {
				locate(p, key, value)
			}
		}
	}
}

func locate(p *args.Place, field, value string) {
	switch {
	case field == "provider" && p.Provider == "":
		p.Provider = value
	case field == "region" && p.Region == "":
		p.Region = value
	case field == "zone" && len(p.Zones) == 0:
		p.Zones = []string{value}
	}
}

// spread is what a placement's spread constraints need of a fleet.
type spread struct {
	clusters int
	// groups holds how many values each of provider, region and zone should have.
	groups map[string]int
}

// maxSpare bounds the groups that are assumed only because maxGroups allows them.
const maxSpare = 4

func readSpread(placement jsontree.Map) spread {
	s := spread{groups: map[string]int{}}
	for _, constraint := range jsontree.Maps(placement, "spreadConstraints") {
		least, _ := jsontree.Int(constraint, "minGroups")
		most, _ := jsontree.Int(constraint, "maxGroups")
		groups := min(max(least, min(most+1, maxSpare), 1), engine.MaxClusters+1)
		s.groups[jsontree.At[string](constraint, "spreadByField")] = groups
		s.clusters = max(s.clusters, groups)
	}
	// The fewest clusters must fit in the most regions.
	if regions := s.groups["region"]; regions > 0 {
		s.clusters = min(regions*max(s.groups["cluster"]-1, 1), max(s.clusters, regions*maxSpare))
	}
	return s
}

func (s spread) distribute(places []*args.Place) {
	for field, groups := range s.groups {
		for i, place := range places {
			locate(place, field, fmt.Sprintf("%s%d", field, i%groups+1))
		}
	}
}
