package project

import (
	"errors"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/docproof/docproof/gen/internal/diag"
)

// Project is a docs tree and its configuration.
type Project struct {
	// Root is the folder of docproof.yaml, else the git root, else WorkDir. Both are absolute.
	Root    string
	WorkDir string
	// File is the absolute path of docproof.yaml, or empty if there is none.
	File   string
	Config Config
	// Severities holds the default of every rule.
	Severities Severities
}

// Find locates the project that workDir is in, and reads its configuration.
func Find(workDir string, rules Severities) (*Project, error) {
	workDir, err := filepath.Abs(workDir)
	if err != nil {
		return nil, err
	}
	project := &Project{Root: workDir, WorkDir: workDir, Severities: rules}
	if root, ok := ancestorWith(workDir, FileName); ok {
		project.Root, project.File = root, filepath.Join(root, FileName)
		data, err := os.ReadFile(project.File)
		if err != nil {
			return nil, err
		}
		if project.Config, err = Parse(project.Display(project.File), data, rules); err != nil {
			return nil, err
		}
	} else if root, ok := ancestorWith(workDir, ".git"); ok {
		project.Root = root
	}
	return project, nil
}

// None is the project of a program that has no files, such as one in a browser. Nothing can be read through it.
func None(rules Severities) *Project { return &Project{Severities: rules} }

func ancestorWith(dir, name string) (string, bool) {
	for {
		if _, err := os.Lstat(filepath.Join(dir, name)); !errors.Is(err, fs.ErrNotExist) {
			return dir, true
		}
		parent := filepath.Dir(dir)
		if parent == dir {
			return "", false
		}
		dir = parent
	}
}

// Repository returns the root of the git checkout that WorkDir is in, else WorkDir.
func (p *Project) Repository() string {
	if root, ok := ancestorWith(p.WorkDir, ".git"); ok {
		return root
	}
	return p.WorkDir
}

// WithDefaultSeverities returns a copy of the project in which every rule has its default severity.
func (p *Project) WithDefaultSeverities() *Project {
	plain := *p
	plain.Config.Rules = nil
	plain.Config.Overrides = slices.Clone(p.Config.Overrides)
	for i := range plain.Config.Overrides {
		plain.Config.Overrides[i].Rules = nil
	}
	return &plain
}

// Absolute resolves a path from the command line.
func (p *Project) Absolute(path string) string {
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(p.WorkDir, path)
}

// Display writes an absolute path as findings do: relative to WorkDir, with forward slashes.
func (p *Project) Display(absolute string) string { return relative(p.WorkDir, absolute) }

// Relative writes an absolute path relative to Root, with forward slashes.
func (p *Project) Relative(absolute string) string { return relative(p.Root, absolute) }

func relative(base, absolute string) string {
	if path, err := filepath.Rel(base, absolute); err == nil {
		return filepath.ToSlash(path)
	}
	return filepath.ToSlash(absolute)
}

// BaselinePath returns the absolute path of the configured baseline, or "" if there is none.
func (p *Project) BaselinePath() string {
	if p.Config.Baseline == "" {
		return ""
	}
	return filepath.Join(p.Root, p.Config.Baseline)
}

// ContentRoots returns the absolute folders to check when the command line names none.
func (p *Project) ContentRoots() []string {
	if len(p.Config.Content) == 0 {
		return []string{p.WorkDir}
	}
	roots := make([]string, len(p.Config.Content))
	for i, root := range p.Config.Content {
		roots[i] = filepath.Join(p.Root, root)
	}
	return roots
}

// SiteRoot returns the absolute folder that `build` and `serve` take when the command line names none.
func (p *Project) SiteRoot() string {
	if len(p.Config.Content) == 0 {
		return filepath.Join(p.Root, "content")
	}
	return p.ContentRoots()[0]
}

// Excludes reports whether a file or folder is left alone: a record, or one that the configuration names.
func (p *Project) Excludes(absolute string) bool {
	return p.IsRecord(absolute) || len(p.Config.Exclude) > 0 && matchesAny(p.Config.Exclude, p.Relative(absolute))
}

// matchesAny lets a glob that names a folder match everything in it.
func matchesAny(globs []string, name string) bool {
	for _, glob := range globs {
		if doublestar.MatchUnvalidated(path.Clean(glob), name) || doublestar.MatchUnvalidated(path.Join(glob, "**"), name) {
			return true
		}
	}
	return false
}

// Scope is the configuration that applies to one file.
type Scope struct {
	Defaults Arguments
	Live     string
	rules    []Severities
}

// Scope returns what applies to the file at an absolute path.
func (p *Project) Scope(absolute string) Scope {
	scope := Scope{Defaults: Arguments{}, rules: []Severities{p.Severities, p.Config.Rules}}
	maps.Copy(scope.Defaults, p.Config.Defaults)
	for _, override := range p.Config.Overrides {
		if !matchesAny(override.Files, p.Relative(absolute)) {
			continue
		}
		maps.Copy(scope.Defaults, override.Defaults)
		scope.rules = append(scope.rules, override.Rules)
		if override.Live != "" {
			scope.Live = override.Live
		}
	}
	return scope
}

// Severity returns the configured severity of a rule.
func (s Scope) Severity(rule diag.Rule) (severity diag.Severity) {
	for _, rules := range s.rules {
		for _, key := range []diag.Rule{everyRule, rule} {
			if configured, ok := rules[key]; ok {
				severity = configured
			}
		}
	}
	return severity
}

// IsAdvisory reports whether an override makes every rule a warning, as `init` does for translations and frozen versions.
func (s Scope) IsAdvisory() (isAdvisory bool) {
	const firstOverride = 2
	for _, rules := range s.rules[firstOverride:] {
		if rules[everyRule] != "" {
			isAdvisory = rules[everyRule] == diag.Warning
		}
	}
	return isAdvisory
}

// Names reports whether the user has set a rule's severity by its name.
func (s Scope) Names(rule diag.Rule) bool {
	return slices.ContainsFunc(s.rules[1:], func(rules Severities) bool { return rules[rule] != "" })
}
