package admission

import (
	"context"
	"net"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	utilnet "k8s.io/apimachinery/pkg/util/net"
	"k8s.io/apiserver/pkg/registry/generic"
	"k8s.io/apiserver/pkg/storage"
	"k8s.io/apiserver/pkg/storage/storagebackend"
	"k8s.io/apiserver/pkg/storage/storagebackend/factory"
	"k8s.io/client-go/tools/cache"
	"k8s.io/kubernetes/pkg/api/legacyscheme"
	"k8s.io/kubernetes/pkg/apis/core"
	"k8s.io/kubernetes/pkg/registry/core/service"
	"k8s.io/kubernetes/pkg/registry/core/service/ipallocator"
	"k8s.io/kubernetes/pkg/registry/core/service/portallocator"
	servicestorage "k8s.io/kubernetes/pkg/registry/core/service/storage"

	"github.com/docproof/docproof/gen/internal/engine"
)

// admitService runs the hooks of the Service storage, which choose IP families and allocate addresses
// and ports. A Service is not valid without them.
func (r *request) admitService(ctx context.Context, object *core.Service, old runtime.Object) {
	store := serviceStorage(object, old, r.takenPorts())
	var err error
	if old == nil {
		_, err = store.BeginCreate(ctx, object, &metav1.CreateOptions{})
	} else {
		_, err = store.BeginUpdate(ctx, object, old, &metav1.UpdateOptions{})
	}
	r.reject(err)
	r.applyStrategy(ctx, service.Strategy, object, old)
	if err != nil {
		// The hooks stopped early, so what they would have allocated is absent.
		r.rawFaults = slices.DeleteFunc(r.rawFaults, func(o rawFault) bool {
			return o.kind == engine.Missing && len(o.path) > 1 &&
				slices.Contains([]string{"clusterIPs", "ipFamilies", "ipFamilyPolicy", "healthCheckNodePort"}, o.path[1])
		})
	}
	store.Decorator(object)
}

// serviceStorage is that of an IPv4 cluster, or of a dual-stack one if the Service needs it.
func serviceStorage(object *core.Service, old runtime.Object, taken []int) *servicestorage.REST {
	addresses := map[core.IPFamily]ipallocator.Interface{core.IPv4Protocol: anyAddress{next: generatedIPv4}}
	if needsIPv6(object) {
		addresses[core.IPv6Protocol] = anyAddress{next: generatedIPv6}
	}
	ports := &orderedPorts{
		Interface: must(portallocator.NewInMemory(utilnet.PortRange{Base: 30000, Size: 2768})), // the server's default
		named:     nodePorts(object),
	}
	for _, port := range taken {
		_ = ports.Allocate(port) // one Service may have a port for both TCP and UDP
	}
	if old, ok := old.(*core.Service); ok {
		ports.named = append(ports.named, nodePorts(old)...)
	}
	store, _, _, err := servicestorage.NewREST(noStorage(), core.IPv4Protocol, addresses, ports, nil, nil, nil)
	check(err)
	return store
}

// takenPorts returns the node ports of the other Services, in a cluster that stores them.
func (r *request) takenPorts() (ports []int) {
	for _, stored := range r.server.stored {
		isOther := stored.Name != r.name() || stored.Namespace != r.namespace()
		if r.write != nil && stored.Kind == "Service" && stored.APIVersion == "v1" && isOther {
			service := internal(legacyscheme.Scheme, decodeStored(stored)).(*core.Service)
			ports = append(ports, nodePorts(service)...)
		}
	}
	return ports
}

func needsIPv6(object *core.Service) bool {
	spec := object.Spec
	isIPv6 := func(address string) bool {
		ip := net.ParseIP(address)
		return ip != nil && ip.To4() == nil
	}
	return slices.Contains(spec.IPFamilies, core.IPv6Protocol) || isIPv6(spec.ClusterIP) || slices.ContainsFunc(spec.ClusterIPs, isIPv6) ||
		spec.IPFamilyPolicy != nil && *spec.IPFamilyPolicy == core.IPFamilyPolicyRequireDualStack
}

func nodePorts(object *core.Service) []int {
	ports := []int{int(object.Spec.HealthCheckNodePort)}
	for _, port := range object.Spec.Ports {
		ports = append(ports, int(port.NodePort))
	}
	return ports
}

// anyAddress grants every address, since a page does not say what its cluster's range is.
type anyAddress struct {
	ipallocator.Interface
	next string
}

func (anyAddress) Allocate(net.IP) error           { return nil }
func (anyAddress) Release(net.IP) error            { return nil }
func (a anyAddress) AllocateNext() (net.IP, error) { return net.ParseIP(a.next), nil }

// orderedPorts hands out ports in order where upstream draws them at random, and spares those that are named.
type orderedPorts struct {
	portallocator.Interface
	named []int
}

func (p *orderedPorts) AllocateNext() (int, error) {
	port := firstGeneratedPort
	for p.Has(port) || slices.Contains(p.named, port) {
		port--
	}
	return port, p.Allocate(port)
}

// noStorage lets a store be built with nothing behind it.
func noStorage() generic.RESTOptions {
	return generic.RESTOptions{
		StorageConfig:  &storagebackend.ConfigForResource{},
		ResourcePrefix: "unused",
		Decorator: func(*storagebackend.ConfigForResource, string, func(runtime.Object) (string, error), func() runtime.Object,
			func() runtime.Object, storage.AttrFunc, storage.IndexerFuncs, *cache.Indexers,
		) (storage.Interface, factory.DestroyFunc, error) {
			return nil, func() {}, nil
		},
	}
}
