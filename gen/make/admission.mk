.PHONY: check-generated

# Fails if the embedded CRDs are not those of the Karmada release in go.mod.
check-generated:
	cd gen/internal/engine/admission/crds && go run ./derive -check
