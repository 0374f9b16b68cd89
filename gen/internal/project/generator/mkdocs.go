package generator

import (
	"cmp"
	"io/fs"
	"path/filepath"
	"strings"

	"go.yaml.in/yaml/v3"
)

// mkDocsConfig is a site's mkdocs.yml. It is nil for a page that has none above it.
type mkDocsConfig struct {
	folder string
	// layers holds the file, and then those that it inherits from.
	layers []*yaml.Node
	// unreadable names the file that could not be read, if there is one.
	unreadable string
}

// maxInherited bounds a chain of INHERIT, which may be a cycle.
const maxInherited = 10

func readMkDocs(read readFunc, site Site) *mkDocsConfig {
	if site.Generator != MkDocs {
		return nil
	}
	path := site.Config
	config := &mkDocsConfig{folder: site.Root}
	for len(config.layers) < maxInherited {
		var document yaml.Node
		data, err := read(path)
		if err != nil || yaml.Unmarshal(data, &document) != nil {
			break
		}
		if len(document.Content) == 0 {
			return config
		}
		config.layers = append(config.layers, document.Content[0])
		parent := child(document.Content[0], "INHERIT")
		if parent == nil {
			return config
		}
		path = filepath.Join(filepath.Dir(path), parent.Value)
	}
	config.unreadable = filepath.Base(path)
	return config
}

func unaliased(node *yaml.Node) *yaml.Node { return cmp.Or(node.Alias, node) }

// child finds a key in a mapping, or in a list of names and mappings as MkDocs has for plugins and extensions.
func child(node *yaml.Node, key string) *yaml.Node {
	for i, item := range node.Content {
		item = unaliased(item)
		switch {
		case node.Kind == yaml.MappingNode && i%2 == 0 && item.Value == key:
			return unaliased(node.Content[i+1])
		case node.Kind != yaml.SequenceNode:
		case item.Value == key:
			return item
		case item.Kind == yaml.MappingNode && child(item, key) != nil:
			return child(item, key)
		}
	}
	return nil
}

// get follows keys. A mapping is merged with the one that it inherits, and a list takes that one's place.
func (c *mkDocsConfig) get(keys ...string) *yaml.Node {
	for _, node := range c.layers {
		replaces := false
		for _, key := range keys {
			if node != nil {
				replaces = replaces || node.Kind == yaml.SequenceNode
				node = child(node, key)
			}
		}
		if node != nil || replaces {
			return node
		}
	}
	return nil
}

func (c *mkDocsConfig) snippets(key string) *yaml.Node {
	return c.get("markdown_extensions", "pymdownx.snippets", key)
}

func isSet(node *yaml.Node, otherwise bool) bool {
	value := otherwise
	if node != nil && node.Decode(&value) != nil {
		return otherwise
	}
	return value
}

func (c *mkDocsConfig) dedentsSnippets() bool {
	return c != nil && isSet(c.snippets("dedent_subsections"), false)
}

// folderOf reads a setting that names a folder. MkDocs is taken to run in the folder of its configuration.
func (c *mkDocsConfig) folderOf(node *yaml.Node, page string) (path string, known bool) {
	start, name := c.folder, node.Value
	variable, rest, _ := strings.Cut(name, "/")
	switch {
	case node.Kind != yaml.ScalarNode || filepath.IsAbs(name):
		return "", false
	case node.ShortTag() == "!!str":
	case node.Tag != "!relative":
		return "", false
	case variable == "$config_dir":
		name = rest
	case variable == "$docs_dir" && node != c.get("docs_dir"):
		docs, known := c.docs(page)
		return filepath.Join(docs, rest), known
	case name == "":
		start = filepath.Dir(page)
	default:
		return "", false
	}
	return filepath.Join(start, name), true
}

func (c *mkDocsConfig) docs(page string) (path string, known bool) {
	node := c.get("docs_dir")
	if node != nil {
		return c.folderOf(node, page)
	}
	return filepath.Join(c.folder, "docs"), true
}

// MkDocsPages returns the folder of the pages of an MkDocs site. Where the environment names it, that is the usual one.
func MkDocsPages(tree fs.FS, site Site) string {
	folder, known := readMkDocs(readerOf(tree), site).docs(site.Config)
	if !known {
		folder = filepath.Join(site.Root, "docs")
	}
	return filepath.ToSlash(folder)
}
