package plan

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"regexp"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/docproof/docproof/gen/internal/diag"
	"github.com/docproof/docproof/gen/internal/parse/args"
	"github.com/docproof/docproof/gen/internal/parse/manifest"
	"github.com/docproof/docproof/gen/internal/util/spelling"
)

// configured picks the file's engine, and returns the defaults that docproof.yaml gives it.
func (p *Page) configured(ctx context.Context) (defaults args.Values, err error) {
	err = p.chooseBackend("")
	if err != nil || len(p.Scope.Defaults) == 0 {
		return defaults, err
	}
	encoded, err := json.Marshal(p.Scope.Defaults)
	if err == nil {
		defaults, err = defaults.With(string(encoded), args.Defaults)
	}
	if err = cmp.Or(err, p.checkSettings(ctx, defaults)); err != nil {
		return defaults, fmt.Errorf("%s: defaults: %w", p.Project.Display(p.Project.File), diag.WithHelpInMessage(err))
	}
	return defaults, nil
}

// checkSettings finds the engine of the release, and makes sure that it knows the gates and flags.
func (p *Page) checkSettings(ctx context.Context, values args.Values) error {
	if err := p.chooseBackend(values.Release); err != nil || !p.Backend(values.Release).Runs {
		return err
	}
	if len(values.Settings.Gates)+len(values.Settings.Flags) == 0 || !values.Own(args.Gates, args.Flags, args.Profile) {
		return nil
	}
	_, err := p.Runner(values, 0, nil).Of(values, nil).Admissions(ctx)
	return err
}

const frontMatterKey = "docproof"

var frontMatterLine = regexp.MustCompile(`(?mi)^["']?(doc\w{3,6})["']?[ \t]*:.*\n?(?:(?:[ \t#\r].*)?\n)*`)

var tomlKey = regexp.MustCompile(`[\r\n]\[?(?:params\.)?(docproof)\s*[\].=]`)

// withFrontMatter reads the page's own defaults. The rest of the front matter is not ours, and need not be valid.
func (p *Page) withFrontMatter(ctx context.Context, defaults args.Values) (args.Values, error) {
	matter := p.Parsed.FrontMatter
	if at := tomlKey.FindSubmatchIndex(p.Parsed.Source[matter.Span.Start:matter.Span.End]); at != nil && matter.YAML == "" {
		key := diag.Span{Start: matter.Span.Start + at[2], End: matter.Span.Start + at[3]}
		p.Report(diag.Newf(diag.Directive, key, "defaults are not read from TOML front matter").
			WithHelp("use YAML front matter, a `given` directive, or docproof.yaml"))
	}
	for _, match := range frontMatterLine.FindAllStringSubmatchIndex(matter.YAML, -1) {
		key, entry := matter.YAML[match[2]:match[3]], matter.YAML[match[0]:match[1]]
		start := matter.YAMLStart + match[2]
		at := diag.Span{Start: start, End: start + len(key)}
		if key != frontMatterKey {
			if _, near := spelling.Nearest(key, []string{frontMatterKey}); near && strings.Contains(strings.ToLower(key), "pr") {
				p.Report(diag.Newf(diag.Directive, at, "the key %q is nearly %s, and would be ignored", key, frontMatterKey))
			}
			continue
		}
		root, err := manifest.ParseNode(strings.ReplaceAll(entry, "\u00a0", " "))
		if err != nil || root.Kind != yaml.MappingNode {
			p.doubtRelease(entry)
			p.Report(diag.Newf(diag.Directive, at, "the front matter under %s is not a YAML mapping", frontMatterKey))
			continue
		}
		values, err := defaults.WithNode(root.Content[1], args.Defaults)
		if err = cmp.Or(err, p.checkSettings(ctx, values)); err == nil {
			defaults = values
			continue
		}
		p.doubtRelease(entry)
		if err := p.fail(err, at); err != nil {
			return defaults, err
		}
	}
	return defaults, nil
}

// doubtRelease notes defaults that could not be read. If they name a release, the page may not be the engine's to rewrite.
func (p *Page) doubtRelease(defaults string) {
	p.releaseInDoubt = p.releaseInDoubt || strings.Contains(defaults, args.Release.Name+":")
}
