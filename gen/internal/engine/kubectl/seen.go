package kubectl

import (
	"errors"
	"fmt"
	"slices"
	"sync"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/engine/apiserver"
)

// seen is what the servers have shown a command. Its output is made of that.
type seen struct {
	mutex   sync.Mutex
	calls   []call
	targets []target
	// shown is parallel to targets, if the command prints their fields.
	shown []*unstructured.Unstructured
	// deleted holds what the command has deleted and not made again.
	deleted map[place]bool
}

// call is a request to one cluster. The cluster is empty for the control plane or the plain one.
type call struct {
	*apiserver.Call
	cluster string
}

// ref is the object that a call names.
func (c call) ref() engine.Ref {
	return engine.Ref{APIVersion: c.Resource.Preferred().GroupVersion().String(), Kind: c.Resource.Kind, Namespace: c.Namespace, Name: c.Name}
}

// target is an object on one cluster.
type target struct {
	resource *apiserver.Resource
	cluster  string
	object   *unstructured.Unstructured
}

func (t target) ref() engine.Ref { return apiserver.RefOf(t.object) }

// printsFields reports whether the command prints objects field by field. It is then shown them masked.
func (r *run) printsFields() bool {
	return !r.raw && r.Verb == engine.VerbGet && slices.Contains([]string{"yaml", "json", "jsonpath", "custom-columns"}, r.Format())
}

func (r *run) observe(cluster string, c *apiserver.Call) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	if r.Tool == engine.Karmadactl && r.OnMembers() && r.Verb == engine.VerbGet && c.Resource.GroupKind() == clusterKind && len(r.calls) == 0 && !r.names(c.Resource) {
		return // it is finding out which members there are
	}
	r.calls = append(r.calls, call{c, cluster})
	// The rows of a table stay parallel to those of the reply.
	if r.sampling && !r.PrintsTable() && !r.PrintsDocument() {
		sortForSample(cluster, c.Objects)
	}
	for i, object := range c.Objects {
		t := target{c.Resource, cluster, object}
		r.targets = append(r.targets, t)
		if r.printsFields() {
			r.shown = append(r.shown, r.mask(t))
			c.Objects[i] = r.numbered(r.shown[len(r.shown)-1])
		}
	}
	c.Err = r.checkWaiting(call{c, cluster})
}

// names reports whether the command's arguments name a resource in full.
func (r *run) names(resource *apiserver.Resource) bool {
	return slices.ContainsFunc(r.Resources(), func(named engine.Resource) bool {
		return named.Type == resource.Plural || named.Type+"s" == resource.Plural
	})
}

// isIncidental reports whether a command has looked at a kind only to describe another.
func (r *run) isIncidental(resource *apiserver.Resource) bool {
	return r.Verb == engine.VerbDescribe && len(r.calls) > 0 && resource != r.calls[0].Resource
}

func (r *run) noteKinds() {
	add := func(kind string) {
		if !slices.Contains(r.reply.Kinds, kind) {
			r.reply.Kinds = append(r.reply.Kinds, kind)
		}
	}
	for _, c := range r.calls {
		if !r.isIncidental(c.Resource) {
			add(c.Resource.Kind)
		}
		kind := engine.Ref{APIVersion: c.ref().APIVersion, Kind: c.Resource.Kind}
		if c.Resource.Guessed && !slices.Contains(r.reply.Guessed, kind) {
			r.reply.Guessed = append(r.reply.Guessed, kind)
		}
	}
	for _, object := range slices.Concat(r.Objects, r.Makes()) {
		add(object.Kind)
	}
	// drain calls from a goroutine for each pod.
	if r.Verb == engine.VerbDrain {
		slices.Sort(r.reply.Kinds)
	}
}

// checkCalls refuses a command whose effect or output turns on objects that a real cluster has and this one lacks.
func (r *run) checkCalls() error {
	for _, c := range r.calls {
		if r.isIncidental(c.Resource) {
			continue
		}
		if err := r.checkSimulated(c); err != nil {
			return err
		}
		// karmadactl apply lists the clusters only to check the names that it is given.
		isList := c.Verb == "list" && r.Verb != engine.VerbDrain && !r.listsEvents() && (r.Verb != engine.VerbApply || r.Tool != engine.Karmadactl)
		isTable := r.Verb == engine.VerbDescribe || r.PrintsTable()
		switch {
		case apierrors.IsServiceUnavailable(c.Err):
			if len(r.servers) <= 2 {
				return c.Err
			}
		case isList && !isTable && !r.isComplete(c):
			return fmt.Errorf("a real cluster has %s that the page has not made", c.Resource.Plural)
		case isList && len(c.Objects) == 0 && c.Resource.GroupKind() == podKind && r.isControlPlane(c.cluster) && r.Tool == engine.Kubectl && len(r.reply.Kinds) == 1:
			return errors.New("the control plane runs no pods, and the command names no member")
		case isList && len(c.Objects) == 0 && !r.isComplete(c) && len(r.reply.Kinds) == 1 && c.Namespace != "" && !r.isOwnNamespace(c.Namespace):
			return fmt.Errorf("the page has made nothing in the namespace %s", c.Namespace)
		}
	}
	return nil
}
