package timeline

import (
	"slices"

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

// ObjectsAfter returns the objects that some steps have made, as they last were.
func (t *Timeline) ObjectsAfter(steps int) []Object {
	var objects []Object
	for i, step := range t.Steps[:steps] {
		var command engine.Command
		if step.Command != nil {
			command = *step.Command
		}
		if command.Verb == engine.VerbDelete && !step.Reads() {
			names := NamesIn(command)
			for n, object := range objects {
				objects[n].deleted = object.deleted || slices.Contains(names, object.Name) || slices.Contains(names, object.Namespace)
			}
		}
		for _, made := range step.Makes() {
			if made.Namespace == "" {
				made.Namespace = command.Namespace
			}
			at := slices.IndexFunc(objects, func(object Object) bool { return object.Same(made.Ref) && object.Member == command.Member })
			switch {
			case at < 0:
				objects = append(objects, Object{Object: made, Created: i, Member: command.Member})
			case objects[at].deleted:
				objects[at] = Object{Object: made, Created: i, Member: command.Member}
			default:
				objects[at].Object = made
			}
		}
	}
	return objects
}

func creates(command engine.Command) bool {
	return command.Verb == engine.VerbApply || command.Verb == engine.VerbCreate || command.Verb == engine.VerbReplace
}

// NamesIn returns the names of the objects that a command names or makes.
func NamesIn(command engine.Command) (names []string) {
	for _, resource := range command.Resources() {
		names = append(names, resource.Name)
	}
	for _, object := range slices.Concat(command.Objects, command.Makes()) {
		if !slices.Contains(names, object.Name) {
			names = append(names, object.Name)
		}
	}
	return slices.DeleteFunc(names, func(name string) bool { return name == "" })
}
