package outline

import (
	"cmp"
	"io/fs"
	"path"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
)

const currentVersion = "current"

func scripts(stem string) []string {
	return []string{stem + ".js", stem + ".ts", stem + ".mjs", stem + ".cjs"}
}

// docusaurus follows the layout of Docusaurus's docs plugin.
func (r *reader) docusaurus(docs string) bool {
	config, configFile := r.load(parseModule, scripts("docusaurus.config")...)
	var options, blogOptions value
	for _, preset := range config.get("presets").items() {
		if parts := preset.items(); len(parts) == 2 && parts[1].get("docs").node != nil {
			options = parts[1].get("docs")
			blogOptions = parts[1].get("blog")
		}
	}
	for _, plugin := range config.get("plugins").items() {
		parts := plugin.items()
		if options.node == nil && len(parts) == 2 && strings.HasSuffix(parts[0].text(), "content-docs") && parts[1].get("id").node == nil {
			options = parts[1]
		}
	}
	if docs != path.Clean(cmp.Or(options.get("path").text(), "docs")) {
		return false
	}
	sidebars, sidebarsFile := r.load(parseModule, append([]string{path.Clean(options.get("sidebarPath").text())}, scripts("sidebars")...)...)
	if sidebarsFile == "" {
		sidebars, sidebarsFile = r.load(parseYAML, "sidebars.json")
	}
	released, releasedFile := r.load(parseYAML, "versions.json")
	if configFile+sidebarsFile+releasedFile == "" {
		return false
	}
	r.Title = cmp.Or(config.get("themeConfig", "navbar", "title").text(), config.get("title").text())

	versions := []string{currentVersion}
	for _, version := range released.items() {
		versions = append(versions, version.text())
	}
	latest := slices.Index(versions, options.get("lastVersion").text())
	if latest < 0 {
		latest = min(1, len(versions)-1)
	}
	languages := r.locales(config.get("i18n"))
	for i, version := range versions {
		edition := Edition{Folder: docs, Version: Name{version, "Next"}, Language: languages[0], Naming: docsNaming(options)}
		translated := currentVersion
		if i > 0 {
			translated = "version-" + version
			edition.Folder, edition.Prefix, edition.Version.Label = "versioned_docs/"+translated, version+"/", version
			sidebars, sidebarsFile = r.load(parseYAML, "versioned_sidebars/"+translated+"-sidebars.json")
		}
		edition.Version.Label = cmp.Or(options.get("versions", version, "label").text(), edition.Version.Label)
		edition.Age = map[int]Age{-1: Unreleased, 1: Old}[cmp.Compare(i, latest)]
		edition.Navigation = (&sidebarReader{reader: r, file: sidebarsFile}).sidebars(sidebars)
		r.Editions = append(r.Editions, edition)
		for _, language := range languages[1:] {
			translation := translate(edition, language, "docusaurus-plugin-content-docs/"+translated)
			messages, _ := r.load(parseYAML, translation.Folder+".json")
			translation.Version.Label = cmp.Or(messages.get("version.label", "message").text(), edition.Version.Label)
			translation.Navigation = (&sidebarReader{reader: &reader{}, messages: messages}).sidebars(sidebars)
			r.Editions = append(r.Editions, translation)
		}
	}
	blog := Edition{Folder: "blog", Prefix: "blog/", Section: "Blog", Language: languages[0], Naming: Naming{Partials: excluded(blogOptions)}}
	r.Editions = append(r.Editions, blog)
	for _, language := range languages[1:] {
		r.Editions = append(r.Editions, translate(blog, language, "docusaurus-plugin-content-blog"))
	}
	return true
}

func translate(original Edition, language Name, folder string) Edition {
	translation := original
	translation.Folder, translation.Original = path.Join("i18n", language.ID, folder), original.Folder
	translation.Prefix, translation.Language = language.ID+"/"+original.Prefix, language
	return translation
}

// locales lists the default one first. Where the configuration computes them, the folders under i18n tell.
func (r *reader) locales(i18n value) []Name {
	codes := []string{cmp.Or(i18n.get("defaultLocale").text(), "en")}
	for _, code := range i18n.get("locales").items() {
		codes = append(codes, code.text())
	}
	if len(codes) == 1 {
		folders, _ := fs.ReadDir(r.files, "i18n")
		for _, folder := range folders {
			codes = append(codes, folder.Name())
		}
	}
	var names []Name
	for i, code := range codes {
		if code != "" && slices.Index(codes, code) == i {
			names = append(names, Name{code, i18n.get("localeConfigs", code, "label").text()})
		}
	}
	return names
}

type sidebarReader struct {
	*reader
	file string
	// messages are the translations of labels, and name is the sidebar that is being read.
	messages value
	name     string
}

// sidebars joins a file's sidebars. Where there are several, each becomes a category.
func (s *sidebarReader) sidebars(all value) []Item {
	if all.node != nil && !all.is(yaml.MappingNode) {
		s.notice("%s is ignored, since it computes what it exports and docproof does not run it", s.file)
	}
	var categories []Item
	for name, sidebar := range all.entries() {
		s.name = name
		categories = append(categories, Item{Label: name, Category: true, Items: s.items(sidebar)})
	}
	if len(categories) == 1 {
		return categories[0].Items
	}
	return categories
}

func (s *sidebarReader) label(kind, written string) string {
	return cmp.Or(s.messages.get("sidebar."+s.name+"."+kind+"."+written, "message").text(), written)
}

func (s *sidebarReader) category(written, intro string, items value) Item {
	category := Item{Label: s.label("category", written), Page: intro, Category: true, Items: s.items(items)}
	if category.Label != written {
		category.Key = written
	}
	return category
}

// items reads a list, or the shorthand that maps the labels of categories to their items.
func (s *sidebarReader) items(list value) []Item {
	var items []Item
	if !list.is(yaml.MappingNode) && !list.is(yaml.SequenceNode) {
		s.notice("%s: an entry of the sidebar %s is left out, since it is computed and docproof does not run it", s.file, s.name)
	}
	for label, inner := range list.entries() {
		items = append(items, s.category(label, "", inner))
	}
	for _, entry := range list.items() {
		label := entry.get("label").text()
		switch kind := entry.get("type").text(); {
		case entry.text() != "":
			items = append(items, Item{Page: entry.text()})
		case kind == "doc" || kind == "ref":
			items = append(items, Item{Label: s.label("doc", label), Page: entry.get("id").text()})
		case kind == "link":
			items = append(items, Item{Label: s.label("link", label), Href: entry.get("href").text()})
		case kind == "autogenerated":
			items = append(items, Item{Folder: path.Clean(entry.get("dirName").text())})
		case kind == "category":
			items = append(items, s.category(label, entry.get("link", "id").text(), entry.get("items")))
		case kind == "":
			items = append(items, s.items(entry)...)
		}
	}
	return items
}
