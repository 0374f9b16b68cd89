//go:build !js

// Package kustomization has kustomize build a folder, in memory. Pages come from anyone, so kustomize is given only
// files that have been read for it, and no kustomization that could have it fetch or run anything.
package kustomization

import (
	"errors"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"sigs.k8s.io/kustomize/api/konfig"
	"sigs.k8s.io/kustomize/api/krusty"
	"sigs.k8s.io/kustomize/api/types"
	"sigs.k8s.io/kustomize/kyaml/filesys"

	"github.com/docproof/docproof/gen/internal/parse/manifest"
	"github.com/docproof/docproof/gen/internal/util/jsontree"
)

const (
	// maxReads bounds the files and folders of one build. A base counts each time that it is named.
	maxReads = 200
	// home is deep enough for any base above it.
	home = "/p/p/p/p/p/p/p/p/p/p/p/p/p/p/p/p"
)

// followed are the fields of a kustomization that name no file, or whose files are read here.
var followed = strings.Fields(`apiVersion bases commonAnnotations commonLabels components configMapGenerator generatorOptions images kind
	labels metadata namePrefix nameSuffix namespace patches patchesJson6902 patchesStrategicMerge replicas resources secretGenerator`)

var (
	localPath = regexp.MustCompile(`^[\w.][\w./-]*$`)
	alias     = regexp.MustCompile(`(?m)(?:^|[\s\[{,:])\*[\w-]+\s*(?:[,\]}#]|$)`)
	// building is held since kustomize keeps its schemas in globals.
	building sync.Mutex
)

// Build returns the manifests of a folder, as YAML.
func Build(folder string, files Files) (built string, err error) {
	l := loader{Files: files, memory: filesys.MakeFsInMemory()}
	if err := l.folder(folder); err != nil {
		return "", err
	}
	building.Lock()
	defer building.Unlock()
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("kustomize crashes on %s: %v", folder, cause)
		}
	}()
	options := krusty.MakeDefaultOptions()
	options.Reorder = krusty.ReorderOptionLegacy // as kubectl does
	resources, err := krusty.MakeKustomizer(options).Run(l.memory, path.Join(home, folder))
	if err != nil {
		return "", fmt.Errorf("kustomize fails on %s: %s", folder, strings.ReplaceAll(err.Error(), home+"/", ""))
	}
	text, err := resources.AsYaml()
	return string(text), err
}

type loader struct {
	Files
	memory filesys.FileSystem
	reads  int
}

var errAbsent = errors.New("the page does not show")

func (l *loader) check(name string) error {
	l.reads++
	switch {
	case !localPath.MatchString(name) || strings.HasPrefix(strings.ToLower(name), "github.com"):
		return fmt.Errorf("%s is no file of the project, and remote bases are not supported", name)
	case l.reads > maxReads:
		return fmt.Errorf("its kustomization names more than %d files", maxReads)
	}
	return nil
}

// file copies one into memory.
func (l *loader) file(folder, name string, read func(string) (string, bool)) (string, error) {
	if err := l.check(name); err != nil {
		return "", err
	}
	name = path.Join(folder, name)
	text, found := read(name)
	switch {
	case !found:
		return "", fmt.Errorf("%w %s", errAbsent, name)
	case alias.MatchString(text):
		return "", fmt.Errorf("%s has a YAML alias, which kustomize expands with no limit", name)
	}
	return text, l.memory.WriteFile(path.Join(home, name), []byte(text))
}

func (l *loader) folder(folder string) error {
	if err := l.check(folder); err != nil {
		return err
	}
	var first error
	for _, name := range konfig.RecognizedKustomizationFileNames() {
		text, err := l.file(folder, name, l.YAML)
		switch {
		case err == nil:
			return l.kustomization(folder, text)
		case !errors.Is(err, errAbsent):
			return err
		case first == nil:
			first = err
		}
	}
	return first
}

func (l *loader) kustomization(folder, text string) error {
	var k types.Kustomization
	tree, err := manifest.ParseValue(text)
	if err := errors.Join(err, k.Unmarshal([]byte(text))); err != nil {
		return fmt.Errorf("the kustomization in %s cannot be read: %w", folder, err)
	}
	fields, _ := tree.(jsontree.Map)
	for _, field := range jsontree.Keys(fields) {
		if !slices.Contains(followed, field) {
			return fmt.Errorf("a kustomization's field %s is not supported", field)
		}
	}
	for _, name := range slices.Concat(k.Resources, k.Bases, k.Components) { //nolint:staticcheck // pages still use what is deprecated
		_, err := l.file(folder, name, l.YAML)
		if errors.Is(err, errAbsent) && !slices.Contains([]string{".yaml", ".yml", ".json"}, path.Ext(name)) {
			err = l.folder(path.Join(folder, name))
		}
		if err != nil {
			return err
		}
	}
	return errors.Join(l.all(folder, patchFiles(k), l.YAML), l.all(folder, generatorFiles(k), l.Shown))
}

func (l *loader) all(folder string, names []string, read func(string) (string, bool)) error {
	for _, name := range names {
		if _, err := l.file(folder, name, read); err != nil {
			return err
		}
	}
	return nil
}

//nolint:staticcheck // pages still use what is deprecated
func patchFiles(k types.Kustomization) (names []string) {
	for _, patch := range slices.Concat(k.Patches, k.PatchesJson6902) {
		if patch.Path != "" {
			names = append(names, patch.Path)
		}
	}
	// One that is written out is no local path, and is refused. kustomize would try it as an address.
	for _, patch := range k.PatchesStrategicMerge {
		names = append(names, string(patch))
	}
	return names
}

func generatorFiles(k types.Kustomization) (names []string) {
	var sources []types.KvPairSources
	for _, generator := range k.ConfigMapGenerator {
		sources = append(sources, generator.KvPairSources)
	}
	for _, generator := range k.SecretGenerator {
		sources = append(sources, generator.KvPairSources)
	}
	for _, source := range sources {
		for _, keyed := range source.FileSources {
			names = append(names, keyed[strings.IndexByte(keyed, '=')+1:])
		}
		names = append(names, source.EnvSources...)
		if source.EnvSource != "" {
			names = append(names, source.EnvSource)
		}
	}
	return names
}
