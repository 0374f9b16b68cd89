package site

import (
	"fmt"
	"net/url"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

// ownFolder holds the files that docproof adds to a site.
const ownFolder = "docproof/"

var imageTypes = []string{".png", ".jpg", ".jpeg", ".gif", ".svg", ".webp", ".avif"}

// resolve returns the link for a destination on a page, and what is wrong with it. There can be both:
// a link to an anchor that does not exist still leads to its page.
func (d *Draft) resolve(from *sitePage, destination string) (link, fault string) {
	written, anchor, _ := strings.Cut(destination, "#")
	written, _, _ = strings.Cut(written, "?")
	name, anchor := unescaped(written), unescaped(anchor)
	fragment := (&url.URL{Fragment: anchor}).String()

	toPage := func(p *sitePage, link string) (string, string) {
		if p.document != nil && !p.document.HasAnchor(anchor) {
			return link + fragment, fmt.Sprintf("%s has no anchor %q", path.Base(p.source), anchor)
		}
		return link + fragment, ""
	}
	if name == "" {
		return toPage(from, d.href(from.address))
	}
	files, addresses := d.candidates(from, name)
	for _, file := range files {
		for _, suffix := range []string{".md", ".mdx", ""} {
			if p := d.tree.bySource[file+suffix]; p != nil {
				return toPage(p, d.href(p.address))
			}
		}
	}
	for _, address := range slices.Concat(files, addresses) {
		if _, ok := d.assets[address]; ok {
			return d.href(address) + fragment, ""
		}
		if p := d.tree.byAddress[strings.TrimPrefix(strings.TrimSuffix(address, "/index.html"), ".")]; p != nil {
			return toPage(p, d.href(p.address))
		}
	}
	if link, fault, exists := d.resolveInProject(from, name); exists {
		return link, fault
	}
	return "", fmt.Sprintf("%q leads to no page or file", written)
}

func unescaped(text string) string {
	if plain, err := url.PathUnescape(text); err == nil {
		return plain
	}
	return text
}

// candidates lists what a link may mean: files under the site's root as GitHub reads it, and then
// addresses as Docusaurus and Hugo do.
func (d *Draft) candidates(from *sitePage, name string) (files, addresses []string) {
	if inProject, ok := strings.CutPrefix(name, "@site/"); ok {
		file, _ := under(d.options.Root, filepath.Join(d.options.Project.Root, inProject))
		static, _ := under(filepath.Join(d.options.Project.Root, d.options.Project.Config.Site.Static), filepath.Join(d.options.Project.Root, inProject))
		return []string{file}, []string{static}
	}
	if !path.IsAbs(name) {
		files = []string{path.Join(path.Dir(from.source), name)}
		if isPage(name) && !strings.HasPrefix(name, ".") {
			files = append(files, path.Clean(name)) // Docusaurus also tries the root
		}
		return files, []string{path.Join(from.address, "..", name), path.Join(from.address, name)}
	}
	// Docusaurus serves a folder under its own name, and the unreleased version under next/.
	folder := "/" + filepath.Base(d.options.Root) + "/"
	for _, prefix := range []string{"/", d.base.Path, folder, folder + "next/"} {
		if rest, ok := strings.CutPrefix(strings.TrimSuffix(name, "/")+"/", prefix); ok {
			files = append(files, path.Clean(rest))
		}
	}
	return files, nil
}

// resolveInProject handles a file outside the site's folder. An image, or a file of a content root, is
// published with the page. Nothing else is, or a link could put any file of the checkout on the web.
func (d *Draft) resolveInProject(from *sitePage, name string) (link, fault string, exists bool) {
	project := d.options.Project
	absolute := filepath.Join(filepath.Dir(from.file.Absolute), name)
	if rest, ok := strings.CutPrefix(name, "@site/"); ok || path.IsAbs(name) {
		absolute = filepath.Join(project.Root, rest)
	}
	inProject, inside := under(project.Root, absolute)
	if _, err := os.Stat(absolute); err != nil || !inside {
		return "", "", false
	}
	isContent := slices.Contains(from.file.Reads, absolute) ||
		slices.ContainsFunc(project.Config.Content, func(root string) bool { return d.inSetting(root, absolute) })
	isImage := slices.Contains(imageTypes, strings.ToLower(path.Ext(name)))
	if (isImage || isContent && !isPage(name)) && !project.Excludes(absolute) && d.mayPublish(absolute) {
		address := ownFolder + "files/" + inProject
		from.files[address] = File{Path: absolute}
		return d.href(address), "", true
	}
	if link := d.editLink(absolute); link != "" {
		return link, "", true
	}
	return "", fmt.Sprintf("%q is not part of the site; set site.editURL to link to it in the repository", name), true
}

func (d *Draft) editLink(absolute string) string {
	prefix := d.options.Project.Config.Site.EditURL
	inProject, inside := under(d.options.Project.Root, absolute)
	if !inside || !strings.HasPrefix(prefix, "https://") && !strings.HasPrefix(prefix, "http://") {
		return ""
	}
	return strings.TrimSuffix(prefix, "/") + (&url.URL{Path: "/" + inProject}).EscapedPath()
}
