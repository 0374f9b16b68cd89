// Package crds holds the CustomResourceDefinitions of the linked Karmada release, which ships them
// as YAML files only. They are complete but for their descriptions.
package crds

import (
	"embed"
	"encoding/json"
)

//go:generate go run ./derive

//go:embed generated/*.json
var files embed.FS

// Definition describes one CRD without parsing it.
type Definition struct {
	Group, Kind, Plural string
	Namespaced          bool
	// Versions are those that are served, the stored one first.
	Versions []string
	// Operator is set for the CRD of karmada-operator, which lives in the host cluster and not in the control plane.
	Operator bool
}

// All lists the definitions by name. Callers must not change them.
func All() []Definition { return index }

// Name is the CRD's own name.
func (d Definition) Name() string { return d.Plural + "." + d.Group }

// JSON returns the CRD, ready to be created in an API server. The two binding kinds lack the conversion
// webhook that Karmada's installers patch in, since it holds the webhook's address.
func (d Definition) JSON() json.RawMessage {
	data, err := files.ReadFile("generated/" + d.Name() + ".json")
	if err != nil {
		panic("crds: the index and the files were not generated together: " + err.Error())
	}
	return data
}
