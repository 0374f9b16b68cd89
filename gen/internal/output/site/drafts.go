package site

import (
	"path/filepath"
	"regexp"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"go.yaml.in/yaml/v3"

	"github.com/docproof/docproof/gen/internal/driver"
	"github.com/docproof/docproof/gen/internal/parse/page"
	"github.com/docproof/docproof/gen/internal/util/jsontree"
)

var (
	mentionsDraft = regexp.MustCompile(`[Dd]raft["']?\s*[:=]`)
	draftLine     = regexp.MustCompile(`(?im)^["']?draft["']?[ \t]*[:=][ \t]*["']?(?:true|yes|on)\b`)
	isTrue        = regexp.MustCompile(`(?i)^(?:true|yes|on)$`).MatchString
)

// draftsAmong returns the absolute paths of the pages whose front matter says that they are drafts. As in Hugo, an
// _index.md can say so for its whole folder under `cascade`, and a page's own word wins.
func draftsAmong(files []*driver.File) map[string]bool {
	own, cascaded := map[string]bool{}, map[string]bool{}
	for _, file := range files {
		if !isPage(file.Absolute) || !mentionsDraft.Match(file.Source) {
			continue
		}
		matter := looseMatter(file.Source)
		noteDraft(own, file.Absolute, matter)
		if stem(filepath.Base(file.Absolute)) == "_index" {
			noteDraft(cascaded, filepath.Dir(file.Absolute), jsontree.At[jsontree.Map](matter, "cascade"))
		}
	}
	drafts := map[string]bool{}
	for _, file := range files {
		isDraft, said := own[file.Absolute]
		for folder := filepath.Dir(file.Absolute); !said && folder != filepath.Dir(folder); folder = filepath.Dir(folder) {
			isDraft, said = cascaded[folder]
		}
		if isDraft && isPage(file.Absolute) {
			drafts[file.Absolute] = true
		}
	}
	return drafts
}

func noteDraft(said map[string]bool, absolute string, matter jsontree.Map) {
	for _, key := range []string{"Draft", "draft"} {
		switch value := matter[key].(type) {
		case bool:
			said[absolute] = value
		case string:
			said[absolute] = isTrue(value)
		}
	}
}

// looseMatter reads a page's front matter. A fault elsewhere in it must not publish a draft.
func looseMatter(source []byte) (matter jsontree.Map) {
	found := page.ParseTree(source).FrontMatter
	text := strings.TrimSpace(string(source[found.Span.Start:found.Span.End]))
	var err error
	if strings.HasPrefix(text, "+++") {
		err = toml.Unmarshal([]byte(strings.Trim(text, "+")), &matter)
	} else {
		err = yaml.Unmarshal([]byte(found.YAML), &matter)
	}
	if err != nil && draftLine.MatchString(text) {
		return jsontree.Map{"draft": true}
	}
	return matter
}
