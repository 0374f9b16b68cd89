package args

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/docproof/docproof/gen/internal/parse/manifest"
)

// shortReader turns the text of a flag or of a form's field into the YAML that a directive would hold.
type shortReader func(text string) (*yaml.Node, error)

var shortReaders = map[*Arg]shortReader{
	Replicas: yamlOr(list), Clusters: yamlOr(list), Nodes: yamlOr(list), Gates: yamlOr(gatePairs), Flags: yamlOr(componentFlag),
	Steps: stepList, Object: word, Profile: word, Release: word,
}

// AddShort reads the argument as a flag or a form's field gives it, and adds it to a mapping of arguments.
// Given again, it adds to its list or mapping.
func (a *Arg) AddShort(arguments *yaml.Node, text string) error {
	value, err := shortReaders[a](strings.TrimSpace(text))
	if err != nil {
		return err
	}
	for i := 0; i < len(arguments.Content); i += 2 {
		if arguments.Content[i].Value != a.Name {
			continue
		}
		earlier := arguments.Content[i+1]
		if earlier.Kind != value.Kind {
			return errors.New("it is written in another form than the time before")
		}
		earlier.Value, earlier.Content = value.Value, append(earlier.Content, value.Content...)
		return nil
	}
	arguments.Content = append(arguments.Content, scalar(a.Name), value)
	return nil
}

// yamlOr reads a list or a mapping as YAML, and anything else in the short form.
func yamlOr(short shortReader) shortReader {
	return func(text string) (*yaml.Node, error) {
		if strings.ContainsAny(text, "{[") || strings.Contains(text, ": ") || strings.Contains(text, ":\n") || strings.HasPrefix(text, "- ") {
			return fromYAML(text)
		}
		return short(text)
	}
}

func fromYAML(text string) (*yaml.Node, error) {
	node, err := manifest.ParseNode(text)
	if node == nil {
		return nil, cmp.Or(err, errors.New("it is empty"))
	}
	return node, nil
}

func scalar(text string) *yaml.Node {
	return &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!str", Value: strings.TrimSpace(text)}
}

func word(text string) (*yaml.Node, error) { return scalar(text), nil }

// A form's field may have an item on each line.
var separator = regexp.MustCompile(`\s*[,\n]\s*`)

func list(text string) (*yaml.Node, error) {
	items := &yaml.Node{Kind: yaml.SequenceNode}
	for _, item := range separator.Split(text, -1) {
		if strings.TrimSpace(item) == "" {
			return nil, errors.New("an item is empty")
		}
		items.Content = append(items.Content, scalar(item))
	}
	return items, nil
}

func stepList(text string) (*yaml.Node, error) {
	value, err := fromYAML(text)
	if err != nil || value.Kind == yaml.SequenceNode {
		return value, err
	}
	return &yaml.Node{Kind: yaml.SequenceNode, Content: []*yaml.Node{value}}, nil
}

func gatePairs(text string) (*yaml.Node, error) { return pairs("true", strings.Split(text, ",")...) }

// componentFlag takes one flag at a time, since a value may hold commas.
func componentFlag(text string) (*yaml.Node, error) {
	return pairs("VALUE", strings.TrimLeft(text, "-"))
}

func pairs(sample string, texts ...string) (*yaml.Node, error) {
	mapping := &yaml.Node{Kind: yaml.MappingNode}
	for _, text := range texts {
		name, value, found := strings.Cut(text, "=")
		if !found {
			return nil, fmt.Errorf("give it a value, as in %s=%s", name, sample)
		}
		mapping.Content = append(mapping.Content, scalar(name), scalar(value))
	}
	return mapping, nil
}
