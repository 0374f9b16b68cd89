package plan

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"strconv"
	"strings"

	"github.com/docproof/docproof/gen/internal/parse/manifest"
	"github.com/docproof/docproof/gen/internal/parse/page"
	"github.com/docproof/docproof/gen/internal/util/jsontree"
	"github.com/docproof/docproof/gen/internal/util/memo"
)

// PageLightness is how much less memory a parsed page takes, for its bytes, than parsed YAML does.
const PageLightness = 4

// Parse reads a page once for the versions in which it is unchanged. The result is shared.
func (p *Planner) Parse(source []byte) *page.Page { return p.parse(sha256.Sum256(source), source) }

func (p *Planner) parse(digest memo.Key, source []byte) *page.Page {
	parsed, _ := memo.Get(p.Memo, digest, len(source)/PageLightness, func() (*page.Page, error) { return p.grammar.Parse(source), nil })
	return parsed
}

// Content is what a text holds.
type Content struct {
	*manifest.Block
	digest                 memo.Key
	HasCRD, HasInterpreter bool
}

// MarshalText lets the digest stand for the content in a key.
func (c *Content) MarshalText() ([]byte, error) { return hex.AppendEncode(nil, c.digest[:]), nil }

var noContent = &Content{Block: &manifest.Block{}}

// Read finds the objects in a block's text. With at, a valid path, the text is a piece of a policy.
func (p *Planner) Read(text string, form manifest.Form, at string) *Content {
	key := sha256.Sum256(fmt.Appendf(nil, "%d %q %s", form, at, text))
	read, _ := memo.Get(p.Memo, key, len(text), func() (*Content, error) {
		held := &Content{digest: key}
		if path, err := jsontree.ParsePath(at); err == nil {
			held.Block = manifest.ReadPiece(text, path)
		} else {
			held.Block = manifest.Read(text, form)
		}
		for _, document := range held.Documents {
			held.HasCRD = held.HasCRD || document.IsCRD()
			held.HasInterpreter = held.HasInterpreter || strings.HasPrefix(document.Kind, "ResourceInterpreter")
		}
		return held, nil
	})
	return read
}

// asPatches returns the same objects, of which the chosen need not be whole.
func (c Content) asPatches(chosen func(*manifest.Document) bool) *Content {
	c.Block = c.AsPatches(chosen)
	key := c.digest[:]
	for _, document := range c.Documents {
		key = strconv.AppendBool(key, document.Elided)
	}
	c.digest = sha256.Sum256(key)
	return &c
}
