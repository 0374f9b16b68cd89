package kubectl

import (
	"bytes"
	"cmp"
	"errors"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/cli-runtime/pkg/resource"
	"k8s.io/client-go/discovery"
	openapiclient "k8s.io/client-go/openapi"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/restmapper"
	"k8s.io/client-go/tools/clientcmd"
	cmdutil "k8s.io/kubectl/pkg/cmd/util"
	"k8s.io/kubectl/pkg/util/openapi"
	"k8s.io/kubectl/pkg/validation"

	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/engine/apiserver"
)

// factory gives a command its clients and its manifests.
type factory struct {
	cmdutil.Factory
	run       *run
	manifests []byte
}

func (r *run) newFactory(cluster string, manifests []byte) *factory {
	return &factory{Factory: cmdutil.NewFactory(connection{r.server(cluster), r.Namespace}), run: r, manifests: manifests}
}

// NewBuilder returns one that has read the manifests. Upstream can be given no file system.
func (f *factory) NewBuilder() *resource.Builder {
	builder := f.Factory.NewBuilder()
	if f.manifests != nil {
		addSource(builder, manifestSource{builder, f.manifests})
	}
	return builder
}

// manifestSource waits with decoding until the command has told the builder how.
type manifestSource struct {
	builder *resource.Builder
	stream  []byte
}

func (m manifestSource) Visit(visit resource.VisitorFunc) error {
	return resource.NewStreamVisitor(bytes.NewReader(m.stream), m.builder.Mapper(), engine.Masked, validation.NullSchema{}).Visit(visit)
}

// No OpenAPI is needed: the server validates, and apply makes its patch from the Go types.

func (*factory) Validator(string) (validation.Schema, error)    { return validation.NullSchema{}, nil }
func (*factory) OpenAPISchema() (openapi.Resources, error)      { return nil, errors.ErrUnsupported }
func (*factory) OpenAPIV3Client() (openapiclient.Client, error) { return nil, errors.ErrUnsupported }

// connection stands in for the kubeconfig, the cache folder and the connection flags.
type connection struct {
	server    *apiserver.Server
	namespace string
}

func (c connection) ToRESTConfig() (*rest.Config, error) { return c.server.Config(), nil }

func (c connection) ToDiscoveryClient() (discovery.CachedDiscoveryInterface, error) {
	client, err := discovery.NewDiscoveryClientForConfig(c.server.Config())
	return knownDiscovery{client, c.server.Catalog}, err
}

func (c connection) ToRESTMapper() (meta.RESTMapper, error) {
	return restmapper.NewShortcutExpander(c.server.Catalog.Mapper(), knownDiscovery{catalog: c.server.Catalog}, nil), nil
}

func (c connection) ToRawKubeConfigLoader() clientcmd.ClientConfig { return kubeconfig{connection: c} }

type kubeconfig struct {
	clientConfig
	connection
}

type clientConfig = clientcmd.ClientConfig

func (k kubeconfig) ClientConfig() (*rest.Config, error) { return k.ToRESTConfig() }

func (k kubeconfig) Namespace() (name string, explicit bool, _ error) {
	return cmp.Or(k.namespace, engine.DefaultNamespace), k.namespace != "", nil
}

// knownDiscovery spares a request for each API group.
type knownDiscovery struct {
	discovery.DiscoveryInterface
	catalog *apiserver.Catalog
}

func (knownDiscovery) Fresh() bool { return true }
func (knownDiscovery) Invalidate() {}

func (d knownDiscovery) ServerGroupsAndResources() ([]*metav1.APIGroup, []*metav1.APIResourceList, error) {
	return d.catalog.Groups, d.catalog.Lists, nil
}
