package inclusion

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/docproof/docproof/gen/internal/parse/include"
	"github.com/docproof/docproof/gen/internal/project"
)

// mkDocsConfig is a site's mkdocs.yml. It is nil for a page that has none above it.
type mkDocsConfig struct {
	folder string
	// layers holds the file, and then those that it inherits from.
	layers []*yaml.Node
	// unreadable names the file that could not be read, if there is one.
	unreadable string
}

func (p *Page) readMkDocs() *mkDocsConfig {
	path := p.files.ConfigOf(p.path, project.MkDocs)
	if path == "" {
		return nil
	}
	config := &mkDocsConfig{folder: filepath.Dir(path)}
	for len(config.layers) < maxDepth {
		var document yaml.Node
		data, err := p.files.ReadFile(path)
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

func (p *Page) searchForSnippet(name string) (where search) {
	config := p.mkDocs()
	if config == nil {
		return search{guesses: p.above(name, ".")}
	}
	where.unknown = config.unreadable
	bases := []*yaml.Node{{Kind: yaml.ScalarNode, Value: "./"}}
	setting := config.snippets("base_path")
	if setting != nil && setting.ShortTag() == "!!seq" {
		bases = setting.Content
	} else if setting != nil {
		bases[0] = setting
	}
	for _, node := range bases {
		base, known := config.folderOf(unaliased(node), p.path)
		if !known {
			return search{unknown: "the base_path of MkDocs"}
		}
		path := filepath.Join(base, name)
		// A base path that is a file allows that file alone.
		if filepath.Join(filepath.Dir(base), name) == base {
			where.paths = append(where.paths, base)
		}
		if project.Within(base, path) || !isSet(config.snippets("restrict_base_path"), true) {
			where.paths = append(where.paths, path)
		}
	}
	return where
}

// searchForTag goes by the plugin that takes the tag. With none, the site may be Jekyll's.
func (p *Page) searchForTag(reference include.Reference, from string) search {
	name, config := reference.Path, p.mkDocs()
	if config != nil && config.unreadable != "" {
		return search{unknown: config.unreadable}
	}
	plugin := config.pluginFor(reference)
	if plugin == "" && isRelative(name) {
		return beside(from, name)
	} else if plugin == "" {
		return search{guesses: p.above(name, ".", "_includes")}
	}
	folder, known := config.docs(p.path)
	own := config.get("plugins", plugin, "include_dir")
	switch {
	case config.get("plugins", plugin, "start") != nil || config.get("plugins", plugin, "end") != nil:
		return search{unknown: "the start and end of the plugin " + plugin}
	case plugin == includeMarkdown && isRelative(name):
		return beside(from, name)
	case own != nil:
		folder, known = config.folderOf(own, p.path)
	}
	if !known {
		return search{unknown: "the folder of the plugin " + plugin}
	}
	return search{paths: []string{filepath.Join(folder, name)}}
}

const includeMarkdown = "include-markdown"

// pluginFor returns the first plugin that takes a tag.
func (c *mkDocsConfig) pluginFor(reference include.Reference) string {
	if c == nil {
		return ""
	}
	if reference.Name == includeMarkdown {
		return includeMarkdown
	}
	plugins := slices.DeleteFunc([]string{includeMarkdown, "macros"}, func(plugin string) bool { return c.get("plugins", plugin) == nil })
	if len(plugins) == 0 {
		return ""
	}
	return slices.MinFunc(plugins, func(a, b string) int {
		one, other := c.get("plugins", a), c.get("plugins", b)
		return cmp.Or(one.Line-other.Line, one.Column-other.Column)
	})
}
