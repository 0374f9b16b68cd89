package example

import (
	"errors"
	"fmt"
	"strings"
	"time"

	"go.yaml.in/yaml/v3"

	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/util/spelling"
)

// Step is one change to a running example, as the author wrote it. Exactly one field but Label is set.
type Step struct {
	Scale *int32
	// Apply holds block ids or files.
	Apply  []string
	Delete Name
	Taint  []engine.TaintChange
	Wait   *time.Duration
	// Label is a wording for a row that the author has yet to word.
	Label string
}

var stepNames = []string{"scale", "apply", "delete", "taint", "wait"}

func readSteps(node *yaml.Node) ([]Step, error) {
	if len(items(node)) >= engine.MaxRows {
		return nil, overLimit("more than %d rows", engine.MaxRows)
	}
	var steps []Step
	for i, item := range items(node) {
		var step Step
		err := eachEntry(item, func(name string, value *yaml.Node) error {
			if step.Label != "" {
				return errors.New("a step does one thing")
			}
			return step.read(name, value)
		})
		if err == nil && step.Label == "" {
			err = errors.New("it is empty")
		}
		if err != nil {
			return nil, within(fmt.Sprintf("step %d", i+1), err)
		}
		steps = append(steps, step)
	}
	return steps, nil
}

func (s *Step) read(name string, value *yaml.Node) (err error) {
	text := resolve(value).Value
	s.Label = name + " " + text
	switch name {
	case "scale":
		count, err := ParseCount(text)
		s.Scale, s.Label = &count, "scale to "+text
		return err
	case "apply":
		s.Apply, err = readTexts(value)
		s.Label = "apply " + strings.Join(s.Apply, ", ")
	case "delete":
		s.Delete, err = readName(value)
	case "taint":
		err = s.readTaints(value)
	case "wait":
		wait, err := time.ParseDuration(text)
		if s.Wait = &wait; err != nil || wait < time.Second {
			return fmt.Errorf("%q is not a time of a second or more, like 90s or 5m", text)
		}
	default:
		err = Lacks("%q is unknown", name).WithHelp(spelling.Hint(name, stepNames))
	}
	return err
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
			s.Taint = append(s.Taint, change)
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
