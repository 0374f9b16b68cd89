package spelling

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestNearest(t *testing.T) {
	candidates := []string{"placement", "nodes", "use", "value", "replicas", "bat", "bar"}
	for word, want := range map[string]string{
		"placment": "placement", "REPLICAS": "replicas", "vaule": "value", "node": "nodes", "baz": "bar",
		"xyz": "", "propagation": "", "": "",
	} {
		got, ok := Nearest(word, candidates)
		assert.Equal(t, want, got, word)
		assert.Equal(t, want != "", ok, word)
	}
}

func TestHint(t *testing.T) {
	assert.Equal(t, `did you mean "json"?`, Hint("jsn", []string{"text", "json"}))
	assert.Equal(t, "expected one of: text, json", Hint("pdf", []string{"text", "json"}))
}
