package relay

import (
	"cmp"
	"encoding/json"
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/apiserver/pkg/endpoints/request"
)

// Record is an object as the API server last returned it to a writer.
type Record struct {
	// Path is the object's URL path, and Resource is like deployments.apps.
	Path, Resource string
	Meta           Meta
	JSON           json.RawMessage
	// Created is unset for an object that was there before the last Reset.
	Created bool
	// Order is the count of changes when the object was first written.
	Order int
}

// Meta is the part of an object's metadata that tracking it takes.
type Meta struct {
	Name              string   `json:"name"`
	Namespace         string   `json:"namespace"`
	UID               string   `json:"uid"`
	Version           uint64   `json:"resourceVersion,string"`
	DeletionTimestamp string   `json:"deletionTimestamp"`
	Finalizers        []string `json:"finalizers"`
	Owners            []Owner  `json:"ownerReferences"`
}

// Owner is an entry of metadata.ownerReferences.
type Owner struct {
	UID string `json:"uid"`
}

type object struct {
	Kind string `json:"kind"`
	Meta Meta   `json:"metadata"`
	// Details is set in a Status.
	Details Owner `json:"details"`
}

type recordSet struct {
	records map[string]*Record
	// changes counts the writes that changed something, and those that will be tried again.
	changes int
	// pending are the changes that some watch may not have been given yet.
	pending []pendingChange
	// superseded holds the versions that were replaced while their events were held.
	superseded sets.Set[uint64]
}

// pendingChange is one change. A deletion's version is not told to the writer, so it goes by UID.
type pendingChange struct {
	resource string
	number   int
	version  uint64
	deleted  string
}

// track records the outcome of a successful write.
func (r *Relay) track(call *http.Request, info *request.RequestInfo, body []byte) error {
	var written object
	if err := json.Unmarshal(body, &written); err != nil {
		return err
	}
	path, created := call.URL.Path, info.Verb == "create" && info.Subresource == ""
	if created {
		if written.Meta.UID == "" {
			return nil // A review, which is answered and not stored.
		}
		path += "/" + written.Meta.Name
	} else if info.Subresource != "" {
		path = strings.TrimSuffix(path, "/"+info.Subresource)
	}
	uid := cmp.Or(written.Meta.UID, written.Details.UID)
	if info.Verb == "delete" && written.Meta.DeletionTimestamp == "" {
		body, written = nil, object{}
	}
	// These answers do not show what became of the object.
	if written.Meta.DeletionTimestamp != "" || written.Kind == "Status" || written.Kind == "Scale" {
		var err error
		if body, written, err = r.fetch(call, path); err != nil {
			return err
		}
	}
	r.update(func() {
		key := keyOf(path)
		old := r.store.records[key]
		if written.Meta.UID == "" {
			r.store.remove(key, uid)
		} else {
			r.store.put(key, &Record{Path: path, Resource: resourceOf(info), Meta: written.Meta, JSON: body, Created: created})
		}
		if old != nil && old != r.store.records[key] && (r.coalescing || r.deferred) {
			r.store.superseded.Insert(old.Meta.Version)
		}
	})
	return nil
}

// fetch reads an object with the credentials of the call that wrote it. One that is gone has no UID.
func (r *Relay) fetch(write *http.Request, path string) ([]byte, object, error) {
	var found object
	call, err := http.NewRequestWithContext(write.Context(), http.MethodGet, r.server.JoinPath(path).String(), nil)
	if err != nil {
		return nil, found, err
	}
	call.Header.Set("Authorization", write.Header.Get("Authorization"))
	response, err := r.send(call)
	if err != nil {
		return nil, found, err
	}
	body, err := readAll(response)
	switch {
	case err != nil || response.StatusCode == http.StatusNotFound:
		return nil, found, err
	case response.StatusCode != http.StatusOK:
		return nil, found, fmt.Errorf("reading %s: %s", path, response.Status)
	}
	err = json.Unmarshal(body, &found)
	return body, found, err
}

// remove notes that an object is gone, unless another has taken its name since: a StatefulSet replaces a pod at
// once. The record stays, without JSON, so that a late answer cannot bring the object back.
func (l *recordSet) remove(key, uid string) {
	old, known := l.records[key]
	if !known || old.JSON == nil || uid != "" && uid != old.Meta.UID {
		return
	}
	gone := *old
	gone.JSON = nil
	l.replace(key, &gone, pendingChange{resource: old.Resource, deleted: old.Meta.UID})
}

// put keeps the newer of two versions, since answers can overtake each other.
func (l *recordSet) put(key string, record *Record) {
	old, known := l.records[key]
	switch {
	case known && old.Meta.UID == record.Meta.UID:
		old.Created = old.Created || record.Created
		if old.JSON == nil || old.Meta.Version >= record.Meta.Version {
			return
		}
		record.Created, record.Order = old.Created, old.Order
	case known && old.Meta.Version > record.Meta.Version:
		return
	default:
		record.Order = l.changes
	}
	l.replace(key, record, pendingChange{resource: record.Resource, version: record.Meta.Version})
}

func (l *recordSet) replace(key string, record *Record, change pendingChange) {
	l.changes++
	change.number = l.changes
	l.records[key], l.pending = record, append(l.pending, change)
}

// Records lists the objects that were written since the last Reset and still exist, oldest first.
// With resources, it lists only objects of those.
func (r *Relay) Records(resources ...string) []Record {
	r.mu.Lock()
	defer r.mu.Unlock()
	var records []Record
	for _, record := range r.store.records {
		if record.JSON != nil && (len(resources) == 0 || slices.Contains(resources, record.Resource)) {
			records = append(records, *record)
		}
	}
	slices.SortFunc(records, func(a, b Record) int { return cmp.Compare(a.Order, b.Order) })
	return records
}

// Record returns the object at a path, if it was written since the last Reset and still exists.
func (r *Relay) Record(path string) (Record, bool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if record := r.store.records[keyOf(path)]; record != nil && record.JSON != nil {
		return *record, true
	}
	return Record{}, false
}

var pathVersion = regexp.MustCompile(`^(/api|/apis/[^/]+)/[^/]+`)

// keyOf drops the version from a path, since one object has a path for each version of its API.
func keyOf(path string) string { return pathVersion.ReplaceAllString(path, "$1") }
