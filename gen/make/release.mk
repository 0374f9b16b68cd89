# Release archives, and the checks of what ships them.

HOST_PLATFORM = $(shell go env GOHOSTOS)/$(shell go env GOHOSTARCH)
PLATFORMS ?= $(HOST_PLATFORM)

ACTIONLINT_VERSION := v1.7.12
ACTIONLINT ?= bin/tools/actionlint-$(ACTIONLINT_VERSION)/actionlint

.PHONY: wasm lint-wasm dist test-dist actionlint

# The engine for browsers. It compiles Kubernetes again, and `docproof build` publishes it from here.
wasm:
	gen/release/wasm.sh '$(VERSION)' bin/docproof-browser

# `make lint` does not see the files that are compiled only for browsers.
lint-wasm: wasm $(GOLANGCI_LINT)
	. bin/wasm-build/env && $(GOLANGCI_LINT) run --tests=false ./gen/cmd/wasm ./gen/internal/engine/local ./gen/internal/project

# PLATFORMS takes others, such as "darwin/arm64 windows/amd64". Each compiles Kubernetes again.
dist: wasm
	gen/release/dist.sh '$(LDFLAGS)' $(PLATFORMS)

test-dist: dist
	gen/release/test-dist.sh $(HOST_PLATFORM)

$(ACTIONLINT):
	GOBIN=$(abspath $(@D)) go install github.com/rhysd/actionlint/cmd/actionlint@$(ACTIONLINT_VERSION)

actionlint: $(ACTIONLINT)
	$(ACTIONLINT)
