package verify

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/docproof/docproof/gen/internal/claim"
	"github.com/docproof/docproof/gen/internal/config"
	"github.com/docproof/docproof/gen/internal/diag"
	"github.com/docproof/docproof/gen/internal/example"
	"github.com/docproof/docproof/gen/internal/parse/manifest"
	"github.com/docproof/docproof/gen/internal/util/spelling"
)

// configured picks the file's engine, and returns the defaults that docproof.yaml gives it.
func (c *checker) configured(ctx context.Context) (defaults example.Arguments, err error) {
	if c.engine, err = c.run.engine(c.scope.Live); err != nil || len(c.scope.Defaults) == 0 {
		return defaults, err
	}
	if defaults, err = c.withArguments(ctx, defaults, c.scope.Defaults, claim.DefaultArguments); err != nil {
		return defaults, fmt.Errorf("%s: defaults: %w", c.Project.Display(c.Project.File), err)
	}
	return defaults, nil
}

// withArguments reads arguments that do not come from a page, so that a fault in them is an error and no finding.
func (c *checker) withArguments(ctx context.Context, defaults example.Arguments, given config.Arguments, allowed []string) (example.Arguments, error) {
	encoded, err := json.Marshal(given)
	if err != nil {
		return defaults, err
	}
	arguments, err := defaults.With(string(encoded), allowed)
	if err == nil {
		err = c.lab(arguments, 0, nil).CheckSettings(ctx)
	}
	return arguments, withHelp(err)
}

func withHelp(err error) error {
	if obstacle, ok := errors.AsType[*example.Obstacle](err); ok && !strings.HasSuffix(err.Error(), obstacle.Help) {
		return fmt.Errorf("%w: %s", err, obstacle.Help)
	}
	return err
}

const frontMatterKey = "docproof"

var frontMatterLine = regexp.MustCompile(`(?mi)^["']?(doc\w{3,6})["']?[ \t]*:.*\n?(?:(?:[ \t#\r].*)?\n)*`)

var tomlKey = regexp.MustCompile(`[\r\n]\[?(?:params\.)?(docproof)\s*[\].=]`)

// withFrontMatter reads the page's own defaults. The rest of the front matter is not ours, and need not be valid.
func (c *checker) withFrontMatter(ctx context.Context, defaults example.Arguments) (example.Arguments, error) {
	matter := c.page.FrontMatter
	if at := tomlKey.FindSubmatchIndex(c.page.Source[matter.Span.Start:matter.Span.End]); at != nil && matter.YAML == "" {
		key := diag.Span{Start: matter.Span.Start + at[2], End: matter.Span.Start + at[3]}
		c.note(diag.Newf(diag.Directive, key, "defaults are not read from TOML front matter").
			WithHelp("use YAML front matter, a `given` directive, or docproof.yaml"))
	}
	for _, match := range frontMatterLine.FindAllStringSubmatchIndex(matter.YAML, -1) {
		key, entry := matter.YAML[match[2]:match[3]], matter.YAML[match[0]:match[1]]
		start := matter.YAMLStart + match[2]
		at := diag.Span{Start: start, End: start + len(key)}
		if key != frontMatterKey {
			if _, near := spelling.Nearest(key, []string{frontMatterKey}); near && strings.Contains(strings.ToLower(key), "pr") {
				c.note(diag.Newf(diag.Directive, at, "the key %q is nearly %s, and would be ignored", key, frontMatterKey))
			}
			continue
		}
		root, err := manifest.ParseNode(strings.ReplaceAll(entry, "\u00a0", " "))
		if err != nil || root.Kind != yaml.MappingNode {
			c.note(diag.Newf(diag.Directive, at, "the front matter under %s is not a YAML mapping", frontMatterKey))
			continue
		}
		arguments, err := defaults.WithNode(root.Content[1], claim.DefaultArguments)
		if err == nil {
			err = c.lab(arguments, 0, nil).CheckSettings(ctx)
		}
		if err == nil {
			defaults = arguments
		} else if err := c.noteObstacle(err, at); err != nil {
			return defaults, err
		}
	}
	return defaults, nil
}

// noteObstacle makes a finding of an obstacle, and returns any other error.
func (c *checker) noteObstacle(err error, at diag.Span) error {
	obstacle, ok := errors.AsType[*example.Obstacle](err)
	if !ok {
		return err
	}
	if note, isFault := obstacle.Note(at); isFault {
		c.note(note)
	} else {
		c.leaveUnchecked(at, obstacle.Message, false)
	}
	return nil
}
