package site

import "encoding/json"

const searchIndexPath = ownFolder + "search.json"

type indexedPage struct {
	Title  string `json:"title"`
	Folder string `json:"folder"`
	Link   string `json:"link"`
	// Passages are each an anchor, a heading and the text under it.
	Passages [][3]string `json:"passages"`
}

// searchIndex holds every word of the site. A browser fetches it when the search box is first opened.
func (d *Draft) searchIndex() ([]byte, error) {
	var index []indexedPage
	for _, p := range d.tree.pages {
		if p.file == nil {
			continue
		}
		indexed := indexedPage{Title: p.title(), Link: d.href(p.address), Passages: [][3]string{{"", "", p.matter.Description}}}
		if p.parent != nil && p.parent != d.tree.home {
			indexed.Folder = p.parent.label()
		}
		for _, passage := range p.passages {
			if passage.Heading.ID == "" {
				indexed.Passages[0][2] += " " + passage.Text
			} else {
				indexed.Passages = append(indexed.Passages, [3]string{passage.Heading.ID, passage.Heading.Text, passage.Text})
			}
		}
		index = append(index, indexed)
	}
	return json.Marshal(index)
}
