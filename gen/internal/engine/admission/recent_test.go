package admission

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/docproof/docproof/gen/internal/engine"
)

func TestAnAnswerIsRememberedOnlyForALikeServer(t *testing.T) {
	recent := NewRecent()
	usual := (&Server{}).Remembering(recent, engine.Settings{})
	object := engine.Object{JSON: []byte(`{"kind":"Pod"}`)}
	other := []engine.Object{{JSON: []byte(`{"kind":"LimitRange"}`)}}
	admitted := 0
	isAdmitted := func(s *Server, write Write, beside []engine.Object) bool {
		before := admitted
		remember(s, write, beside, func() int {
			admitted++
			return admitted
		})
		return admitted > before
	}
	assert.True(t, isAdmitted(usual, Write{Object: object}, nil))
	assert.False(t, isAdmitted(usual, Write{Object: object}, nil))
	assert.False(t, isAdmitted(usual.ForKarmada().ForMember(), Write{Object: object}, nil))

	for name, s := range map[string]*Server{
		"settings": (&Server{}).Remembering(recent, engine.Settings{Profile: engine.ProfileLocalUp}),
		"CRDs":     usual.WithCRDs(other),
		"Karmada":  usual.ForKarmada(),
		"absent":   usual.Lacking([]engine.Ref{{Kind: "Namespace", Name: "shop"}}, nil),
	} {
		assert.True(t, isAdmitted(s, Write{Object: object}, nil), name)
	}
	for name, write := range map[string]Write{
		"object": {Object: other[0]}, "old": {Old: object, Object: object}, "lenient": {Object: object, Lenient: true}, "namesakes": {Object: object, Namesakes: 1},
	} {
		assert.True(t, isAdmitted(usual, write, nil), name)
	}
	assert.True(t, isAdmitted(usual, Write{Object: object}, other), "stored objects")
}
