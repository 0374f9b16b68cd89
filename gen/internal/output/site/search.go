package site

import (
	"encoding/json"

	"github.com/docproof/docproof/gen/internal/output/site/markdown"
)

// searchIndexPath is under each edition's prefix.
const searchIndexPath = ownFolder + "search.json"

type indexedPage struct {
	Title  string `json:"title"`
	Label  string `json:"label"`
	Folder string `json:"folder"`
	Link   string `json:"link"`
}

// encodePassages gives each passage as an anchor, a heading and the text under it. The first is the page's own.
func encodePassages(description string, passages []markdown.Passage) (json.RawMessage, error) {
	indexed := [][3]string{{"", "", description}}
	for _, passage := range passages {
		if passage.Heading.ID == "" {
			indexed[0][2] += " " + passage.Text
		} else {
			indexed = append(indexed, [3]string{passage.Heading.ID, passage.Heading.Text, passage.Text})
		}
	}
	return json.Marshal(indexed)
}

// searchIndex holds every word of an edition. A browser fetches it when the search box is first opened.
// The passages are joined as they are, since encoding them again would slow the preview.
func (d *Draft) searchIndex(e *edition) ([]byte, error) {
	index := []byte("[")
	for _, p := range e.pages() {
		indexed, passages := indexedPage{Title: p.title(), Label: p.label(), Link: d.hrefOf(p)}, json.RawMessage(`[["","",""]]`)
		if p.file != nil {
			passages = p.passages
		} else if p.parent == nil && p.layout == "" {
			continue // no reader is shown its name
		}
		if p.parent != nil && p.parent != e.home {
			indexed.Folder = p.parent.label()
		}
		head, err := json.Marshal(indexed)
		if err != nil {
			return nil, err
		}
		index = append(append(append(append(index, head[:len(head)-1]...), `,"passages":`...), passages...), "},"...)
	}
	index[len(index)-1] = ']'
	return index, nil
}
