# docproof's speed, beside kubeconform and a bare Hugo.

KUBECONFORM_VERSION := v0.8.0
KUBECONFORM ?= bin/tools/kubeconform-$(KUBECONFORM_VERSION)/kubeconform

module_spec = -spec $(shell go list -m -f '{{.Dir}}' $(1))/api/openapi-spec/swagger.json

.PHONY: bench bench-browser

$(KUBECONFORM):
	GOBIN=$(abspath $(@D)) go install github.com/yannh/kubeconform/cmd/kubeconform@$(KUBECONFORM_VERSION)

# BENCH takes flags, such as `-site DIR -copies 10` or `-build DIR`.
bench: build $(KUBECONFORM)
	go build -ldflags '-s -w' -o bin/tools/ ./gen/cmd/bench/...
	bin/tools/bench -kubeconform $(KUBECONFORM) -hugo bin/tools/barehugo \
		$(call module_spec,k8s.io/kubernetes) $(call module_spec,github.com/karmada-io/karmada) $(BENCH)

# It needs Node and Chromium.
bench-browser: build wasm site/node_modules/.package-lock.json
	node site/test/playground.bench.js
