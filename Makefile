# One set of build flags for every target: a second set would compile Kubernetes again.
export CGO_ENABLED := 0
export GOFLAGS := -trimpath -buildvcs=false

VERSION ?= $(shell git describe --tags --always --dirty 2>/dev/null || echo dev)
LDFLAGS := -s -w -X main.version=$(VERSION)

.PHONY: build docs serve test lint generate clean

build:
	go build -ldflags '$(LDFLAGS)' -o bin/docproof ./gen/cmd/docproof

docs: build
	bin/docproof build --out site/public

serve: build
	bin/docproof serve

test:
	go test ./...

GOLANGCI_LINT_VERSION := v2.14.0
GOLANGCI_LINT ?= bin/tools/golangci-lint-$(GOLANGCI_LINT_VERSION)/golangci-lint

$(GOLANGCI_LINT):
	GOBIN=$(abspath $(@D)) go install github.com/golangci/golangci-lint/v2/cmd/golangci-lint@$(GOLANGCI_LINT_VERSION)

lint: $(GOLANGCI_LINT)
	$(GOLANGCI_LINT) run

generate:
	go generate ./...

clean:
	rm -rf bin dist site/public

include $(wildcard gen/make/*.mk)
