package admission

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"

	"k8s.io/utils/lru"

	"github.com/docproof/docproof/gen/internal/engine"
)

// Most objects come again soon: a block is admitted before it is run, assumed clusters are the same everywhere, and
// the branches of a tie write much the same. The first two bound what is kept to about 20 MB, and the third the cost of a key.
const (
	maxRecent       = 512
	maxRecentSize   = 4 << 10
	maxRecentBeside = 100
)

// Recent holds the latest answers of servers. It is safe for concurrent use.
type Recent struct{ answers *lru.Cache }

// NewRecent returns one that is empty.
func NewRecent() *Recent { return &Recent{answers: lru.New(maxRecent)} }

type digest = [sha256.Size]byte

// digestOf adds objects to an earlier digest.
func digestOf(earlier digest, objects ...engine.Object) digest {
	sum := sha256.New()
	sum.Write(earlier[:])
	for _, object := range objects {
		fmt.Fprintln(sum, object.APIVersion, object.Kind, object.Namespace, object.Name, len(object.JSON))
		sum.Write(object.JSON)
	}
	return digest(sum.Sum(nil))
}

// Remembering returns a server that admits an object once while it is recent. Settings are those that its own were resolved from.
func (s *Server) Remembering(recent *Recent, settings engine.Settings) *Server {
	remembering := *s
	remembering.recent = recent
	remembering.setup = digestOf(sha256.Sum256(must(json.Marshal(settings))), s.crds...)
	return &remembering
}

// answerKey is all that an answer of some type depends on.
type answerKey[T any] struct {
	objects                       digest
	absent                        string
	karmada, skipsQuotas, lacking bool
	lenient                       bool
	namesakes                     int
}

// remember returns what admit gave for the same write to a like server, beside the same objects. The answer is shared.
func remember[T any](s *Server, write Write, beside []engine.Object, admit func() T) T {
	if s.recent == nil || len(write.Object.JSON) > maxRecentSize || len(beside) > maxRecentBeside {
		return admit()
	}
	key := answerKey[T]{
		objects: digestOf(digestOf(s.setup, write.Old, write.Object), beside...), absent: fmt.Sprintf("%#v", s.absent),
		karmada: s.karmada, skipsQuotas: s.skipsQuotas, lacking: s.lookUp != nil, lenient: write.Lenient, namesakes: write.Namesakes,
	}
	known, isKnown := s.recent.answers.Get(key)
	if isKnown {
		return known.(T)
	}
	answer := admit()
	s.recent.answers.Add(key, answer)
	return answer
}

// Created is the admission of a new object.
type Created struct {
	Masked engine.Admission
	// Stored is not masked.
	Stored engine.Object
}

// CreateMasked is Create and then Mask.
func (s *Server) CreateMasked(object engine.Object) Created {
	var beside []engine.Object
	if s.Reads(object.Ref) {
		beside = s.stored
	}
	return remember(s, Write{Object: object}, beside, func() Created {
		admitted := s.Create(object)
		return Created{Masked: Mask(admitted), Stored: admitted.Stored}
	})
}
