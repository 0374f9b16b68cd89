package timeline

import (
	"cmp"
	"slices"
	"sort"

	"github.com/docproof/docproof/gen/internal/engine"
)

// Object is one that the timeline has made. It may have been deleted since.
type Object struct {
	engine.Object
	// Created is the step that last created it, and Member the cluster that it was applied to directly, if any.
	Created int
	Member  string
	deleted bool
}

// IsDeleted reports whether a command has deleted it.
func (o Object) IsDeleted() bool { return o.deleted }

// version is an object as a step has left it.
type version struct {
	Object
	step int
}

// ledger holds the versions of each object, so that the steps need not be read again for each question about them.
type ledger struct {
	// versions has the objects in the order in which they were first made, and byName their indexes.
	versions [][]version
	byName   map[string][]int
}

// ObjectsAfter returns the objects that some steps have made, as they last were.
func (t *Timeline) ObjectsAfter(steps int) []Object {
	var objects []Object
	for _, versions := range t.ledger.versions {
		later := sort.Search(len(versions), func(i int) bool { return versions[i].step >= steps })
		if later == 0 {
			break
		}
		objects = append(objects, versions[later-1].Object)
	}
	return objects
}

// note takes in what a step deletes and makes. Steps come in order.
func (l *ledger) note(at int, step engine.Step) {
	var command engine.Command
	if step.Command != nil {
		command = *step.Command
	}
	if command.Verb == engine.VerbDelete && !step.Reads() {
		l.noteDeleted(at, NamesIn(command))
	}
	for _, made := range step.Makes() {
		made.Namespace = cmp.Or(made.Namespace, command.Namespace)
		l.noteMade(Object{Object: made, Created: at, Member: command.Member})
	}
}

func (l *ledger) latest(i int) Object { return l.versions[i][len(l.versions[i])-1].Object }

func (l *ledger) noteDeleted(step int, names []string) {
	for i := range l.versions {
		object := l.latest(i)
		if !object.deleted && (slices.Contains(names, object.Name) || slices.Contains(names, object.Namespace)) {
			object.deleted = true
			l.versions[i] = append(l.versions[i], version{object, step})
		}
	}
}

func (l *ledger) noteMade(object Object) {
	step := object.Created
	for _, i := range l.byName[object.Name] {
		old := l.latest(i)
		if !old.Same(object.Ref) || old.Member != object.Member {
			continue
		}
		if !old.deleted {
			object.Created = old.Created
		}
		l.versions[i] = append(l.versions[i], version{object, step})
		return
	}
	if l.byName == nil {
		l.byName = map[string][]int{}
	}
	l.byName[object.Name] = append(l.byName[object.Name], len(l.versions))
	l.versions = append(l.versions, []version{{object, step}})
}

func creates(command engine.Command) bool {
	return command.Verb == engine.VerbApply || command.Verb == engine.VerbCreate || command.Verb == engine.VerbReplace
}

// NamesIn returns the names of the objects that a command names or makes.
func NamesIn(command engine.Command) (names []string) {
	isListed := map[string]bool{}
	for _, resource := range command.Resources() {
		names = append(names, resource.Name)
		isListed[resource.Name] = true
	}
	for _, object := range slices.Concat(command.Objects, command.Makes()) {
		if !isListed[object.Name] {
			names = append(names, object.Name)
			isListed[object.Name] = true
		}
	}
	return slices.DeleteFunc(names, func(name string) bool { return name == "" })
}
