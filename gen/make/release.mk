# Release archives, and the checks of what ships them.

HOST_PLATFORM = $(shell go env GOHOSTOS)/$(shell go env GOHOSTARCH)
PLATFORMS ?= $(HOST_PLATFORM)

ACTIONLINT_VERSION := v1.7.12
ACTIONLINT ?= bin/tools/actionlint-$(ACTIONLINT_VERSION)/actionlint

.PHONY: dist test-dist actionlint

# PLATFORMS takes others, such as "darwin/arm64 windows/amd64". Each compiles Kubernetes again.
dist:
	gen/release/dist.sh '$(LDFLAGS)' $(PLATFORMS)

test-dist: dist
	gen/release/test-dist.sh $(HOST_PLATFORM)

$(ACTIONLINT):
	GOBIN=$(abspath $(@D)) go install github.com/rhysd/actionlint/cmd/actionlint@$(ACTIONLINT_VERSION)

actionlint: $(ACTIONLINT)
	$(ACTIONLINT)
