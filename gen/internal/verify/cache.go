package verify

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"sync"

	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/jsontree"
	"github.com/docproof/docproof/gen/internal/manifest"
)

// Cache remembers recent engine results, so that an example copied across versions and translations
// runs once. The zero value is ready to use.
type Cache struct {
	results memo[engine.Result]
	blocks  memo[*manifest.Block]
}

// read finds the objects in a block's text. With at, a valid path, the text is a piece of a policy.
func (c *Cache) read(text string, form manifest.Form, at string) *manifest.Block {
	key := sha256.Sum256(fmt.Appendf(nil, "%d %q %s", form, at, text))
	block, _ := c.blocks.get(key, len(text), func() (*manifest.Block, error) {
		if path, err := jsontree.ParsePath(at); err == nil {
			return manifest.ReadPiece(text, path), nil
		}
		return manifest.Read(text, form), nil
	})
	return block
}

type digest [sha256.Size]byte

// memo computes a value once for a key, and forgets the older half of its values when they outweigh
// memoBudget, so that memory does not grow with the number of pages.
type memo[V any] struct {
	mu            sync.Mutex
	recent, older map[digest]func() (V, error)
	weight        int
}

// memoBudget is in bytes of input. Results take several times as much.
const memoBudget = 4 << 20

func (m *memo[V]) get(key digest, weight int, compute func() (V, error)) (V, error) {
	m.mu.Lock()
	once, ok := m.recent[key]
	if !ok {
		if once, ok = m.older[key]; !ok {
			once = sync.OnceValues(compute)
		}
		if m.recent == nil || m.weight > memoBudget {
			m.recent, m.older, m.weight = map[digest]func() (V, error){}, m.recent, 0
		}
		m.recent[key] = once
		m.weight += weight
	}
	m.mu.Unlock()

	value, err := once()
	if err != nil {
		m.mu.Lock()
		delete(m.recent, key)
		delete(m.older, key)
		m.mu.Unlock()
	}
	return value, err
}

type cachedEngine struct {
	engine.Engine
	live  string
	cache *Cache
}

func (c cachedEngine) Run(ctx context.Context, request engine.Request) (engine.Result, error) {
	encoded, err := json.Marshal(request)
	if err != nil {
		return engine.Result{}, err
	}
	key := sha256.Sum256(append(encoded, c.live...))
	return c.cache.results.get(key, len(encoded), func() (engine.Result, error) { return c.Engine.Run(ctx, request) })
}
