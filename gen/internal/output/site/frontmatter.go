package site

import (
	"bytes"
	"cmp"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"go.yaml.in/yaml/v3"

	"github.com/docproof/docproof/gen/internal/parse/page"
)

// frontMatter is all that a site takes from a page's metadata, under Hugo's names and Docusaurus's.
// No other key reaches Hugo, so none can hide a page or choose a program to render it.
type frontMatter struct {
	Title       string  `yaml:"title" toml:"title"`
	Description string  `yaml:"description" toml:"description"`
	Label       string  `yaml:"linkTitle" toml:"linkTitle"`
	Weight      float64 `yaml:"weight" toml:"weight"`
	Slug        string  `yaml:"slug" toml:"slug"`
	URL         string  `yaml:"url" toml:"url"`
	// Actions make a landing page of the home page.
	Actions []action `yaml:"actions" toml:"actions"`

	ID              string   `yaml:"id" toml:"-"`
	SidebarLabel    string   `yaml:"sidebar_label" toml:"-"`
	SidebarPosition *float64 `yaml:"sidebar_position" toml:"-"`
}

type action struct {
	Text string `yaml:"text" toml:"text" json:"text"`
	Link string `yaml:"link" toml:"link" json:"link"`
}

// parseFrontMatter keeps what it can read: a page with odd metadata is still worth publishing.
func parseFrontMatter(found page.FrontMatter, source []byte) frontMatter {
	var matter frontMatter
	if text := bytes.TrimSpace(source[found.Span.Start:found.Span.End]); bytes.HasPrefix(text, []byte("+++")) {
		_ = toml.Unmarshal(bytes.Trim(text, "+"), &matter)
	} else {
		_ = yaml.Unmarshal([]byte(found.YAML), &matter)
	}
	matter.Title = strings.TrimSpace(matter.Title)
	matter.Label = cmp.Or(matter.Label, matter.SidebarLabel)
	if matter.URL != "" {
		matter.Slug = "/" + matter.URL
	}
	return matter
}

// position is where a page stands among its siblings, if it says.
func (m frontMatter) position() (float64, bool) {
	if m.SidebarPosition != nil {
		return *m.SidebarPosition, true
	}
	return m.Weight, m.Weight != 0
}

// categoryFiles are where Docusaurus keeps a folder's label and position.
var categoryFiles = []string{"_category_.json", "_category_.yml", "_category_.yaml"}

func (m *frontMatter) addCategory(data []byte) {
	var category struct {
		Label    string   `yaml:"label"`
		Position *float64 `yaml:"position"`
	}
	_ = yaml.Unmarshal(data, &category)
	m.Title = cmp.Or(m.Title, category.Label)
	m.Label = cmp.Or(category.Label, m.Label)
	m.SidebarPosition = cmp.Or(category.Position, m.SidebarPosition)
}
