package outline

import (
	"cmp"
	"path"
	"strings"

	"github.com/docproof/docproof/gen/internal/project/generator"

	"go.yaml.in/yaml/v3"
)

func (r *reader) mkdocs(site generator.Site, docs string) bool {
	if generator.MkDocsPages(r.files, site) != docs {
		return false
	}
	config, _ := r.load(parseYAML, site.Config)
	r.Title = config.get("site_name").text()
	language := cmp.Or(config.get("theme", "language").text(), config.get("theme", "locale").text())
	r.Editions = []Edition{{Folder: docs, Language: Name{ID: strings.ReplaceAll(language, "_", "-")}, Navigation: navItems(config.get("nav"))}}
	return true
}

func navItems(list value) []Item {
	var items []Item
	for _, entry := range list.items() {
		if entry.is(yaml.ScalarNode) {
			items = append(items, navItem("", entry))
		}
		for label, target := range entry.entries() {
			items = append(items, navItem(label, target))
		}
	}
	return items
}

func navItem(label string, target value) Item {
	switch text := target.text(); {
	case !target.is(yaml.ScalarNode):
		category := Item{Label: label, Category: true, Items: navItems(target)}
		// A section's unnamed index page introduces it.
		if len(category.Items) > 0 && category.Items[0].Label == "" && isIndex(category.Items[0].Page) {
			category.Page, category.Items = category.Items[0].Page, category.Items[1:]
		}
		return category
	case strings.Contains(text, "://") || strings.HasPrefix(text, "/"):
		return Item{Label: label, Href: text}
	case strings.HasSuffix(text, "/"):
		return Item{Label: label, Category: true, Items: []Item{{Folder: path.Clean(text)}}}
	default:
		return Item{Label: label, Page: path.Clean(text)}
	}
}

func isIndex(page string) bool {
	return path.Base(page) == "index.md" || path.Base(page) == "README.md"
}
