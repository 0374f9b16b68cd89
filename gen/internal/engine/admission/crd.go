package admission

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"slices"
	"sync"

	"k8s.io/apiextensions-apiserver/pkg/apis/apiextensions"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/utils/lru"
	kjson "sigs.k8s.io/json"

	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/engine/admission/crds"
)

// karmadaResources holds the kinds that Karmada defines by CRD. A CRD is parsed when its kind is first admitted.
var karmadaResources = sync.OnceValue(func() map[schema.GroupKind]*resource {
	all := map[schema.GroupKind]*resource{}
	for _, crd := range crds.All() {
		parsed := sync.OnceValue(func() *resource { return customResource(crd.JSON()) })
		all[schema.GroupKind{Group: crd.Group, Kind: crd.Kind}] = &resource{
			Kind:     Kind{Plural: crd.Plural, Namespaced: crd.Namespaced},
			versions: crd.Versions,
			admit:    func(r *request) { parsed().admit(r) },
		}
	}
	return all
})

// maxCachedCRDs bounds the memory that pages' CRDs take, however many pages there are.
const maxCachedCRDs = 256

var crdCache = sync.OnceValue(func() *lru.Cache { return lru.New(maxCachedCRDs) })

// crdHeader is as much of a CRD as names its kind.
type crdHeader struct {
	APIVersion string `json:"apiVersion"`
	Spec       struct {
		Group string `json:"group"`
		Names struct {
			Kind string `json:"kind"`
		} `json:"names"`
		PreserveUnknownFields bool `json:"preserveUnknownFields"`
	} `json:"spec"`
}

func readHeader(data json.RawMessage) crdHeader {
	var header crdHeader
	_ = kjson.UnmarshalCaseSensitivePreserveInts(data, &header) // parseCRD reports what is wrong
	return header
}

type pageCRD struct {
	name     schema.GroupKind
	resource *resource
}

// pageResources parses those of the server's CRDs that mention any of the words. A later CRD replaces an earlier one.
func (s *Server) pageResources(words ...string) map[schema.GroupKind]*resource {
	all := map[schema.GroupKind]*resource{}
	for _, crd := range s.crds {
		mentions := func(word string) bool { return word != "" && bytes.Contains(crd.JSON, []byte(`"`+word+`"`)) }
		if !slices.ContainsFunc(words, mentions) {
			continue
		}
		if parsed := cachedCRD(crd); parsed.name.Group != "" {
			all[parsed.name] = parsed.resource
		}
	}
	return all
}

func cachedCRD(crd engine.Object) pageCRD {
	key := sha256.Sum256(crd.JSON)
	if known, ok := crdCache().Get(key); ok {
		return known.(pageCRD)
	}
	spec := readHeader(crd.JSON).Spec
	parsed := pageCRD{name: schema.GroupKind{Group: spec.Group, Kind: spec.Names.Kind}, resource: customResource(crd.JSON)}
	crdCache().Add(key, parsed)
	return parsed
}

// customResource reads a CRD. The schema of each version is compiled when it is first needed.
func customResource(data json.RawMessage) *resource {
	header := readHeader(data)
	crd, err := parseCRD(header.APIVersion, data)
	if err != nil {
		return &resource{unusable: err.Error()}
	}
	found := &resource{Kind: Kind{Plural: crd.Spec.Names.Plural, Namespaced: crd.Spec.Scope != apiextensions.ClusterScoped}}
	compiled := map[string]func() (*customKind, error){}
	for _, version := range crd.Spec.Versions {
		if version.Served {
			found.versions = append(found.versions, version.Name)
			compiled[version.Name] = sync.OnceValues(func() (*customKind, error) { return compile(crd, version, header) })
		}
	}
	if len(found.versions) == 0 {
		found.unusable = "it serves no version"
	}
	slices.SortFunc(found.versions, newestFirst)
	found.admit = func(r *request) {
		if kind, err := compiled[r.gvk.Version](); err != nil {
			r.markCRDUnusable(err.Error())
		} else {
			kind.admit(r)
		}
	}
	return found
}

func parseCRD(apiVersion string, data json.RawMessage) (*apiextensions.CustomResourceDefinition, error) {
	scheme := extensionsScheme()
	versioned, err := scheme.New(schema.FromAPIVersionAndKind(apiVersion, "CustomResourceDefinition"))
	if err != nil {
		return nil, errors.New("its apiVersion is unknown")
	}
	if err := kjson.UnmarshalCaseSensitivePreserveInts(data, versioned); err != nil {
		return nil, err
	}
	scheme.Default(versioned)
	converted, err := scheme.UnsafeConvertToVersion(versioned, runtime.InternalGroupVersioner)
	if err != nil {
		return nil, err
	}
	return converted.(*apiextensions.CustomResourceDefinition), nil
}
