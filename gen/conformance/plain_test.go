package main

import (
	"context"
	"io"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/docproof/docproof/gen/conformance/internal/realcluster"
	"github.com/docproof/docproof/gen/internal/diag"
	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/engine/kubectl/cmdline"
	"github.com/docproof/docproof/gen/internal/engine/local"
)

// printed stands in for a real cluster that has printed these outputs.
type printed []realcluster.Output

func (p printed) Transcribe(context.Context, engine.Request) ([]realcluster.Output, error) {
	return p, nil
}

func plainRequest(t *testing.T, lines ...string) engine.Request {
	request := engine.Request{Plain: &engine.Plain{Nodes: engine.NodeFacts{Complete: true, AllLabels: true}}}
	for _, name := range []string{"elm", "oak"} {
		request.Objects = append(request.Objects, engine.Object{
			Ref:  engine.Ref{APIVersion: "v1", Kind: "Node", Name: name},
			JSON: []byte(`{"apiVersion": "v1", "kind": "Node", "metadata": {"name": "` + name + `"}}`),
		})
	}
	for _, line := range lines {
		invocation, isTool := cmdline.NewPlainSession().Parse(strings.Fields("kubectl " + line))
		require.True(t, isTool)
		request.Plain.Steps = append(request.Plain.Steps, engine.Step{Command: &invocation.Command})
	}
	return request
}

var twoPods = []string{"run tied --image=nginx", "cordon elm", "run bound --image=nginx", "get pods -o custom-columns=NAME:.metadata.name,NODE:.spec.nodeName"}

func twoPodsOn(tied, bound string) printed {
	first := []engine.PodOnNode{{Pod: "tied", Node: tied}}
	return printed{
		{Text: "pod/tied created\n"}, {Text: "node/elm cordoned\n", Pods: first}, {Text: "pod/bound created\n", Pods: first},
		{Text: "NAME    NODE\nbound   " + bound + "\ntied    " + tied + "\n", Pods: append(first, engine.PodOnNode{Pod: "bound", Node: bound})},
	}
}

func TestADifferenceInWhatKubectlPrintsIsNoticed(t *testing.T) {
	with := func(step int, output realcluster.Output) printed {
		return slices.Replace(twoPodsOn("elm", "oak"), step, step+1, output)
	}
	for name, test := range map[string]struct {
		outputs printed
		differs bool
	}{
		"one side of a tie":       {twoPodsOn("elm", "oak"), false},
		"the other side":          {twoPodsOn("oak", "oak"), false},
		"a node that is no tie":   {twoPodsOn("oak", "elm"), true},
		"another reply":           {with(1, realcluster.Output{Text: "node/elm already cordoned\n"}), true},
		"no reply":                {with(1, realcluster.Output{}), true},
		"a missing row":           {with(3, realcluster.Output{Text: "NAME    NODE\nbound   oak\n"}), true},
		"an error that we ignore": {with(1, realcluster.Output{Text: "error: something new\n", Failed: true}), true},
	} {
		t.Run(name, func(t *testing.T) {
			got, _, err := enginePair{own: local.New(), plain: test.outputs}.comparePlain(t.Context(), plainRequest(t, twoPods...))
			require.NoError(t, err)
			assert.Equal(t, test.differs, len(got.differences) > 0, got.differences)
			assert.Empty(t, got.skippedReplies)
		})
	}
}

func TestAReplyWithNoVerdictDoesNotAgree(t *testing.T) {
	engines := enginePair{own: local.New(), plain: printed{{Text: "node/elm cordoned\n"}, {Text: "v1\n"}}}
	total, err := engines.compareAll(t.Context(), []testCase{{name: "a", request: plainRequest(t, "cordon elm", "api-versions")}}, 0, io.Discard)
	require.NoError(t, err)
	assert.Equal(t, counts{wholeReplies: 1}, total.compared)
	require.Len(t, total.skippedReplies, 1)

	list := skipList{Replies: []string{"api-versions is not supported"}, MaxReplyPercent: 1}
	assert.Empty(t, list.checkReplies(total.skippedReplies, 99))
	assert.Len(t, list.checkReplies(slices.Repeat(total.skippedReplies, 2), 99), 1, "too many")
	assert.Len(t, skipList{}.checkReplies(total.skippedReplies, 1), 1, "not listed")
}

func TestTheTranscriptOfADisagreementReproducesIt(t *testing.T) {
	outputs := printed{{Text: "deployment.apps/web created\n"}, {Text: "2"}}
	request := plainRequest(t, "create deployment web --image=nginx", "get deployment web -o jsonpath={.spec.replicas}")
	var page strings.Builder
	_, err := enginePair{own: local.New(), plain: outputs}.compareAll(t.Context(), []testCase{{name: "a", request: request}}, 0, &page)
	require.NoError(t, err)
	assert.True(t, slices.ContainsFunc(errorsOn(t, page.String(), local.New()), func(found diag.Finding) bool { return found.Rule == diag.StaleOutput }), page.String())
}

func TestAPlantedFaultIsNoticedOnAPlane(t *testing.T) {
	dir := os.Getenv("DOCPROOF_LIVE")
	if dir == "" {
		t.Skip("DOCPROOF_LIVE names no folder of programs")
	}
	clusters, err := realcluster.Open(t.Context(), dir)
	require.NoError(t, err)
	request := plainRequest(t, twoPods...)
	got, outputs, err := enginePair{own: local.New(), plain: clusters}.comparePlain(t.Context(), request)
	require.NoError(t, err)
	assert.Empty(t, got.differences)
	assert.Equal(t, counts{wholeReplies: len(twoPods)}, got.compared)

	onTheCordonedNode := faultyEngine{local.New(), inStates(func(state *engine.State) {
		if state.Reply != nil && len(state.Reply.Tables) > 0 {
			state.Reply.Tables[0].Rows[0].Cells[1].Text = "elm"
		}
	})}
	got, _, err = enginePair{own: onTheCordonedNode, plain: printed(outputs)}.comparePlain(t.Context(), request)
	require.NoError(t, err)
	require.Len(t, got.differences, 1)
	assert.Contains(t, got.differences[0], `kubectl has "NODE oak", and in process it is "NODE elm"`)
}
