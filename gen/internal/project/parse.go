package project

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/docproof/docproof/gen/internal/util/jsontree"
)

// Parse decodes a configuration strictly, and reports every fault as name:line. It reads YAML 1.2, in which
// the severity `off` is a word and not a boolean.
func Parse(name string, data []byte, rules Severities) (Config, error) {
	var (
		document, second yaml.Node
		tree             jsontree.Value
	)
	decoder := yaml.NewDecoder(bytes.NewReader(data))
	err := decoder.Decode(&document)
	if errors.Is(err, io.EOF) {
		return Config{}, nil
	}
	if err == nil {
		// This also refuses repeated keys and runaway aliases.
		err = document.Decode(&tree)
	}
	if err == nil {
		err = decoder.Decode(&second)
	}
	if err != nil && !errors.Is(err, io.EOF) {
		return Config{}, syntaxError(name, data, err)
	}

	r := &reader{rules: rules, lines: map[string]int{}}
	if len(second.Content) > 0 && second.Content[0].Tag != nullTag {
		r.faultAt(second.Line, "a second document starts here, and only one is read")
	}
	if version, ok := jsontree.Int(tree, "version"); ok && version != Version {
		return Config{}, fmt.Errorf("%s: this docproof reads version %d of the format, not %d", name, Version, version)
	}
	r.shape(document.Content[0], reflect.TypeFor[Config](), nil)
	if len(r.faults) > 0 {
		return Config{}, r.err(name)
	}

	var config Config
	encoded, err := json.Marshal(tree)
	if err == nil {
		err = json.Unmarshal(encoded, &config)
	}
	if err != nil {
		return Config{}, fmt.Errorf("%s: a key that is a number or a boolean needs quotes: %w", name, err)
	}
	r.values(config)
	return config, r.err(name)
}

var yamlPosition = regexp.MustCompile(`(?s)^yaml:(?: unmarshal errors:)?\s+line (\d+): (.*)`)

// likelyCauses are the slips that the YAML parser words obscurely, or notices only on a later line.
var likelyCauses = []struct {
	pattern *regexp.Regexp
	advice  string
}{
	{regexp.MustCompile(`^ *\t\s*[^\s#]`), "is indented with a tab"},
	{regexp.MustCompile(`^[^#]*\x{a0}`), "has a non-breaking space"},
	{regexp.MustCompile(`^[^#]*[\s\[{,]\*[*.:/]`), "has text that starts with *, which needs quotes"},
}

func syntaxError(name string, data []byte, err error) error {
	message := ": " + strings.TrimPrefix(err.Error(), "yaml: ")
	if match := yamlPosition.FindStringSubmatch(err.Error()); match != nil {
		message = ":" + match[1] + ": " + match[2]
	}
	for i, line := range strings.Split(string(data), "\n") {
		for _, cause := range likelyCauses {
			if cause.pattern.MatchString(line) {
				return fmt.Errorf("%s%s (line %d %s)", name, message, i+1, cause.advice)
			}
		}
	}
	return errors.New(name + message)
}

// reader gathers the faults of one file.
type reader struct {
	rules Severities
	// lines has the line of each key and list item, by its path.
	lines  map[string]int
	faults []fault
}

type fault struct {
	line    int
	message string
}

func (r *reader) faultAt(line int, message string) { r.faults = append(r.faults, fault{line, message}) }

func (r *reader) faultf(path jsontree.Path, format string, args ...any) {
	r.faultAt(max(r.lines[path.String()], 1), cmp.Or(path.String(), "the file")+" "+fmt.Sprintf(format, args...))
}

func (r *reader) err(name string) error {
	slices.SortStableFunc(r.faults, func(a, b fault) int { return a.line - b.line })
	var errs []error
	for _, fault := range r.faults {
		errs = append(errs, fmt.Errorf("%s:%d: %s", name, fault.line, fault.message))
	}
	return errors.Join(errs...)
}
