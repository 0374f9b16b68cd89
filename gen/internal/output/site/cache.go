package site

import (
	"crypto/sha256"
	"sync"

	"github.com/docproof/docproof/gen/internal/output/site/markdown"
)

// Cache holds the work of the latest build. It serves one build at a time, and its zero value is ready.
type Cache struct {
	highlighter markdown.Highlighter
	// pages holds the pages of the build before, and layouts each edition's files, by its prefix.
	pages   map[pageKey]*sitePage
	layouts map[string]*layout

	// These share work among the versions and translations of one build.
	documents memo[[sha256.Size]byte, *parsed]
	cards     memo[cardKey, *cardParts]
}

type pageKey struct{ root, source string }

func (c *Cache) begin() {
	c.documents.values.Clear()
	c.cards.values.Clear()
}

// previous returns the page as the build before had it, if its file has not been checked again since.
func (c *Cache) previous(p *sitePage) *sitePage {
	if before := c.pages[pageKey{p.edition.root, p.source}]; before != nil && before.file == p.file {
		return before
	}
	return nil
}

func (c *Cache) keep(pages []*sitePage) {
	c.pages = make(map[pageKey]*sitePage, len(pages))
	for _, p := range pages {
		c.pages[pageKey{p.edition.root, p.source}] = p
	}
}

// memo computes a value once for a key.
type memo[K comparable, V any] struct{ values sync.Map }

func (m *memo[K, V]) get(key K, compute func() V) V {
	once, _ := m.values.LoadOrStore(key, sync.OnceValue(compute))
	return once.(func() V)()
}
