package site

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io/fs"
	"maps"

	"github.com/docproof/docproof/site"
)

// layout is what Hugo made of an edition, and from what.
type layout struct {
	// structure stands for all that pages share: the settings, the project's layouts, and each page's name and place.
	structure []byte
	// pages holds the rest of what each page was made from, by its name in the staged project.
	pages map[string]pageVersion
	// files are by their paths under the edition's prefix.
	files map[string]File
}

type pageVersion struct {
	params   string
	rendered *rendered
}

// layOutEdition returns an edition's files. While its structure stays the same, only the pages that have changed
// are laid out again, among empty ones that stand for the rest.
func (d *Draft) layOutEdition(e *edition) (map[string]File, error) {
	pages := d.stagePages(e)
	config, err := json.Marshal(d.configOf(e, pages))
	if err != nil {
		return nil, err
	}
	matters := make([]stagedMatter, len(pages))
	made := &layout{pages: map[string]pageVersion{}, files: map[string]File{}}
	for i, p := range pages {
		params, err := json.Marshal(p.params)
		if err != nil {
			return nil, err
		}
		matters[i], made.pages[p.name] = p.matter, pageVersion{string(params), p.rendered}
	}
	if made.structure, err = json.Marshal([]any{json.RawMessage(config), d.layouts, matters}); err != nil {
		return nil, err
	}

	before := d.cache.layouts[e.root]
	switch {
	case before == nil || !bytes.Equal(before.structure, made.structure):
		before = &layout{}
	case maps.Equal(before.pages, made.pages):
		return before.files, nil
	case len(d.layouts) > 0:
		before = &layout{} // a project's template may read other pages
	}
	staged, err := d.stageTheme(config)
	for _, p := range pages {
		if err != nil {
			return nil, err
		}
		version, known := before.pages[p.name]
		staged[p.name], err = p.encode(known && version == made.pages[p.name])
	}
	if err != nil {
		return nil, err
	}
	fresh, err := layOut(staged)
	if err != nil {
		return nil, err
	}
	for _, p := range e.pages() {
		name := p.address + "index.html"
		if _, ok := fresh[name]; !ok && before.files[name].Data == nil {
			return nil, fmt.Errorf("%s did not come out at /%s; check that its layout is not empty", p.source, e.Prefix+p.address)
		}
	}
	index, err := d.searchIndex(e)
	if err != nil {
		return nil, err
	}
	maps.Copy(made.files, before.files)
	maps.Copy(made.files, fresh)
	made.files[searchIndexPath] = File{Data: index}
	if d.options.Cache != nil {
		if d.cache.layouts == nil {
			d.cache.layouts = map[string]*layout{}
		}
		d.cache.layouts[e.root] = made
	}
	return made.files, nil
}

// stageTheme lays the project's layouts over the theme's.
func (d *Draft) stageTheme(config []byte) (staging, error) {
	staged := staging{projectConfig: []byte(escapePlaceholders.Replace(string(config)))}
	err := fs.WalkDir(site.Theme, ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			staged[name], err = site.Theme.ReadFile(name)
		}
		return err
	})
	maps.Copy(staged, d.layouts)
	return staged, err
}
