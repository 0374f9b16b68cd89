# A control plane built from the modules in go.mod, and the comparison of docproof's own engine with it.

LIVE := bin/live
KARMADA_MODULE := github.com/karmada-io/karmada
LIVE_PROGRAMS := etcd kube-apiserver kube-scheduler kube-controller-manager \
	karmada-aggregated-apiserver karmada-webhook karmada-scheduler karmada-controller-manager

module_version = $(shell go list -m -f '{{.Version}}' $(1))
version_part = $(word $(2),$(subst ., ,$(patsubst v%,%,$(1))))
kubernetes_stamp = $(foreach package,k8s.io/component-base/version k8s.io/client-go/pkg/version, \
	-X $(package).gitVersion=$(1) -X $(package).gitMajor=$(call version_part,$(1),1) -X $(package).gitMinor=$(call version_part,$(1),2))

.PHONY: live conformance

live: $(addprefix $(LIVE)/,$(LIVE_PROGRAMS) webhook-configuration.yaml)

$(LIVE)/etcd: go.mod
	go build -ldflags '-s -w' -o $@ go.etcd.io/etcd/server/v3
	@touch $@

$(LIVE)/kube-%: go.mod
	go build -ldflags '-s -w $(call kubernetes_stamp,$(call module_version,k8s.io/kubernetes))' -o $@ k8s.io/kubernetes/cmd/kube-$*
	@touch $@

$(LIVE)/kubectl: go.mod
	go build -ldflags '-s -w $(call kubernetes_stamp,$(call module_version,k8s.io/kubernetes))' -o $@ k8s.io/kubernetes/cmd/kubectl
	@touch $@

$(LIVE)/karmada-%: go.mod
	go build -ldflags '-s -w -X $(KARMADA_MODULE)/pkg/version.gitVersion=$(call module_version,$(KARMADA_MODULE))' -o $@ $(KARMADA_MODULE)/cmd/$*
	@touch $@

# Files in the module cache are read-only, and copies of them would be too.
$(LIVE)/webhook-configuration.yaml: go.mod
	go mod download $(KARMADA_MODULE)
	rm -rf $(LIVE)/crds $@
	mkdir -p $(LIVE)/crds
	source="$$(go list -m -f '{{.Dir}}' $(KARMADA_MODULE))" && \
		install -m 644 "$$source"/charts/karmada/_crds/bases/*/*.yaml "$$source"/operator/config/crds/*.yaml $(LIVE)/crds && \
		install -m 644 "$$source"/artifacts/deploy/webhook-configuration.yaml $@

# CONFORMANCE takes flags, such as `-seed 7 -count 2000` or `-only steps`. With `PAGES=`, only the random examples run.
PAGES := content
conformance: live $(LIVE)/kubectl
	$(if $(PAGES),DOCPROOF_LIVE=$(abspath $(LIVE)) go test -count=1 -p 1 -run OnAPlane ./gen/internal/engine/live ./gen/cmd/docproof ./gen/conformance)
	go run ./gen/conformance -live $(LIVE) $(CONFORMANCE) $(PAGES)
