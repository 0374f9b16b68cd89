package live

import (
	"context"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/docproof/docproof/gen/internal/engine"
)

// engineFunc is an engine with the answers that a test gives it.
type engineFunc func(engine.Request) engine.Result

func (f engineFunc) Versions() engine.Versions { return engine.Versions{} }

func (f engineFunc) Run(_ context.Context, request engine.Request) (engine.Result, error) {
	return f(request), nil
}

func showing(bindings ...engine.Binding) engineFunc {
	return func(engine.Request) engine.Result {
		var trial engine.Trial
		for _, binding := range bindings {
			trial.Branches = append(trial.Branches, engine.Branch{States: []engine.State{{Bindings: []engine.Binding{binding}}}})
		}
		return engine.Result{Trials: []engine.Trial{trial}}
	}
}

func TestTheLinkedEngineNeverHidesWhatWasSeen(t *testing.T) {
	placed := func(cluster string) engine.Binding {
		return engine.Binding{Policy: &engine.Ref{}, Targets: []engine.Target{{Cluster: cluster}}}
	}
	failed := func(message string) engine.Binding { return engine.Binding{Failure: message} }
	counted := func(binding engine.Binding, replicas int32) engine.Binding {
		binding.HasReplicas, binding.Replicas = true, replicas
		return binding
	}
	for name, test := range map[string]struct{ live, linked, want engineFunc }{
		"every wording of a failure counts": {showing(failed("taint")), showing(failed("affinity"), failed("taint")), showing(failed("affinity"), failed("taint"))},
		"a new wording stands alone":        {showing(failed("new")), showing(failed("taint")), showing(failed("new"))},
		"another placement stands":          {showing(placed("a")), showing(placed("b")), showing(placed("a"))},
		"a count of 0 is explained":         {showing(placed("a")), showing(counted(placed("a"), 0)), showing(counted(placed("a"), 0))},
		"a count that is not read stays so": {showing(placed("a")), showing(counted(placed("b"), 3)), showing(placed("a"))},
	} {
		t.Run(name, func(t *testing.T) {
			got, err := assisted{test.live, test.linked}.Run(t.Context(), engine.Request{})
			require.NoError(t, err)
			assert.Equal(t, test.want(engine.Request{}), got)
		})
	}

	t.Run("one side of a race is no answer", func(t *testing.T) {
		got, err := assisted{showing(placed("a")), showing(placed("a"), placed("b"))}.Run(t.Context(), engine.Request{})
		require.NoError(t, err)
		require.NotNil(t, got.Problem)
		assert.Equal(t, engine.Unanswerable, got.Problem.Kind)
	})
}

func TestARequestPastALimitIsOnlyAdmitted(t *testing.T) {
	limit := &engine.Problem{Kind: engine.OverLimit}
	live := engineFunc(func(request engine.Request) engine.Result {
		assert.Nil(t, request.Propagate)
		return engine.Result{}
	})
	linked := engineFunc(func(engine.Request) engine.Result { return engine.Result{Problem: limit} })
	got, err := assisted{live, linked}.Run(t.Context(), engine.Request{Propagate: &engine.Propagate{}})
	require.NoError(t, err)
	assert.Equal(t, limit, got.Problem)
}

// versioned is an engine that names a release.
type versioned struct {
	engineFunc
	versions engine.Versions
}

func (v versioned) Versions() engine.Versions { return v.versions }

func TestAPlainPageIsNotPutDownToThePlane(t *testing.T) {
	linked := versioned{showing(), engine.Versions{Kubernetes: "v1.35.4"}}
	plane := engineFunc(func(engine.Request) engine.Result {
		t.Error("the plane was asked")
		return engine.Result{}
	})
	result, err := assisted{live: plane, linked: linked}.Run(t.Context(), engine.Request{Plain: &engine.Plain{}})
	require.NoError(t, err)
	assert.Equal(t, linked.versions, result.By)
}
