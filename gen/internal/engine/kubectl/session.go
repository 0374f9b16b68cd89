package kubectl

import (
	"bytes"
	"maps"
	"regexp"
	"slices"
	"sync"

	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/engine/apiserver"
	"github.com/docproof/docproof/gen/internal/util/jsontree"
)

// Cluster is one that runs pods.
type Cluster interface {
	apiserver.Storage
	Doubts() apiserver.Doubts
}

// Plane is all that a command can reach, with no controller at work: a plain cluster, or Karmada with its members.
type Plane struct {
	Plain Cluster

	ControlPlane apiserver.Storage
	Members      map[string]Cluster
	// Events are those recorded on the control plane so far, oldest first.
	Events []engine.Event
	// Divisions are the workloads whose shares turn on the clusters' capacity, if the plane can tell.
	Divisions []engine.Division
}

// Session runs the commands of one branch, in order.
type Session struct {
	*page
	// managers holds the managed fields of each cluster. It is nil unless some command is a server-side apply.
	managers map[string]apiserver.Managers
	// aliases maps the generated names that commands have used to ours, and nodes has the node that the page last showed for each.
	aliases, nodes map[string]string
	// births is kept only while commands ask for samples.
	births births
}

// page is what all of a request's branches share.
type page struct {
	installed []*apiserver.Resource
	absent    []engine.Ref
	made      []engine.Ref
	// generated matches each name that a manifest leaves to the server. Its group is the prefix.
	generated []*regexp.Regexp
	// text is all that the page's commands and manifests say.
	text func() []byte
}

// NewSession returns the session for a request's commands.
func NewSession(request engine.Request) *Session {
	p := &page{installed: apiserver.Installed(request), absent: request.Absent, made: slices.Clone(request.Absent)}
	p.text = sync.OnceValue(func() []byte { return jsontree.Encode(request.Steps()) })
	s := &Session{page: p, aliases: map[string]string{}, nodes: map[string]string{}}
	for _, step := range request.Steps() {
		for _, object := range step.Makes() {
			p.made = append(p.made, object.Ref)
			if prefix := generateNameOf(object); prefix != "" {
				p.generated = append(p.generated, regexp.MustCompile(`\b(`+regexp.QuoteMeta(prefix)+`)[bcdfghj-np-tv-xz24-9]{5}\b`))
			}
		}
		if step.Command != nil && step.Command.Has("server-side") {
			s.managers = map[string]apiserver.Managers{}
		}
	}
	return s
}

func generateNameOf(manifest engine.Object) string {
	if manifest.Name != "" {
		return ""
	}
	return jsontree.At[string](jsontree.DecodeMap(manifest.JSON), "metadata", "generateName")
}

// Fork returns a session that goes on from here on its own.
func (s *Session) Fork() *Session {
	fork := &Session{page: s.page, managers: maps.Clone(s.managers), aliases: maps.Clone(s.aliases), nodes: maps.Clone(s.nodes)}
	fork.births = births{at: maps.Clone(s.births.at), pods: slices.Clone(s.births.pods), last: s.births.last}
	for cluster, managers := range s.managers {
		fork.managers[cluster] = maps.Clone(managers)
	}
	return fork
}

// makes reports whether the page makes an object of some kind and name, in whichever namespace.
func (p *page) makes(kind, name string) bool {
	return slices.ContainsFunc(p.made, func(made engine.Ref) bool { return made.Kind == kind && made.Name == name })
}

// says reports whether the page has written a value that a server would otherwise have drawn.
func (p *page) says(value string) bool { return bytes.Contains(p.text(), []byte(value)) }
