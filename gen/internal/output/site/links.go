package site

import (
	"fmt"
	"net/url"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

// ownFolder holds the files that docproof adds to a site.
const ownFolder = "docproof/"

var imageTypes = []string{".png", ".jpg", ".jpeg", ".gif", ".svg", ".webp", ".avif"}

// target is where a link leads, and what is wrong with it. There can be both: a link to an anchor that
// does not exist still leads to its page.
type target struct {
	href, fault string
	// tried is the absolute path of a file that was looked at, and is no page. It is published at address, if that is set.
	tried, address string
}

// lookup is what a link may mean in one edition: files under its root as GitHub reads the link, and addresses
// as Docusaurus and Hugo do.
type lookup struct {
	edition          *edition
	files, addresses []string
}

func (d *Draft) resolve(from *sitePage, destination string) target {
	if d.isExport {
		return target{href: "#"}
	}
	written, anchor, _ := strings.Cut(destination, "#")
	written, _, _ = strings.Cut(written, "?")
	name, anchor := unescaped(written), unescaped(anchor)
	fragment := (&url.URL{Fragment: anchor}).String()

	toPage := func(p *sitePage) target {
		found := target{href: d.hrefOf(p) + fragment}
		if p.file != nil && !p.hasAnchor(anchor) {
			found.fault = fmt.Sprintf("%s has no anchor %q", path.Base(p.source), anchor)
		}
		return found
	}
	if name == "" {
		return toPage(from.outermost())
	}
	for _, l := range d.lookups(from, name) {
		for _, file := range l.files {
			for _, suffix := range []string{".md", ".mdx", ""} {
				if p := l.edition.bySource[file+suffix]; p != nil {
					return toPage(p)
				}
			}
		}
		for _, address := range slices.Concat(l.files, l.addresses) {
			if owner := l.edition.ownerOf(address); owner != nil {
				return target{href: d.href(owner.Prefix+address) + fragment, tried: owner.assets[address], address: owner.Prefix + address}
			}
			if _, ok := d.static[address]; ok {
				return target{href: d.href(address) + fragment}
			}
			if p := l.edition.byAddress[strings.TrimPrefix(strings.TrimSuffix(address, "/index.html"), ".")]; p != nil {
				return toPage(p)
			}
		}
	}
	absolute := filepath.Join(filepath.Dir(from.file.Absolute), name)
	if rest, ok := strings.CutPrefix(name, "@site/"); ok || path.IsAbs(name) {
		absolute = filepath.Join(d.options.Project.Root, rest)
	}
	if p := d.byPath[absolute]; p != nil {
		return toPage(p)
	}
	if d.drafts[absolute] {
		return target{fault: fmt.Sprintf("%q is a draft", name)}
	}
	if d.partials[absolute] {
		return target{fault: fmt.Sprintf("%q is a partial, which has no page of its own", name)}
	}
	return d.resolveInProject(from, absolute, written)
}

func unescaped(text string) string {
	if plain, err := url.PathUnescape(text); err == nil {
		return plain
	}
	return text
}

func (d *Draft) lookups(from *sitePage, name string) []lookup {
	own, root := lookup{edition: from.edition}, d.options.Project.Root
	if inProject, ok := strings.CutPrefix(name, "@site/"); ok {
		file, _ := under(d.options.Root, filepath.Join(root, inProject))
		static, _ := under(filepath.Join(root, d.options.Project.Config.Site.Static), filepath.Join(root, inProject))
		return []lookup{{from.edition, []string{file}, []string{static}}}
	}
	if !path.IsAbs(name) {
		own.files = []string{path.Join(path.Dir(from.source), name)}
		if isPage(name) && !strings.HasPrefix(name, ".") {
			own.files = append(own.files, path.Clean(name)) // Docusaurus also tries the root
		}
		own.addresses = []string{path.Join(from.address, "..", name), path.Join(from.address, name)}
		return []lookup{own}
	}

	var found []lookup
	try := func(e *edition, prefixes ...string) {
		for _, prefix := range prefixes {
			if rest, ok := strings.CutPrefix(strings.TrimSuffix(name, "/")+"/", prefix); ok {
				found = append(found, lookup{edition: e, files: []string{path.Clean(rest)}})
			}
		}
	}
	// Docusaurus serves the docs under their folder's name, after the language and before the version.
	// A link that names no version stays in its own.
	docs := filepath.Base(d.options.Root) + "/"
	if from.edition.Section == "" {
		try(from.edition, "/"+docs)
	}
	for _, sameLanguage := range []bool{true, false} {
		for _, e := range d.editions {
			if (e.Language == from.edition.Language) != sameLanguage || e.Section != "" {
				continue
			}
			version := e.Version.ID + "/"
			if e.Version.ID == d.editions[0].Version.ID {
				version = unreleased + "/"
			}
			for _, start := range []string{"/" + e.Language.ID + "/" + docs, "/" + docs} {
				if try(e, start+version); e.Age == "" {
					try(e, start)
				}
			}
		}
	}
	try(from.edition, "/", d.base.Path)
	for _, e := range d.editions {
		try(e, "/"+e.Prefix, d.base.Path+e.Prefix)
	}
	return found
}

// resolveInProject handles a file outside the edition's folder. An image, or a file of a content root, is
// published with the page. Nothing else is, or a link could put any file of the checkout on the web.
func (d *Draft) resolveInProject(from *sitePage, absolute, written string) target {
	project := d.options.Project
	found := target{fault: fmt.Sprintf("%q leads to no page or file", written)}
	inProject, inside := under(project.Root, absolute)
	if !inside {
		return found
	}
	found.tried = absolute
	if _, _, err := d.files.Resolve(absolute); err != nil {
		return found
	}
	isContent := slices.Contains(from.file.Reads, absolute) ||
		slices.ContainsFunc(project.Config.Content, func(root string) bool { return d.inSetting(root, absolute) })
	isImage := slices.Contains(imageTypes, strings.ToLower(path.Ext(inProject)))
	if (isImage || isContent && !isPage(inProject)) && !project.Excludes(absolute) && d.mayPublish(absolute) {
		found.address = ownFolder + "files/" + inProject
		found.href, found.fault = d.href(found.address), ""
	} else if found.href, found.fault = d.editLink(absolute), ""; found.href == "" {
		found.fault = fmt.Sprintf("%q is not part of the site; set site.editURL to link to it in the repository", unescaped(written))
	}
	return found
}

func (d *Draft) editLink(absolute string) string {
	prefix := d.options.Project.Config.Site.EditURL
	inProject, inside := under(d.options.Project.Root, absolute)
	if !inside || !strings.HasPrefix(prefix, "https://") && !strings.HasPrefix(prefix, "http://") {
		return ""
	}
	return strings.TrimSuffix(prefix, "/") + (&url.URL{Path: "/" + inProject}).EscapedPath()
}
