package cmdline

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/docproof/docproof/gen/internal/engine"
)

// Target is the API server that a command talks to.
type Target int

// The targets.
const (
	// Unknown is a context or a kubeconfig whose name does not say.
	Unknown Target = iota
	// ControlPlane is Karmada's, or the one cluster of a page that has nothing of Karmada's.
	ControlPlane
	// Member is the cluster that Command.Member names.
	Member
	// Host is the cluster that runs Karmada's components.
	Host
)

// Session is the state of one reader's shell: which kubeconfig and context are in use.
// A page shows neither file, so their names must say which cluster they lead to.
type Session struct {
	members []string
	// plain is set on a page with one cluster. home is then the name by which the page first reaches it.
	plain bool
	home  *string
	// kubeconfig is the file in use, by its base name. It is empty for the default one.
	kubeconfig string
	// contexts holds the current context of each file, and namespaces the namespace of each context.
	contexts, namespaces map[string]string
}

// NewSession returns a session that talks to the control plane of the given members.
func NewSession(members []string) *Session {
	return &Session{members: members, contexts: map[string]string{}, namespaces: map[string]string{}}
}

// NewPlainSession returns a session for a page with one cluster. A command that goes by another context than the first is not for it.
func NewPlainSession() *Session {
	s := NewSession(nil)
	s.plain = true
	return s
}

// SetKubeconfig takes a new value of the variable KUBECONFIG.
func (s *Session) SetKubeconfig(value string) {
	first, _, _ := strings.Cut(value, ":") // the first file holds the current context
	s.kubeconfig = baseName(first)
}

func baseName(file string) string {
	if file == "" {
		return ""
	}
	return path.Base(file)
}

func (s *Session) file(l *line) string { return cmp.Or(baseName(l.value("kubeconfig")), s.kubeconfig) }

// context names the context that a command uses or, if the page never chose one, its kubeconfig.
func (s *Session) context(l *line) string {
	if l.tool == engine.Karmadactl {
		return cmp.Or(l.value("karmada-context"), l.value("context"), s.contexts[s.file(l)], s.file(l))
	}
	return cmp.Or(l.value("context"), s.contexts[s.file(l)], s.file(l))
}

func (s *Session) locate(inv *Invocation, l *line) {
	name := s.context(l)
	inv.Command.Namespace = cmp.Or(l.value("namespace"), s.namespaces[name])
	inv.Target, inv.Command.Member = s.targetOf(name)
	inv.Assumed = name == ""
	if s.plain {
		inv.Target = s.plainTarget(name, inv.Command)
	}
	switch {
	case l.tool == engine.Karmadactl && slices.Contains([]string{"init", "deinit", "addons"}, l.subcommand(0)):
		inv.Target, inv.Command.Member, inv.Assumed = Host, "", false
	case l.tool == engine.Karmadactl && l.value("karmada-context") == "":
		// It works with nothing else, so the reader has switched back if need be.
		inv.Target, inv.Command.Member = ControlPlane, ""
	case l.value("server") != "" || l.tool == engine.Kubectl && l.value("cluster") != "":
		inv.Target, inv.Command.Member, inv.Assumed = Unknown, "", false
	case inv.Command.Namespace == "karmada-system" && inv.Target != Member && l.value("context") == "" && l.value("kubeconfig") == "":
		inv.Target, inv.Assumed = Host, false
	}
}

func (s *Session) plainTarget(name string, command engine.Command) Target {
	if s.home == nil && !isHarmless(command) {
		s.home = &name
	}
	if s.home != nil && *s.home != name {
		return Unknown
	}
	return ControlPlane
}

// targetOf reads the name of a context or a kubeconfig: karmada-apiserver, kind-member1, member1.config.
func (s *Session) targetOf(name string) (Target, string) {
	if name == "" {
		return ControlPlane, ""
	}
	words := func(text string) string {
		return "-" + strings.Join(strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return strings.ContainsRune("-_.@/:<>${} ", r) }), "-") + "-"
	}
	has := func(word string) bool { return strings.Contains(words(name), words(word)) }
	named := slices.DeleteFunc(slices.Clone(s.members), func(member string) bool { return !has(member) })
	switch {
	case len(named) > 0:
		return Member, slices.MaxFunc(named, func(a, b string) int { return len(a) - len(b) })
	case has("host"):
		return Host, ""
	case has("karmada") && !strings.Contains(strings.ToLower(name), "member"):
		return ControlPlane, ""
	}
	return Unknown, ""
}

// configure follows `kubectl config`.
func (s *Session) configure(l *line) (*engine.Reply, error) {
	switch {
	case l.subcommand(1) == "use-context" && len(l.args) == 1:
		s.contexts[s.file(l)] = l.args[0]
		return &engine.Reply{Lines: []engine.Line{{Text: fmt.Sprintf("Switched to context %q.", l.args[0])}}}, nil
	case l.subcommand(1) == "set-context" && l.value("namespace") != "" && len(l.args) == 1:
		s.namespaces[l.args[0]] = l.value("namespace")
	case l.subcommand(1) == "set-context" && l.value("namespace") != "":
		s.namespaces[s.context(l)] = l.value("namespace")
		return &engine.Reply{Lines: []engine.Line{{Text: fmt.Sprintf("Context %q modified.", engine.Masked)}}}, nil
	}
	return nil, fmt.Errorf("%s reads a kubeconfig that the page does not show", l.title())
}
