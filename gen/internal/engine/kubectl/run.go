package kubectl

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/engine/apiserver"
	"github.com/docproof/docproof/gen/internal/engine/kubectl/cmdline"
)

// run is one command on its way to a reply.
type run struct {
	engine.Command
	*Session
	plane Plane
	// raw is set when the output goes to another command, and not to a reader.
	raw bool
	// sampling is set while the output is read for a sample.
	sampling bool
	// givenNames is as Sample.Named.
	givenNames map[string]string

	servers map[string]*apiserver.Server
	seen
	reply engine.Reply
	// doubts holds those of each cluster that has been asked.
	doubts map[string]apiserver.Doubts
	// unplaced is set if the command names a pod that may be any of several on different nodes.
	unplaced bool
}

// Run carries out a command. It does not wait for any controller.
func (s *Session) Run(plane Plane, command engine.Command) engine.Reply {
	for _, shown := range command.Shown {
		s.nodes[shown.Pod] = shown.Node
	}
	if command.SampleAt > 0 {
		s.newRun(plane, command).noteBirths()
	}
	r := s.newRun(plane, command)
	printed, err := r.execute()
	r.noteKinds()
	if err == nil {
		err = r.read(printed)
	}
	reply := r.reply
	if err == nil && command.SampleAt > 0 {
		reply.Sample, err = r.sample(printed)
	}
	if err != nil {
		return engine.Reply{Unsupported: err.Error(), Kinds: reply.Kinds}
	}
	return reply
}

func (s *Session) newRun(plane Plane, command engine.Command) *run {
	return &run{
		Command: command, Session: s, plane: plane, givenNames: map[string]string{},
		servers: map[string]*apiserver.Server{}, seen: seen{deleted: map[place]bool{}}, doubts: map[string]apiserver.Doubts{},
	}
}

// execute returns an error if there is no telling what the real tool would do.
func (r *run) execute() (printed, error) {
	if err := cmdline.Check(r.Command); err != nil {
		return printed{}, err
	}
	for _, name := range append(r.Clusters(), r.Member) {
		if name != "" && r.plane.Members[name] == nil {
			return printed{}, fmt.Errorf("%s is no member cluster at this point", name)
		}
	}
	if r.Tool == engine.Karmadactl && r.plane.Plain != nil {
		return printed{}, errors.New("there is no Karmada control plane")
	}
	if r.Verb == engine.VerbDrain {
		r.doubtsOf(r.Member) // while the node still has its pods
	}
	manifests, err := r.manifests()
	if err != nil {
		return printed{}, err
	}
	command, err := r.withOurNames(r.Command)
	if err != nil {
		return printed{}, err
	}
	out, err := r.invoke(r.forReading(command), manifests)
	for _, name := range slices.Sorted(maps.Keys(r.servers)) {
		err = cmp.Or(r.servers[name].Unanswered(), err)
	}
	return out, err
}

// manifests returns what the command reads with -f, or nil.
func (r *run) manifests() (stream []byte, err error) {
	for _, object := range r.Objects {
		stream = append(append(stream, object.JSON...), '\n')
	}
	if r.Piped == nil {
		return stream, nil
	}
	source := r.newRun(r.plane, *r.Piped)
	source.raw = true
	source.Command = source.WithFlag("output", "json")
	out, err := source.execute()
	if err == nil && out.failure != "" {
		err = fmt.Errorf("the command that prints its input fails: %s", out.failure)
	}
	return append(stream, out.text...), err
}

// forReading has the command print what is needed to tell its values apart.
func (r *run) forReading(command engine.Command) engine.Command {
	if r.raw || command.Verb != engine.VerbGet {
		return command
	}
	command = command.WithFlag("no-headers", "")
	if command.Format() == "custom-columns" {
		return command.WithFlag("output", "custom-columns="+rowColumn+","+command.Template())
	}
	return command
}

// server returns that of a member, or with no name that of the control plane or the plain cluster.
func (r *run) server(cluster string) *apiserver.Server {
	if r.servers[cluster] != nil {
		return r.servers[cluster]
	}
	storage, catalog := apiserver.Storage(r.cluster(cluster)), apiserver.Kubernetes()
	if r.isControlPlane(cluster) {
		storage, catalog = controlPlane{r.plane.ControlPlane, r.plane.Events}, apiserver.Karmada()
	}
	server := &apiserver.Server{Storage: storage, Catalog: catalog.With(r.installed, storage), Observe: func(call *apiserver.Call) { r.observe(cluster, call) }}
	if r.managers != nil && r.managers[cluster] == nil {
		r.managers[cluster] = apiserver.Managers{}
	}
	server.Managers = r.managers[cluster]
	r.servers[cluster] = server
	return server
}

func (r *run) isControlPlane(cluster string) bool { return cluster == "" && r.plane.Plain == nil }

// cluster is nil for the control plane.
func (r *run) cluster(name string) Cluster {
	if name == "" {
		return r.plane.Plain
	}
	return r.plane.Members[name]
}

func (r *run) namespace() string { return cmp.Or(r.Namespace, engine.DefaultNamespace) }

// read cuts the output into the values of the reply.
func (r *run) read(out printed) error {
	if err := cmp.Or(r.checkCalls(), r.readErrors(out.failure)); err != nil {
		return err
	}
	r.noteDivisions()
	if !r.Reads() {
		out.text = r.withPageNames(out.text)
	}
	switch format := r.Format(); {
	case r.Verb == engine.VerbDescribe:
		return r.readDescriptions(out)
	case r.listsEvents():
		return r.readEventList()
	case r.PrintsDocument():
		return r.readDocuments(out.text)
	case format == "jsonpath":
		return r.readTemplate(out.text)
	case r.Verb == engine.VerbGet && format != "name":
		return cmp.Or(r.readTables(out.text), r.readLines(out.notes))
	}
	return r.readLines(out.text + out.notes)
}
