package memberapi

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/watch"
	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/rest"

	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/engine/admission"
	"github.com/docproof/docproof/gen/internal/engine/settings"
)

func TestAWatchLosesNothingAndOutlivesAnExample(t *testing.T) {
	flags, err := settings.Resolve(engine.Settings{})
	require.NoError(t, err)
	resource := schema.GroupVersionResource{Version: "v1", Resource: "configmaps"}
	members := New(func() {})
	members.Reset(Fleet{
		Kinds:  map[schema.GroupVersionResource]schema.GroupVersionKind{resource: resource.GroupVersion().WithKind("ConfigMap")},
		Server: admission.New(flags, nil), Hold: flags.Hold,
	})
	members.Join("east")
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, call *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		if path := strings.TrimPrefix(call.URL.Path, "/"); call.URL.Query().Has("watch") {
			members.Watch(w, call, path, func() {})
		} else {
			code, body := members.Call(call, path)
			w.WriteHeader(code)
			_, _ = w.Write(body)
		}
	}))
	t.Cleanup(server.Close)
	client := dynamic.NewForConfigOrDie(&rest.Config{Host: server.URL + "/east"}).Resource(resource).Namespace("default")
	create := func(name string) error {
		object := &unstructured.Unstructured{}
		object.SetGroupVersionKind(resource.GroupVersion().WithKind("ConfigMap"))
		object.SetName(name)
		_, err := client.Create(t.Context(), object, metav1.CreateOptions{})
		return err
	}

	require.NoError(t, create("listed"))
	assert.True(t, apierrors.IsAlreadyExists(create("listed")))
	assert.True(t, apierrors.IsInvalid(create("Not Valid")))
	list, err := client.List(t.Context(), metav1.ListOptions{})
	require.NoError(t, err)
	require.Len(t, list.Items, 1)

	require.NoError(t, create("between"))
	watcher, err := client.Watch(t.Context(), metav1.ListOptions{})
	require.NoError(t, err)
	defer watcher.Stop()
	members.Reset(Fleet{})
	var seen []watch.EventType
	for range 3 {
		seen = append(seen, (<-watcher.ResultChan()).Type)
	}
	assert.Equal(t, []watch.EventType{watch.Added, watch.Deleted, watch.Deleted}, seen)
	assert.True(t, apierrors.IsServiceUnavailable(create("late")))
}
