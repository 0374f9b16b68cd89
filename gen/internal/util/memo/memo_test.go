package memo

import (
	"errors"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// counter gives the number of values that it has computed, and so tells a remembered value from a new one.
type counter struct {
	cache    Cache
	computed int
}

func (c *counter) get(key byte, weight int) int {
	value, _ := Get(&c.cache, Key{key}, weight, func() (int, error) {
		c.computed++
		return c.computed, nil
	})
	return value
}

func TestAValueIsComputedOnceForItsKeyAndType(t *testing.T) {
	var c counter
	assert.Equal(t, []int{1, 2, 1}, []int{c.get('a', 1), c.get('b', 1), c.get('a', 1)})

	text, err := Get(&c.cache, Key{'a'}, 1, func() (string, error) { return "text", nil })
	require.NoError(t, err)
	assert.Equal(t, "text", text)
}

func TestAnErrorIsNotRemembered(t *testing.T) {
	var c counter
	_, err := Get(&c.cache, Key{'a'}, 1, func() (int, error) { return 0, errors.New("cancelled") })
	require.Error(t, err)
	assert.Equal(t, 1, c.get('a', 1))
}

func TestOnlyValuesThatAreNotAskedForAreForgotten(t *testing.T) {
	var c counter
	idle, busy := c.get('i', 1), c.get('b', 1)
	for key := range byte(3) {
		c.get(key, budget+1)
		assert.Equal(t, busy, c.get('b', 1))
	}
	assert.NotEqual(t, idle, c.get('i', 1))
}
