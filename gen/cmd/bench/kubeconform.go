package main

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"sigs.k8s.io/yaml"

	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/parse/manifest"
	"github.com/docproof/docproof/gen/internal/parse/page"
	"github.com/docproof/docproof/gen/internal/util/jsontree"
)

type census struct {
	pages, bytes, blocks, distinct int
	// kinds holds refs with only an apiVersion and a kind.
	kinds map[engine.Ref]bool
}

// extractBlocks writes each block that holds manifests to a file of its own, since kubeconform cannot read Markdown.
func extractBlocks(site, out string) (census, error) {
	found, seen := census{kinds: map[engine.Ref]bool{}}, map[[sha256.Size]byte]bool{}
	if err := os.MkdirAll(out, 0o777); err != nil {
		return found, err
	}
	err := eachPage(site, func(path string) error {
		source, err := os.ReadFile(path)
		if err != nil {
			return err
		}
		found.pages, found.bytes = found.pages+1, found.bytes+len(source)
		for _, fence := range page.Verbs(nil).Parse(source).Fences {
			var documents []string
			for _, document := range manifest.Read(fence.Text.String, manifest.FormOf(fence.Language)).Documents {
				text, err := yaml.JSONToYAML(document.JSON)
				if err != nil {
					return err
				}
				documents = append(documents, string(text))
				found.kinds[engine.Ref{APIVersion: document.APIVersion, Kind: document.Kind}] = true
			}
			if len(documents) == 0 || fence.QuotesMarkup() {
				continue
			}
			found.blocks++
			seen[sha256.Sum256([]byte(fence.Text.String))] = true
			if err := os.WriteFile(filepath.Join(out, fmt.Sprint(found.blocks, ".yaml")), []byte(strings.Join(documents, "---\n")), 0o666); err != nil {
				return err
			}
		}
		return nil
	})
	found.distinct = len(seen)
	return found, err
}

// writeSchemas writes what kubeconform calls standalone strict schemas: a file a kind, with references
// expanded and unknown fields refused.
func writeSchemas(out string, specs []string, kinds map[engine.Ref]bool) error {
	if err := os.MkdirAll(out, 0o777); err != nil {
		return err
	}
	for _, spec := range specs {
		data, err := os.ReadFile(spec)
		if err != nil {
			return err
		}
		definitions := jsontree.At[jsontree.Map](jsontree.DecodeMap(data), "definitions")
		for name, definition := range definitions {
			for _, kind := range jsontree.Maps(definition, "x-kubernetes-group-version-kind") {
				group, version := jsontree.At[string](kind, "group"), jsontree.At[string](kind, "version")
				ref := engine.Ref{APIVersion: strings.TrimPrefix(group+"/"+version, "/"), Kind: jsontree.At[string](kind, "kind")}
				if !kinds[ref] {
					continue
				}
				short, _, _ := strings.Cut(group, ".")
				file := strings.ToLower(strings.ReplaceAll(ref.Kind+"-"+short+"-"+version, "--", "-")) + ".json"
				schema := standalone(jsontree.Map{"$ref": name}, definitions, map[string]bool{})
				if err := os.WriteFile(filepath.Join(out, file), jsontree.Encode(schema), 0o666); err != nil {
					return err
				}
			}
		}
	}
	return nil
}

func standalone(schema, definitions jsontree.Map, open map[string]bool) jsontree.Map {
	if reference := jsontree.At[string](schema, "$ref"); reference != "" {
		name := strings.TrimPrefix(reference, "#/definitions/")
		if open[name] || strings.HasSuffix(name, ".IntOrString") || strings.HasSuffix(name, ".Quantity") || strings.HasSuffix(name, ".JSON") {
			return jsontree.Map{}
		}
		open[name] = true
		defer delete(open, name)
		return standalone(jsontree.At[jsontree.Map](definitions, name), definitions, open)
	}
	strict := jsontree.Map{}
	for key, value := range schema {
		child, _ := value.(jsontree.Map)
		switch key {
		case "type":
			strict[key] = jsontree.List{value, "null"}
		case "required", "enum", "description":
			strict[key] = value
		case "items", "additionalProperties":
			strict[key] = standalone(child, definitions, open)
		case "properties":
			for name := range child {
				jsontree.Set(strict, standalone(jsontree.At[jsontree.Map](child, name), definitions, open), key, name)
			}
			strict["additionalProperties"] = false
		}
	}
	return strict
}
