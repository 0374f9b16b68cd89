package kubectl

import (
	"errors"
	"fmt"
	"slices"

	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/docproof/docproof/gen/internal/engine"
)

// source is a server that a command reads.
type source struct {
	api API
	// cluster is empty for the control plane.
	cluster string
}

// sources follows HandleClusterScopeFlags in `karmadactl get`.
func (r *run) sources() (all []source, err error) {
	if r.Scope != engine.ScopeMembers {
		all = append(all, source{r.api, r.Member})
	}
	if r.Scope != engine.ScopeMembers && r.Scope != engine.ScopeAll {
		return all, nil
	}
	clusters := r.Clusters
	if len(clusters) == 0 {
		if clusters, err = r.memberNames(); err != nil {
			return nil, err
		}
	}
	for _, cluster := range clusters {
		api := r.plane.Member(cluster)
		if api == nil {
			return nil, fmt.Errorf("%s is no member cluster at this point", cluster)
		}
		all = append(all, source{api, cluster})
	}
	return all, nil
}

func (r *run) memberNames() (names []string, err error) {
	clusters, err := r.plane.ControlPlane().List(clusterResource.gvk(), "")
	for _, cluster := range clusters {
		names = append(names, cluster.GetName())
	}
	slices.Sort(names)
	return names, err
}

// listing is what a command finds of one kind.
type listing struct {
	resource *resource
	found    []target
	// preinstalled are objects that every cluster has.
	preinstalled []target
	// open is set when a real cluster may have more.
	open bool
}

// read runs the command's queries on all its sources, and returns a listing for each kind.
func (r *run) read() (listings []*listing, sources []source, err error) {
	queries, err := r.queries()
	if err != nil {
		return nil, nil, err
	}
	if sources, err = r.sources(); err != nil {
		return nil, nil, err
	}
	for _, q := range queries {
		at := slices.IndexFunc(listings, func(l *listing) bool { return l.resource.gvk() == q.resource.gvk() })
		if at < 0 {
			at, listings = len(listings), append(listings, &listing{resource: q.resource})
		}
		if err := r.readInto(listings[at], q, sources); err != nil {
			return nil, nil, err
		}
	}
	r.noteDivisions(queries)
	return listings, sources, nil
}

func (r *run) readInto(l *listing, q query, sources []source) error {
	if err := checkSimulated(q.resource); err != nil {
		return err
	}
	before := len(l.found)
	for _, s := range sources {
		if s.cluster != "" && q.resource.isKarmada() {
			continue // a member does not serve the kind
		}
		found, err := r.fetch(s.api, s.cluster, q)
		if apierrors.IsServiceUnavailable(err) && len(sources) > 1 {
			continue // karmadactl prints the other clusters' rows
		}
		if err != nil {
			return err
		}
		l.found = append(l.found, found...)
		if q.name == "" {
			preinstalled, _ := r.selectAmong(q.resource, s.cluster, preinstalledIn(s, q)) // fetch has read the selectors
			l.preinstalled = append(l.preinstalled, preinstalled...)
			l.open = l.open || !isComplete(q) || r.hasUnsimulatedOwner(s, q)
		}
	}
	switch {
	case len(l.found) > before:
		return nil
	case q.name != "":
		return r.missing(q)
	case q.resource.isKarmada() && !slices.ContainsFunc(sources, func(s source) bool { return s.cluster == "" }):
		return fmt.Errorf("members do not serve %s", q.resource.Plural)
	case q.resource.is(podKind) && r.Tool == engine.Kubectl && r.Member == "" && len(r.reply.Kinds) == 1:
		return errors.New("the control plane runs no pods, and the command names no member")
	case !r.knowsNamespace(q.namespace, sources):
		return fmt.Errorf("the page has made nothing in the namespace %s", q.namespace)
	}
	return nil
}

func (r *run) knowsNamespace(name string, sources []source) bool {
	return name == "" || name == engine.DefaultNamespace || slices.ContainsFunc(sources, func(s source) bool {
		_, err := s.api.Get(namespaceKind.WithVersion("v1"), "", name)
		return err == nil
	})
}

func (r *run) get() error {
	listings, sources, err := r.read()
	if err != nil {
		return err
	}
	switch r.Output.Format {
	case "", "wide", "custom-columns":
		return r.printTables(listings)
	}
	var all []target
	for _, l := range listings {
		if l.open || len(l.preinstalled) > 0 {
			return fmt.Errorf("a real cluster has %s that the page has not made", l.resource.Plural)
		}
		all = append(all, l.found...)
	}
	// karmadactl prints each cluster's objects as it gets them.
	for _, s := range sources {
		found := slices.DeleteFunc(slices.Clone(all), func(t target) bool { return t.cluster != s.cluster })
		if err := r.printObjects(found); err != nil {
			return err
		}
	}
	if len(sources) > 1 && len(r.reply.Documents)+len(r.reply.Lines) > 1 && r.Output.Format != "name" {
		return fmt.Errorf("karmadactl prints the clusters in any order with -o %s", r.Output.Format)
	}
	return nil
}

func (r *run) printTables(listings []*listing) error {
	listings = slices.DeleteFunc(listings, func(l *listing) bool { return len(l.found)+len(l.preinstalled) == 0 && !l.open })
	for _, l := range listings {
		tabulate := r.serverTable
		if r.Output.Format == "custom-columns" {
			tabulate = r.customTable
		}
		table, err := tabulate(l)
		if err != nil {
			return err
		}
		table.Open = l.open
		for i, t := range slices.Concat(l.found, l.preinstalled) {
			row := &table.Rows[i]
			row.Cluster, row.Subject = t.cluster, subjectOf(t)
			// The fleet may be an assumed one, and pods that are not steady may be more or fewer.
			doubtful := l.resource.is(clusterKind) && r.namesNothing() || l.resource.is(podKind) && row.Subject != t.ref() && !r.isSteady(row.Subject)
			row.Optional, table.Open = doubtful || i >= len(l.found), table.Open || doubtful
		}
		r.reply.Tables = append(r.reply.Tables, table)
	}
	switch {
	case len(listings) > 0 || len(r.reply.Errors) > 0 || r.IgnoreNotFound:
	case r.Output.Format == "custom-columns":
		return errors.New("there is no object to print custom columns of")
	default:
		// Which one is printed has changed between releases, and turns on the kind's scope.
		r.say("No resources found in "+r.namespace()+" namespace.", "No resources found", "No resources found.")
		if line := &r.reply.Lines[0]; r.AllNamespaces {
			line.Text, line.Also = line.Also[0], line.Also[1:]
		}
	}
	return nil
}

func (r *run) namesNothing() bool {
	return len(r.Objects) == 0 && !slices.ContainsFunc(r.Resources, func(named engine.Resource) bool { return named.Name != "" })
}

// printObjects follows GetOptions.printGeneric: one object that is named stands alone, and any others make a list.
func (r *run) printObjects(found []target) error {
	single := len(r.Objects)+len(r.Resources) == 1 && !r.namesNothing()
	switch {
	case single && len(found) == 0:
	case r.Output.Format == "name":
		for _, t := range found {
			r.done(t, "")
		}
	case r.Output.Format == "jsonpath":
		return r.printTemplate(r.show(found, single))
	case r.Output.Format == "yaml" || r.Output.Format == "json":
		r.reply.Documents = append(r.reply.Documents, r.show(found, single).document())
	default:
		return fmt.Errorf("-o %s is not supported", r.Output.Format)
	}
	return nil
}
