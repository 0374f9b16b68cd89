package project

import (
	"maps"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.yaml.in/yaml/v3"

	"github.com/docproof/docproof/gen/internal/util/jsontree"
)

const schemaFile = "../../../content/docproof.schema.json"

func TestSchemaHasTheKeysThatParseTakes(t *testing.T) {
	data, err := os.ReadFile(schemaFile)
	require.NoError(t, err)
	root := jsontree.DecodeMap(data)
	assert.Equal(t, severities, jsontree.Strings(root, "definitions", "severity", "enum"))

	var compare func(schema jsontree.Map, want reflect.Type)
	compare = func(schema jsontree.Map, want reflect.Type) {
		if ref := jsontree.At[string](schema, "$ref"); ref != "" {
			schema = jsontree.At[jsontree.Map](root, strings.Split(ref, "/")[1:]...)
		}
		switch want.Kind() {
		case reflect.Slice:
			assert.Equal(t, "array", schema["type"], want)
			compare(jsontree.At[jsontree.Map](schema, "items"), want.Elem())
		case reflect.Map, reflect.Struct:
			_, keys := (&reader{rules: rules}).keysOf(want)
			assert.Equal(t, slices.Sorted(maps.Keys(keys)), jsontree.Keys(jsontree.At[jsontree.Map](schema, "properties")), want)
			assert.Equal(t, false, schema["additionalProperties"], want)
			for key, child := range keys {
				if want.Kind() == reflect.Struct {
					compare(jsontree.At[jsontree.Map](schema, "properties", key), child)
				}
			}
		}
	}
	compare(root, reflect.TypeFor[Config]())
}

func TestSchemaAgreesWithParse(t *testing.T) {
	schema, err := jsonschema.NewCompiler().Compile(schemaFile)
	require.NoError(t, err)
	for text, valid := range map[string]bool{
		everyKey:                    true,
		"content: docs":             false,
		"rules: {diverged: loud}":   false,
		"overrides: [{rules: {}}]":  false,
		"version: 2":                false,
		`exclude: ['old\v1']`:       false,
		"defaults: {replicass: 12}": false,
	} {
		var tree jsontree.Value
		require.NoError(t, yaml.Unmarshal([]byte(text), &tree))
		_, err := Parse(FileName, []byte(text), rules)
		assert.Equal(t, valid, err == nil, text)
		assert.Equal(t, valid, schema.Validate(tree) == nil, text)
	}
}
