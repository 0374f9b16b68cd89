package site

import (
	"cmp"
	"errors"
	"regexp"
	"strconv"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"go.yaml.in/yaml/v3"

	"github.com/docproof/docproof/gen/internal/diag"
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
	// MovedFrom holds the page's former addresses, and MovedSections a link for each anchor that it no longer has.
	MovedFrom     []string          `yaml:"movedFrom" toml:"movedFrom"`
	MovedSections map[string]string `yaml:"movedSections" toml:"movedSections"`

	ID              string   `yaml:"id" toml:"-"`
	SidebarLabel    string   `yaml:"sidebar_label" toml:"-"`
	SidebarPosition *float64 `yaml:"sidebar_position" toml:"-"`
	ParseNumbers    *bool    `yaml:"parse_number_prefixes" toml:"-"`
}

type action struct {
	Text string `yaml:"text" toml:"text" json:"text"`
	Link string `yaml:"link" toml:"link" json:"link"`
}

var (
	yamlError      = regexp.MustCompile(`line (\d+): (.*)`)
	unclosedMatter = regexp.MustCompile(`^\x{feff}?(---|\+\+\+)[ \t]*\r?\n(\w+ ?[:=] .*(?:\n.*\S.*)*)`)
	inPlainWords   = strings.NewReplacer("yaml: ", "", "toml: ", "", "cannot unmarshal", "cannot take", "!!", "", "into site.frontMatter", "for a list of keys and values", "into float64", "for a number", "into string", "for text", "into []string", "for a list", "into map[string]string", "for a list of keys and values")
)

// parseFrontMatter keeps what it can read, and warns of the rest: a page with odd metadata is still worth publishing.
func parseFrontMatter(found page.FrontMatter, source []byte) (matter frontMatter, faults []diag.Diagnostic) {
	text := found.YAML
	decode := decodeYAML
	written := strings.TrimSpace(string(source[found.Span.Start:found.Span.End]))
	isTOML := strings.HasPrefix(written, "+++")
	if isTOML {
		text = strings.Trim(written, "+")
		decode = decodeTOML
	}
	line, err := decode(text, &matter)
	if err != nil {
		matter = salvage(text, isTOML)
		at := diag.NewLines(source).Offset(max(line, 1), 1)
		faults = append(faults, diag.Newf(diag.FrontMatter, diag.Span{Start: at, End: at + 1}, "the front matter cannot be read: %s", inPlainWords.Replace(err.Error())).
			WithHelp("put a value in quotes if it holds a colon or starts with a bracket; until then each key is read by itself"))
	} else if found.Span.End == 0 {
		unclosed := unclosedMatter.FindSubmatch(source)
		if unclosed != nil {
			matter = salvage(string(unclosed[2]), string(unclosed[1]) == "+++")
			faults = append(faults, diag.Newf(diag.FrontMatter, diag.Span{End: 3}, "the front matter is not closed, so it is shown as text").WithHelp("end it with a line like its first"))
		}
	}
	matter.Title = strings.TrimSpace(matter.Title)
	matter.Label = cmp.Or(matter.Label, matter.SidebarLabel)
	if matter.URL != "" {
		matter.Slug = "/" + matter.URL
	}
	return matter, faults
}

// decodeYAML returns the page's line with a fault.
func decodeYAML(text string, matter *frontMatter) (line int, err error) {
	text = "\n" + text // in place of the opening line, so that messages count as the page does
	err = yaml.Unmarshal([]byte(text), matter)
	if err == nil {
		return 0, nil
	}
	match := yamlError.FindStringSubmatch(err.Error())
	if match != nil {
		line, _ = strconv.Atoi(match[1])
	}
	_, isWellFormed := errors.AsType[*yaml.TypeError](err)
	if !isWellFormed {
		line = firstBadLine(text)
	}
	if match != nil {
		err = errors.New(match[2])
	}
	return line, err
}

func decodeTOML(text string, matter *frontMatter) (line int, err error) {
	err = toml.Unmarshal([]byte(text), matter)
	at, hasPlace := errors.AsType[*toml.DecodeError](err)
	if hasPlace {
		line, _ = at.Position()
	}
	return line, err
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
