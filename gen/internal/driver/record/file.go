package record

import (
	"bytes"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/docproof/docproof/gen/internal/engine"
)

// New returns an empty record.
func New(versions engine.Versions) *File {
	return &File{Version: Version, Karmada: versions.Karmada, Kubernetes: versions.Kubernetes, Examples: map[string]Entry{}}
}

// Versions names what made the record.
func (f *File) Versions() engine.Versions {
	return engine.Versions{Karmada: f.Karmada, Kubernetes: f.Kubernetes, Recorded: true}
}

// Parse reads a record. It passes over keys that it does not know, so that the format can gain some.
func Parse(data []byte) (*File, error) {
	var document yaml.Node
	var head struct{ Version int }
	err := yaml.Unmarshal(data, &document)
	if err == nil {
		err = document.Decode(&head)
	}
	switch {
	case err != nil:
		return nil, fmt.Errorf("not a record: %w", err)
	case head.Version == 0:
		return nil, errors.New("not a record: it has no version")
	case head.Version != Version:
		return nil, fmt.Errorf("this docproof reads version %d of the record format, not %d", Version, head.Version)
	}
	file := New(engine.Versions{})
	if err := document.Decode(file); err != nil {
		return nil, fmt.Errorf("not a record: %w", err)
	}
	if release := file.Versions().Release(); release == "" || release == engine.Next {
		return nil, fmt.Errorf("not a record: %q is not a version of Karmada", file.Karmada)
	}
	for _, key := range slices.Sorted(maps.Keys(file.Examples)) {
		if slices.ContainsFunc(file.Examples[key].Results, Result.isRagged) {
			return nil, fmt.Errorf("the entry %s has a row with too few or too many values", key)
		}
	}
	return file, nil
}

func (r Result) isRagged() bool {
	if slices.ContainsFunc(r.Table, func(row []string) bool { return len(row) == 0 || len(row) != len(r.Table[0]) }) {
		return true
	}
	return r.Split != nil && slices.ContainsFunc(r.Split.Rows, func(row Row) bool {
		return len(row.Outcomes) == 0 || slices.ContainsFunc(row.Outcomes, func(o Branch) bool { return len(o.Shares) != len(r.Split.Places) })
	})
}

const heading = "# Written by `docproof record`. Do not edit it: `docproof check --live` compares it with the release's programs.\n"

// Encode writes the entries in the order of their keys, with a line for each row.
func (f *File) Encode() ([]byte, error) {
	var root yaml.Node
	if err := root.Encode(f); err != nil {
		return nil, err
	}
	layOut(&root)
	out := bytes.NewBufferString(heading)
	encoder := yaml.NewEncoder(out)
	encoder.SetIndent(2)
	err := errors.Join(encoder.Encode(&root), encoder.Close())
	return out.Bytes(), err
}

func layOut(node *yaml.Node) {
	for i, child := range node.Content {
		layOut(child)
		if node.Kind != yaml.MappingNode || i%2 == 0 {
			continue
		}
		switch node.Content[i-1].Value {
		case "table", "rows", "inputs":
			for _, item := range child.Content {
				item.Style = yaml.FlowStyle
			}
		case "examples":
			// The encoder compares runs of digits as numbers.
			entries := slices.SortedFunc(slices.Chunk(child.Content, 2), func(a, b []*yaml.Node) int { return strings.Compare(a[0].Value, b[0].Value) })
			child.Content = slices.Concat(entries...)
		}
	}
}

// ObjectOf writes a reference.
func ObjectOf(ref engine.Ref) Object {
	if ref.Kind == "" {
		return ""
	}
	return Object(ref.APIVersion + " " + ref.Kind + " " + strings.TrimPrefix(ref.Namespace+"/"+ref.Name, "/"))
}

// Ref reads what ObjectOf wrote.
func (o Object) Ref() (ref engine.Ref) {
	var rest string
	ref.APIVersion, rest, _ = strings.Cut(string(o), " ")
	ref.Kind, ref.Name, _ = strings.Cut(rest, " ")
	if namespace, name, found := strings.Cut(ref.Name, "/"); found {
		ref.Namespace, ref.Name = namespace, name
	}
	return ref
}
