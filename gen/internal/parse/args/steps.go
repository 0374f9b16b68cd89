package args

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"go.yaml.in/yaml/v3"

	"github.com/docproof/docproof/gen/internal/diag"
	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/util/jsontree"
	"github.com/docproof/docproof/gen/internal/util/spelling"
)

// Step is one change to a running example, as the author wrote it.
type Step struct {
	// Change is the step as the engine takes it, but for the objects that Apply, Delete and Patched name.
	Change engine.Step
	// Apply holds block ids or files.
	Apply  []string
	Delete Name
	// Patched is empty for a patch of the workload.
	Patched Name
	// Label is a wording for a row that the author has yet to word.
	Label string
	// Written is the step as JSON, in which it can be given to `docproof explain`.
	Written json.RawMessage
}

// StepKinds holds the reader of each kind of step, by its name.
var StepKinds = map[string]func(*Step, *yaml.Node) error{
	"scale": (*Step).readScale, "apply": (*Step).readApply, "delete": (*Step).readDelete,
	"taint": (*Step).readTaints, "wait": (*Step).readWait, "patch": (*Step).readPatch,
	"unhealthy": clusterIn(func(s *engine.Step) *string { return &s.Unhealthy }), "healthy": clusterIn(func(s *engine.Step) *string { return &s.Healthy }),
	"down": clusterIn(func(s *engine.Step) *string { return &s.Down }), "up": clusterIn(func(s *engine.Step) *string { return &s.Up }),
}

func readSteps(node *yaml.Node) ([]Step, error) {
	if len(items(node)) >= engine.MaxRows {
		return nil, diag.Limitf("more than %d rows", engine.MaxRows)
	}
	var steps []Step
	for i, item := range items(node) {
		var step Step
		err := eachEntry(item, func(name string, value *yaml.Node) error {
			switch {
			case step.Label != "":
				return errors.New("a step does one thing")
			case StepKinds[name] == nil:
				return diag.Invalidf("%q is unknown", name).WithHelp(spelling.Hint(name, slices.Sorted(maps.Keys(StepKinds))))
			}
			step.Label = name + " " + resolve(value).Value
			return StepKinds[name](&step, value)
		})
		if err == nil && step.Label == "" {
			err = errors.New("it is empty")
		}
		var tree jsontree.Value
		if err == nil {
			err = item.Decode(&tree)
		}
		if err != nil {
			return nil, diag.Within(fmt.Sprintf("step %d", i+1), err)
		}
		step.Written, _ = json.Marshal(tree) // a step that was read has only text for keys
		steps = append(steps, step)
	}
	return steps, nil
}

func (s *Step) readScale(node *yaml.Node) error {
	count, err := ParseCount(resolve(node).Value)
	s.Change.Scale, s.Label = &count, "scale to "+resolve(node).Value
	return err
}

func (s *Step) readApply(node *yaml.Node) (err error) {
	s.Apply, err = readTexts(node)
	s.Label = "apply " + strings.Join(s.Apply, ", ")
	return err
}

func (s *Step) readDelete(node *yaml.Node) (err error) {
	s.Delete, err = readName(node)
	return err
}

func clusterIn(field func(*engine.Step) *string) func(*Step, *yaml.Node) error {
	return func(s *Step, node *yaml.Node) (err error) {
		if *field(&s.Change), err = readText(node); err == nil && *field(&s.Change) == "" {
			return errors.New("it names no cluster")
		}
		return err
	}
}

// readPatch takes a patch of the workload, or a mapping from one object's name to its patch. A list is a JSON patch.
func (s *Step) readPatch(node *yaml.Node) (err error) {
	node, s.Label = resolve(node), "patch"
	if node.Kind == yaml.MappingNode && len(node.Content) == 2 && strings.Contains(node.Content[0].Value, "/") {
		if s.Patched, err = readName(node.Content[0]); err != nil {
			return err
		}
		node, s.Label = resolve(node.Content[1]), "patch "+s.Patched.String()
	}
	if len(node.Content) == 0 {
		return errors.New("a patch is a mapping of fields, or a list of JSON patch operations")
	}
	text, err := yaml.Marshal(node)
	if s.Change.Patch = (&engine.ObjectPatch{Patch: engine.Patch{Text: string(text)}}); node.Kind == yaml.SequenceNode {
		s.Change.Patch.Type = "json"
	}
	return err
}

// Unresolved returns the change with the objects that it names, which lack their apiVersion. It has none to apply.
func (s Step) Unresolved() engine.Step {
	change := s.Change
	if s.Delete != (Name{}) {
		change.Delete = &engine.Ref{Kind: s.Delete.Kind, Namespace: s.Delete.Namespace, Name: s.Delete.Name}
	}
	if change.Patch != nil {
		change.Patch = &engine.ObjectPatch{Object: engine.Ref{Kind: s.Patched.Kind, Namespace: s.Patched.Namespace, Name: s.Patched.Name}, Patch: change.Patch.Patch}
	}
	return change
}

func (s *Step) readWait(node *yaml.Node) error {
	wait, err := time.ParseDuration(resolve(node).Value)
	if s.Change.WaitSeconds = new(int64(wait.Seconds())); err != nil || wait < time.Second {
		return fmt.Errorf("%q is not a time of a second or more, like 90s or 5m", resolve(node).Value)
	}
	return nil
}

func (s *Step) readTaints(node *yaml.Node) error {
	var labels []string
	err := eachEntry(node, func(cluster string, value *yaml.Node) error {
		texts, err := readTexts(value)
		for _, text := range texts {
			change, err := parseTaint(text)
			if err != nil {
				return err
			}
			change.Cluster = cluster
			s.Change.Taint = append(s.Change.Taint, change)
			if change.Remove {
				labels = append(labels, "untaint "+cluster)
			} else {
				labels = append(labels, "taint "+cluster)
			}
		}
		return err
	})
	s.Label = strings.Join(labels, ", ")
	return err
}

// parseTaint reads kubectl's notation. Whether the key and the effect are valid is for admission to say.
func parseTaint(text string) (engine.TaintChange, error) {
	var change engine.TaintChange
	rest, remove := strings.CutSuffix(text, "-")
	rest, change.Effect, _ = strings.Cut(rest, ":")
	change.Key, change.Value, _ = strings.Cut(rest, "=")
	if change.Remove = remove; change.Key == "" || change.Effect == "" && !remove {
		return change, fmt.Errorf("the taint %q is not key=value:Effect", text)
	}
	return change, nil
}
