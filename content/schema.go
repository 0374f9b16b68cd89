// Package content embeds the one file of the manual that the program hands out.
package content

import _ "embed"

// Schema is the JSON Schema of docproof.yaml.
//
//go:embed docproof.schema.json
var Schema string
