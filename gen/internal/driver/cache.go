package driver

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"strconv"
	"strings"
	"sync"

	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/parse/manifest"
	"github.com/docproof/docproof/gen/internal/parse/page"
	"github.com/docproof/docproof/gen/internal/util/jsontree"
)

// Cache remembers recent work, so that a block copied across versions and translations is checked once, and
// directives that share an example share its results. The zero value is ready to use.
type Cache struct {
	pages    memo[*page.Page]
	contents memo[*content]
	blocks   memo[*blockResult]
	results  memo[engine.Result]
	readings memo[reading]
}

// pageLightness is how much less a parsed page takes, for its bytes, than parsed YAML does.
const pageLightness = 4

// parse reads a page once for the versions in which it is unchanged. The result is shared.
func (c *Cache) parse(source []byte) *page.Page {
	parsed, _ := c.pages.get(sha256.Sum256(source), len(source)/pageLightness, func() (*page.Page, error) { return Verbs.Parse(source), nil })
	return parsed
}

// content is what a text holds.
type content struct {
	*manifest.Block
	digest                 digest
	hasCRD, hasInterpreter bool
}

// MarshalText lets the digest stand for the content in a key.
func (c *content) MarshalText() ([]byte, error) { return hex.AppendEncode(nil, c.digest[:]), nil }

var noContent = &content{Block: &manifest.Block{}}

// read finds the objects in a block's text. With at, a valid path, the text is a piece of a policy.
func (c *Cache) read(text string, form manifest.Form, at string) *content {
	key := sha256.Sum256(fmt.Appendf(nil, "%d %q %s", form, at, text))
	read, _ := c.contents.get(key, len(text), func() (*content, error) {
		held := &content{digest: key}
		if path, err := jsontree.ParsePath(at); err == nil {
			held.Block = manifest.ReadPiece(text, path)
		} else {
			held.Block = manifest.Read(text, form)
		}
		for _, document := range held.Documents {
			held.hasCRD = held.hasCRD || document.IsCRD()
			held.hasInterpreter = held.hasInterpreter || strings.HasPrefix(document.Kind, "ResourceInterpreter")
		}
		return held, nil
	})
	return read
}

// asPatches returns the same objects, of which the chosen need not be whole.
func (c content) asPatches(chosen func(*manifest.Document) bool) *content {
	c.Block = c.AsPatches(chosen)
	key := c.digest[:]
	for _, document := range c.Documents {
		key = strconv.AppendBool(key, document.Elided)
	}
	c.digest = sha256.Sum256(key)
	return &c
}

type digest [sha256.Size]byte

// memo computes a value once for a key, and forgets the older half of its values when they outweigh
// memoBudget, so that memory does not grow with the number of pages.
type memo[V any] struct {
	mu            sync.Mutex
	recent, older map[digest]func() (V, error)
	weight        int
}

// memoBudget is in bytes of input, and is twice what one version of Karmada's docs has. Values take many times as much.
const memoBudget = 512 << 10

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
	// CRDs are large and are shared by many requests, so they are hashed as they are and weigh nothing.
	bare, sum := request, sha256.New()
	bare.CRDs = nil
	encoded, err := json.Marshal(bare)
	if err != nil {
		return engine.Result{}, err
	}
	sum.Write(append(encoded, c.live...))
	for _, crd := range request.CRDs {
		sum.Write(crd.JSON)
	}
	key := digest(sum.Sum(nil))
	return c.cache.results.get(key, len(encoded), func() (engine.Result, error) { return c.Engine.Run(ctx, request) })
}
