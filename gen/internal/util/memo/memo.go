// Package memo computes a value once for a key, in bounded memory.
package memo

import (
	"crypto/sha256"
	"reflect"
	"sync"
)

// Key is a hash of all that a value depends on.
type Key = [sha256.Size]byte

// Cache remembers recent values, those of each type apart. It forgets the older half of a type's values when they
// outweigh the budget, so that memory does not grow with the number of pages. The zero value is ready to use.
type Cache struct {
	shelves sync.Map
}

// budget is in bytes of input. Values take many times as much. A page's copies are checked in a row, so it need hold only a few pages.
const budget = 128 << 10

// Get returns the value for a key. Callers that ask at once share one computation, and an error is not remembered.
func Get[V any](c *Cache, key Key, weight int, compute func() (V, error)) (V, error) {
	found, known := c.shelves.Load(reflect.TypeFor[V]())
	if !known {
		found, _ = c.shelves.LoadOrStore(reflect.TypeFor[V](), &shelf[V]{})
	}
	s := found.(*shelf[V])
	value, err := s.enter(key, weight, compute)()
	if err != nil {
		s.forget(key)
	}
	return value, err
}

type shelf[V any] struct {
	mu            sync.Mutex
	recent, older map[Key]func() (V, error)
	weight        int
}

func (s *shelf[V]) enter(key Key, weight int, compute func() (V, error)) func() (V, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	once := s.recent[key]
	if once != nil {
		return once
	}
	once = s.older[key]
	if once == nil {
		once = sync.OnceValues(compute)
	}
	if s.recent == nil || s.weight > budget {
		s.older = s.recent
		s.recent = map[Key]func() (V, error){}
		s.weight = 0
	}
	s.recent[key] = once
	s.weight += weight
	return once
}

func (s *shelf[V]) forget(key Key) {
	s.mu.Lock()
	defer s.mu.Unlock()
	delete(s.recent, key)
	delete(s.older, key)
}
