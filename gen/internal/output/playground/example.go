// Package playground runs an example that a reader has typed, in `docproof serve` and in the browser alike.
package playground

import (
	"errors"
	"fmt"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/docproof/docproof/gen/internal/diag"
	"github.com/docproof/docproof/gen/internal/driver"
	"github.com/docproof/docproof/gen/internal/parse/args"
	"github.com/docproof/docproof/gen/internal/parse/manifest"
)

// Example is the playground's form. Readers keep links that hold one, so its fields keep their meaning.
type Example struct {
	Manifests string `json:"manifests"`
	// Replicas and Clusters are written as for `docproof explain`.
	Replicas string `json:"replicas"`
	Clusters string `json:"clusters"`
	// Arguments is a YAML mapping of a directive's other arguments, such as steps and gates.
	Arguments string `json:"arguments"`
	// Files hold what steps apply, and CRDs.
	Files []File `json:"files,omitempty"`
	// Earlier has an entry for each field that was written before the manifests were. Any other was written last.
	Earlier map[Field]Earlier `json:"earlier,omitempty"`
}

// Field names a field of the form that can override the manifests.
type Field string

// The fields.
const (
	Replicas  Field = "replicas"
	Clusters  Field = "clusters"
	Arguments Field = "arguments"
)

// Earlier is what a field was written for.
type Earlier struct {
	Manifests string `json:"manifests"`
	// Prefilled is set if the field came with those manifests, and the reader has not touched it.
	Prefilled bool `json:"prefilled"`
}

// Remark is a sentence about a field. Field is empty if emptying one would not be the remedy.
type Remark struct {
	Field   Field  `json:"field,omitempty"`
	Message string `json:"message"`
}

// File is manifests under a name.
type File struct {
	Name string `json:"name"`
	Text string `json:"text"`
}

// manifestsName stands for Example.Manifests in findings.
const manifestsName = "playground"

func (e Example) sources() []driver.Source {
	sources := []driver.Source{{Name: manifestsName, Data: []byte(e.Manifests)}}
	for _, file := range e.Files {
		sources = append(sources, driver.Source{Name: file.Name, Data: []byte(file.Text)})
	}
	return sources
}

func (e Example) arguments() (*yaml.Node, error) {
	arguments, err := manifest.ParseNode(e.Arguments)
	switch {
	case err != nil:
		return nil, fmt.Errorf("the steps and settings are not YAML: %w", err)
	case arguments == nil:
		arguments = &yaml.Node{Kind: yaml.MappingNode}
	case arguments.Kind != yaml.MappingNode:
		return nil, errors.New("the steps and settings must be a mapping, as in steps: [{scale: 9}]")
	}
	for _, field := range []struct {
		arg  *args.Arg
		text string
	}{{args.Replicas, e.Replicas}, {args.Clusters, e.Clusters}} {
		// A reader who is typing a list has often just typed a comma.
		if text := strings.TrimRight(strings.TrimSpace(field.text), ","); text != "" {
			if err := field.arg.AddShort(arguments, text); err != nil {
				return nil, diag.Within(field.arg.Name, err)
			}
		}
	}
	return arguments, nil
}

// values are the arguments of all the fields. They are empty if one cannot be read, which running the example reports.
func (e Example) values() args.Values {
	arguments, err := e.arguments()
	if err != nil {
		return args.Values{}
	}
	values, _ := args.Values{}.WithNode(arguments, args.Defaults)
	return values
}
