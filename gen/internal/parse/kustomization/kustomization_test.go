package kustomization

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const settings = "{apiVersion: v1, kind: ConfigMap, metadata: {name: settings}}"

func filesOf(project, shown map[string]string) Files {
	onPage := func(name string) (string, bool) {
		text, found := shown[name]
		return text, found
	}
	return Files{Shown: onPage, YAML: func(name string) (string, bool) {
		text, found := project[name]
		return text, found
	}}
}

func TestAnOverlayIsBuiltOnItsBase(t *testing.T) {
	built, err := Build("dev", filesOf(map[string]string{
		"base/kustomization.yml": "resources: [settings.yaml]", "base/settings.yaml": settings,
		"dev/kustomization.yaml": "{resources: [../base], namespace: dev, configMapGenerator: [{name: ini, files: [a=app.ini]}]}",
	}, map[string]string{"dev/app.ini": "quiet"}))
	require.NoError(t, err)
	assert.Contains(t, built, "name: settings\n  namespace: dev")
	assert.Contains(t, built, "a: quiet")
}

func TestNothingIsFetchedOrRun(t *testing.T) {
	var calls atomic.Int32
	server := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { calls.Add(1) }))
	t.Cleanup(server.Close)
	for kustomization, reason := range map[string]string{
		"resources: [URL/a.yaml]":                              "remote bases",
		"bases: [URL/a/b.git]":                                 "remote bases",
		"components: [URL/a/b.git]":                            "remote bases",
		"patches: [{path: URL/a.yaml}]":                        "remote bases",
		"patchesJson6902: [{path: URL/a.yaml}]":                "remote bases",
		"patchesStrategicMerge: [URL/a.yaml]":                  "remote bases",
		"configMapGenerator: [{name: a, files: [b=URL/c]}]":    "remote bases",
		"secretGenerator: [{name: a, envs: [URL/c]}]":          "remote bases",
		"Resources: [URL/a.yaml]":                              "not supported",
		"openapi: {path: URL/a.json}":                          "not supported",
		"transformers: [settings.yaml]":                        "not supported",
		"helmCharts: [{name: a, repo: URL}]":                   "not supported",
		"resources: [/settings.yaml]":                          "no file of the project",
		"configMapGenerator: [{name: a, files: [other.yaml]}]": "does not show other.yaml",
		"resources: [aliased.yaml]":                            "alias",
		"resources: [.]":                                       "more than 200 files",
	} {
		_, err := Build(".", filesOf(map[string]string{
			"kustomization.yaml": strings.ReplaceAll(kustomization, "URL", server.URL), "settings.yaml": settings, "other.yaml": "token: a",
			"aliased.yaml": "a: &a [b]\nc: [*a, *a]",
		}, nil))
		require.ErrorContains(t, err, reason, kustomization)
	}
	assert.Zero(t, calls.Load())
}
