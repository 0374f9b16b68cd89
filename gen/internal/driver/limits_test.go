package driver_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/docproof/docproof/gen/internal/diag"
	"github.com/docproof/docproof/gen/internal/driver"
	"github.com/docproof/docproof/gen/internal/parse/page"
	"github.com/docproof/docproof/gen/internal/plan"
	"github.com/docproof/docproof/gen/internal/project"
)

func numbered(format string, count int) string {
	var out strings.Builder
	for i := range count {
		fmt.Fprintf(&out, format, i)
	}
	return out.String()
}

func placement(arguments string) string {
	return fenced(webPolicy) + "<!-- docproof placement {" + arguments + "} -->\n"
}

const configMap = "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: a}\n"

func luaPage(script string) string {
	return fenced(`apiVersion: config.karmada.io/v1alpha1
kind: ResourceInterpreterCustomization
metadata: {name: greedy}
spec:
  target: {apiVersion: apps/v1, kind: Deployment}
  customizations:
    replicaResource:
      luaScript: 'function GetReplicas(obj) `+script+` end'
`) + placement("")
}

// pastLimits holds a file past each limit, by a part of the message that it must get.
func pastLimits() map[string]struct{ name, text, message string } {
	regions := strings.Replace(webPolicy, "{replicaScheduling: {}}",
		"{spreadConstraints: [{spreadByField: region, minGroups: 15, maxGroups: 15}, {spreadByField: cluster, minGroups: 15, maxGroups: 15}]}", 1)
	return map[string]struct{ name, text, message string }{
		"page size":  {"a.md", strings.Repeat("x", page.MaxBytes+1), "1 MB"},
		"file size":  {"a.yaml", strings.Repeat("#", project.MaxYAMLBytes+1), "8 MB"},
		"quotes":     {"a.md", strings.Repeat(">", 100_000), "nested"},
		"columns":    {"a.md", strings.Repeat("|a", 1666) + "\n" + strings.Repeat("|-", 1666) + "\n", "columns"},
		"cells":      {"a.md", strings.Repeat("|a", 1000) + "\n" + strings.Repeat("|-", 1000) + "\n" + strings.Repeat("x\n", 1000), "cells"},
		"headings":   {"a.md", strings.Repeat("# a\n", page.MaxMarks+1), "heading"},
		"directives": {"a.md", strings.Repeat("<!-- docproof given -->\n", plan.MaxDirectives+1), "directives"},
		"objects":    {"a.md", fenced(numbered("{apiVersion: v1, kind: Secret, metadata: {name: a%d}}\n---\n", plan.MaxObjects+1)), "objects"},
		"depth":      {"a.md", fenced(configMap + "x: " + strings.Repeat("[", 101) + strings.Repeat("]", 101) + "\n"), "100 deep"},
		"vast depth": {"a.md", fenced(configMap + "x: " + strings.Repeat("[", 500_000) + "\n"), "100 deep"},
		"own alias":  {"a.md", fenced(configMap + "x: &a [*a]\n"), "100 deep"},
		"aliases":    {"a.md", fenced(configMap + "x: &a " + strings.Repeat("x", 100_000) + "\nz: [" + strings.Repeat("*a,", 5000) + "]\n"), "3 MB"},
		"values":     {"a.md", fenced(configMap + "data:\n" + numbered("  k%d: v\n", 50_000)), "values"},
		"replicas":   {"a.md", placement("replicas: 10000000"), "replicas"},
		"own count":  {"a.md", fenced(strings.Replace(webDeployment, "4", "10000000", 1) + "---\n" + webPolicy), "replicas"},
		"scale":      {"a.md", placement("steps: [{scale: 100001}]"), "replicas"},
		"range":      {"a.md", placement("replicas: 0..1000"), "rows"},
		"steps":      {"a.md", placement("steps: [" + numbered("{scale: %d},", 1000) + "]"), "rows"},
		"table rows": {"a.md", placement("") + "\n| replicas | member1 |\n|-|-|\n" + numbered("| %d | 1 |\n", 1001), "rows"},
		"clusters":   {"a.md", placement("clusters: [" + numbered("c%d,", 1001) + "]"), "1000"},
		"nodes":      {"a.md", fenced(webDeployment) + "<!-- docproof nodes {nodes: [" + numbered("n%d,", 1001) + "]} -->\n", "1000"},
		"ties":       {"a.md", fenced(webDeployment) + "<!-- docproof nodes {replicas: 20, nodes: {" + numbered("n%[1]d: {pods: 9%[1]d},", 40) + "}} -->\n\n| node | pods |\n|-|-|\n", "ways"},
		"regions":    {"a.md", fenced(regions) + "<!-- docproof placement {clusters: {" + numbered("c%[1]d: {region: r%[1]d},", 30) + "}} -->\n", "regions"},
		"capacity":   {"a.md", placement("clusters: {a: {pods: 2000000000}, b: {pods: 2000000000}}"), ""},
		"work":       {"a.md", placement("replicas: 99001..100000, clusters: [" + numbered("c%d,", 1000) + "]"), ""},
		"Lua memory": {"a.md", luaPage(`local s = "x" for i = 1, 32 do s = s .. s end return #s, nil`), "Lua"},
	}
}

func TestInputPastALimitGetsAFindingAndTheRunGoesOn(t *testing.T) {
	for name, past := range pastLimits() {
		t.Run(name, func(t *testing.T) {
			options := optionsFor(t, map[string]string{past.name: past.text, "z.md": fenced(webPolicy)})
			options.Keep = driver.KeepFindings
			report := run(t, options)
			findings := errorsOf(report.Files[0])
			require.NotEmpty(t, findings)
			for _, found := range findings {
				assert.Equal(t, diag.Limit, found.Rule, found.Message)
				assert.Contains(t, found.Message, past.message)
			}
			assert.Equal(t, 1, report.Files[1].Counts.PoliciesRun)
		})
	}
}

// BenchmarkLimits shows how long each refusal takes. The goal is 2 s and 500 MB.
func BenchmarkLimits(b *testing.B) {
	for name, past := range pastLimits() {
		b.Run(name, func(b *testing.B) {
			options := optionsFor(b, map[string]string{past.name: past.text})
			options.Keep, options.Cache = driver.KeepFindings, nil
			b.ReportAllocs()
			for b.Loop() {
				run(b, options)
			}
		})
	}
}

func TestAPanicUpstreamIsAFindingOnItsExample(t *testing.T) {
	file := checkPage(t, fenced(webDeployment+`---
apiVersion: policy.karmada.io/v1alpha1
kind: OverridePolicy
metadata: {name: past-the-end}
spec:
  overrideRules:
    - overriders:
        imageOverrider: [{predicate: {path: /spec/template/spec/containers/5/image}, component: Tag, operator: replace, value: "2"}]
`)+fenced(webPolicy))
	require.Len(t, file.Findings, 1)
	assert.Equal(t, diag.Invalid, file.Findings[0].Rule)
	assert.Equal(t, 1, file.Counts.PoliciesRun)
}
