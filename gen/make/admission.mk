.PHONY: check-generated

# Fails if the embedded CRDs, fields, defaults, flags, gates and resource names are not those of the releases in go.mod.
check-generated:
	cd gen/internal/engine/admission/crds && go run ./derive -check
	cd gen/internal/engine/kubectl && go run ./derive -check
	cd gen/internal/engine/catalog && go run ./derive -check
	cd gen/internal/engine/catalog && go run ./derive/karmada -check
	cd gen/internal/engine/catalog && go run ./derive/kubernetes -check
