package config

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"

	"github.com/bmatcuk/doublestar/v4"
	"go.yaml.in/yaml/v3"
	strictjson "sigs.k8s.io/json"

	"github.com/docproof/docproof/gen/internal/finding"
	"github.com/docproof/docproof/gen/internal/jsontree"
	"github.com/docproof/docproof/gen/internal/spelling"
)

const everyRule finding.Rule = "*"

// Parse decodes docproof.yaml strictly. It reads YAML 1.2, in which the severity `off` is a word and not a boolean.
func Parse(data []byte) (Config, error) {
	var tree jsontree.Value
	if err := yaml.Unmarshal(data, &tree); err != nil {
		return Config{}, err
	}
	encoded, err := json.Marshal(tree)
	if err != nil {
		return Config{}, fmt.Errorf("every key must be a string: %w", err)
	}
	if version, ok := jsontree.Int(tree, "version"); ok && version != Version {
		return Config{}, fmt.Errorf("this docproof reads version %d of the format, not %d", Version, version)
	}
	var config Config
	unknown, err := strictjson.UnmarshalStrict(encoded, &config)
	if err := errors.Join(append(unknown, err)...); err != nil {
		return Config{}, err
	}
	return config, config.validate()
}

func (c Config) validate() error {
	problems := []error{
		checkPaths("content", c.Content...),
		checkPaths("exclude", c.Exclude...),
		checkPaths("crds", c.CRDs...),
		checkPaths("site", c.Site.Layouts, c.Site.Static),
		c.Rules.validate("rules"),
	}
	for i, override := range c.Overrides {
		where := fmt.Sprintf("overrides[%d]", i)
		if len(override.Files) == 0 {
			problems = append(problems, fmt.Errorf("%s: files is missing", where))
		}
		problems = append(problems,
			checkPaths(where+".files", override.Files...),
			checkPaths(where+".live", override.Live),
			override.Rules.validate(where+".rules"))
	}
	return errors.Join(problems...)
}

func checkPaths(where string, paths ...string) error {
	for _, path := range paths {
		if path != "" && !filepath.IsLocal(filepath.FromSlash(path)) {
			return fmt.Errorf("%s: %q must be a relative path that stays inside its folder", where, path)
		}
		if !doublestar.ValidatePattern(path) {
			return fmt.Errorf("%s: %q is not a valid glob", where, path)
		}
	}
	return nil
}

func (s Severities) validate(where string) error {
	for _, rule := range slices.Sorted(maps.Keys(s)) {
		if _, ok := rule.Info(); !ok && rule != everyRule {
			var names []string
			for _, info := range finding.Rules {
				names = append(names, string(info.Rule))
			}
			return fmt.Errorf("%s: unknown rule %q: %s", where, rule, spelling.Hint(string(rule), names))
		}
		if severity := s[rule]; severity != finding.Error && severity != finding.Warning && severity != finding.Off {
			return fmt.Errorf("%s.%s: %q is not error, warning or off", where, rule, severity)
		}
	}
	return nil
}
