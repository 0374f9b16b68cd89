package generator

import (
	"cmp"
	"path/filepath"
	"slices"

	"go.yaml.in/yaml/v3"

	"github.com/docproof/docproof/gen/internal/parse/include"
)

func (l *Locator) searchForSnippet(name string) (where Search) {
	config := l.mkDocs()
	if config == nil {
		return Search{Guesses: l.above(name, ".")}
	}
	where.Unknown = config.unreadable
	bases := []*yaml.Node{{Kind: yaml.ScalarNode, Value: "./"}}
	setting := config.snippets("base_path")
	if setting != nil && setting.ShortTag() == "!!seq" {
		bases = setting.Content
	} else if setting != nil {
		bases[0] = setting
	}
	for _, node := range bases {
		base, known := config.folderOf(unaliased(node), l.page)
		if !known {
			return Search{Unknown: "the base_path of MkDocs"}
		}
		path := filepath.Join(base, name)
		// A base path that is a file allows that file alone.
		if filepath.Join(filepath.Dir(base), name) == base {
			where.Paths = append(where.Paths, base)
		}
		fromBase, _ := filepath.Rel(base, path)
		if filepath.IsLocal(fromBase) || !isSet(config.snippets("restrict_base_path"), true) {
			where.Paths = append(where.Paths, path)
		}
	}
	return where
}

// searchForTag goes by the plugin that takes the tag. With none, the site may be Jekyll's.
func (l *Locator) searchForTag(reference include.Reference, from string) Search {
	name, config := reference.Path, l.mkDocs()
	if config != nil && config.unreadable != "" {
		return Search{Unknown: config.unreadable}
	}
	plugin := config.pluginFor(reference)
	if plugin == "" && isRelative(name) {
		return beside(from, name)
	} else if plugin == "" {
		return Search{Guesses: l.above(name, ".", "_includes")}
	}
	folder, known := config.docs(l.page)
	own := config.get("plugins", plugin, "include_dir")
	switch {
	case config.get("plugins", plugin, "start") != nil || config.get("plugins", plugin, "end") != nil:
		return Search{Unknown: "the start and end of the plugin " + plugin}
	case plugin == includeMarkdown && isRelative(name):
		return beside(from, name)
	case own != nil:
		folder, known = config.folderOf(own, l.page)
	}
	if !known {
		return Search{Unknown: "the folder of the plugin " + plugin}
	}
	return Search{Paths: []string{filepath.Join(folder, name)}}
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
