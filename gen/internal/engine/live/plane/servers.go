package plane

import (
	"context"
	"crypto/tls"
	"encoding/base64"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/docproof/docproof/gen/internal/util/jsontree"
)

const (
	etcdPeer = "etcd-peer"
	// ownNamespace holds the Service through which the API server finds Karmada's aggregated server.
	ownNamespace = "karmada-system"
	clustersPath = "/apis/cluster.karmada.io/v1alpha1/clusters"
)

// disabledByKarmada names the admission plugins that Karmada's install scripts turn off in its API server.
const disabledByKarmada = "StorageObjectInUseProtection,ServiceAccount"

func (p *Plane) startServers(ctx context.Context) error {
	if err := p.startEtcd(ctx); err != nil {
		return err
	}
	if err := p.startAPIServer(ctx); err != nil {
		return err
	}
	if err := p.startAggregatedServer(); err != nil {
		return err
	}
	if err := p.mustCallUntracked(ctx, http.MethodPost, "/api/v1/namespaces", jsontree.Map{"metadata": jsontree.Map{"name": ownNamespace}}); err != nil {
		return err
	}
	if err := p.storeMemberSecret(ctx); err != nil {
		return err
	}
	if err := p.InstallCRDs(ctx, p.folder.crds); err != nil {
		return err
	}
	if err := p.startWebhook(ctx); err != nil {
		return err
	}
	if err := p.registerAggregatedServer(ctx); err != nil {
		return err
	}
	return p.registerWebhooks(ctx)
}

func (p *Plane) startEtcd(ctx context.Context) error {
	clients, peers := "https://"+p.address(etcd), "https://"+p.address(etcdPeer)
	err := p.launch(etcd, "--data-dir=etcd-data", "--unsafe-no-fsync", "--log-level=error",
		"--listen-client-urls="+clients, "--advertise-client-urls="+clients,
		"--listen-peer-urls="+peers, "--initial-advertise-peer-urls="+peers, "--initial-cluster=default="+peers,
		"--client-cert-auth", "--trusted-ca-file="+certFile, "--cert-file="+certFile, "--key-file="+keyFile,
		"--peer-client-cert-auth", "--peer-trusted-ca-file="+certFile, "--peer-cert-file="+certFile, "--peer-key-file="+keyFile)
	if err != nil {
		return err
	}
	return poll(ctx, etcd, p.listens(etcd))
}

// listens is a condition: that the program on a port is ours, and completes a TLS handshake.
func (p *Plane) listens(program string) func(context.Context) bool {
	dialer := tls.Dialer{Config: p.credentials.trust()}
	dialer.Config.Certificates = []tls.Certificate{p.credentials.identity}
	return func(ctx context.Context) bool {
		conn, err := dialer.DialContext(ctx, "tcp4", p.address(program))
		return err == nil && conn.Close() == nil
	}
}

// serverArgs are those that both API servers take.
func (p *Plane) serverArgs(program string) []string {
	return []string{
		"--bind-address=" + loopback, "--secure-port=" + p.port(program), "--tls-cert-file=" + certFile, "--tls-private-key-file=" + keyFile,
		"--etcd-servers=https://" + p.address(etcd), "--etcd-cafile=" + certFile, "--etcd-certfile=" + certFile, "--etcd-keyfile=" + keyFile,
		"--requestheader-client-ca-file=" + certFile, "--requestheader-allowed-names=" + self,
		"--requestheader-username-headers=X-Remote-User", "--requestheader-group-headers=X-Remote-Group",
		"--requestheader-extra-headers-prefix=X-Remote-Extra-",
		"--enable-priority-and-fairness=false", "--profiling=false",
	}
}

func (p *Plane) startAPIServer(ctx context.Context, more ...string) error {
	args := append(p.serverArgs(apiServer), more...)
	if p.settings.Server == KarmadaServer {
		args = append(args, "--disable-admission-plugins="+disabledByKarmada)
	}
	err := p.launch(apiServer, append(args,
		"--advertise-address="+loopback, "--endpoint-reconciler-type=none", "--service-cluster-ip-range=10.96.0.0/12",
		"--token-auth-file="+tokenFile, "--anonymous-auth=false", "--authorization-mode=AlwaysAllow",
		"--proxy-client-cert-file="+certFile, "--proxy-client-key-file="+keyFile,
		"--service-account-issuer=https://kubernetes.default.svc.cluster.local",
		"--service-account-key-file="+keyFile, "--service-account-signing-key-file="+keyFile,
		"--allow-privileged=true",
		// The relay needs watches to last.
		"--min-request-timeout=604800")...)
	if err != nil {
		return err
	}
	return poll(ctx, apiServer, p.canGet("/readyz"))
}

func (p *Plane) startAggregatedServer() error {
	kubeconfig, err := p.credentials.kubeconfig(p.dir, aggregatedServer, p.address(apiServer))
	if err != nil {
		return err
	}
	return p.launch(aggregatedServer, slices.Concat(p.serverArgs(aggregatedServer), p.settings.AggregatedServer, []string{
		"--kubeconfig=" + kubeconfig, "--authentication-kubeconfig=" + kubeconfig, "--authorization-kubeconfig=" + kubeconfig,
		"--authentication-skip-lookup",
	})...)
}

func (p *Plane) caBundle() string {
	return base64.StdEncoding.EncodeToString(p.credentials.certificate)
}

func (p *Plane) registerAggregatedServer(ctx context.Context) error {
	// The API server backs off from a server that does not answer its first check.
	if err := poll(ctx, aggregatedServer, p.listens(aggregatedServer)); err != nil {
		return err
	}
	if _, err := p.MustCall(ctx, http.MethodPost, "/api/v1/namespaces/"+ownNamespace+"/services", jsontree.Map{
		"metadata": jsontree.Map{"name": aggregatedServer},
		"spec":     jsontree.Map{"type": "ExternalName", "externalName": loopback},
	}); err != nil {
		return err
	}
	if _, err := p.MustCall(ctx, http.MethodPost, "/apis/apiregistration.k8s.io/v1/apiservices", jsontree.Map{
		"metadata": jsontree.Map{"name": "v1alpha1.cluster.karmada.io"},
		"spec": jsontree.Map{
			"group": "cluster.karmada.io", "version": "v1alpha1", "groupPriorityMinimum": 2000, "versionPriority": 10,
			"caBundle": p.caBundle(),
			"service":  jsontree.Map{"namespace": ownNamespace, "name": aggregatedServer, "port": p.ports[aggregatedServer]},
		},
	}); err != nil {
		return err
	}
	return poll(ctx, "the Cluster API", func(ctx context.Context) bool {
		return p.canGet(clustersPath)(ctx) && p.serves("cluster.karmada.io/v1alpha1", "Cluster")
	})
}

func (p *Plane) startWebhook(ctx context.Context) error {
	kubeconfig, err := p.credentials.kubeconfig(p.dir, webhook, p.address(apiServer))
	if err != nil {
		return err
	}
	err = p.launch(webhook, append([]string{
		"--kubeconfig=" + kubeconfig, "--bind-address=" + loopback, "--secure-port=" + p.port(webhook), "--cert-dir=.",
		"--metrics-bind-address=0", "--health-probe-bind-address=0",
	}, p.settings.Webhook...)...)
	if err != nil {
		return err
	}
	if err := p.process(webhook).LimitMemory(luaHostMemory); err != nil {
		return err
	}
	return poll(ctx, webhook, p.listens(webhook))
}

// registerWebhooks keeps each webhook's rules and path, and points it at our own process.
func (p *Plane) registerWebhooks(ctx context.Context) error {
	for _, configuration := range p.folder.webhooks {
		configuration = jsontree.Clone(configuration)
		for _, hook := range jsontree.Maps(configuration, "webhooks") {
			target, err := url.Parse(jsontree.At[string](hook, "clientConfig", "url"))
			if err != nil {
				return fmt.Errorf("%s: %w", webhookFile, err)
			}
			target = &url.URL{Scheme: "https", Host: p.address(webhook), Path: target.Path + jsontree.At[string](hook, "clientConfig", "service", "path")}
			hook["clientConfig"] = jsontree.Map{"url": target.String(), "caBundle": p.caBundle()}
			// The most that is allowed. On a loaded machine a timeout would read as a refusal.
			hook["timeoutSeconds"] = 30
		}
		path := "/apis/admissionregistration.k8s.io/v1/" + strings.ToLower(jsontree.At[string](configuration, "kind")) + "s"
		if _, err := p.MustCall(ctx, http.MethodPost, path, configuration); err != nil {
			return err
		}
	}
	return p.awaitWebhooks(ctx)
}

// awaitWebhooks waits until the mutating webhook changes one policy and the validating one refuses another.
func (p *Plane) awaitWebhooks(ctx context.Context) error {
	try := func(ctx context.Context, placement jsontree.Map) Reply {
		reply, _ := p.callUntracked(ctx, http.MethodPost, "/apis/policy.karmada.io/v1alpha1/namespaces/default/propagationpolicies?dryRun=All", jsontree.Map{
			"apiVersion": "policy.karmada.io/v1alpha1", "kind": "PropagationPolicy", "metadata": jsontree.Map{"name": self},
			"spec": jsontree.Map{"resourceSelectors": jsontree.List{jsontree.Map{"apiVersion": "v1", "kind": "ConfigMap"}}, "placement": placement},
		}) // A failed call has an empty reply, which meets neither condition.
		return reply
	}
	invalid := jsontree.Map{"clusterAffinity": jsontree.Map{}, "clusterAffinities": jsontree.List{jsontree.Map{"affinityName": "a"}}}
	return poll(ctx, "Karmada's webhooks", func(ctx context.Context) bool {
		selectors := jsontree.Maps(jsontree.DecodeMap(try(ctx, jsontree.Map{}).Body), "spec", "resourceSelectors")
		return len(selectors) == 1 && selectors[0]["namespace"] == "default" &&
			strings.Contains(try(ctx, invalid).Status().Message, "denied the request")
	})
}
