package admission

import (
	"context"
	"encoding/json"
	"reflect"

	"sigs.k8s.io/controller-runtime/pkg/client"
)

// webhookClient is the client that webhooks get. It has the two calls that they make, and reaches no network.
// controller-runtime's fake client takes longer to build than a whole admission takes.
type webhookClient struct {
	client.Client
	server *Server
}

func (s *Server) client() client.Client { return webhookClient{server: s} }

func (n webhookClient) List(_ context.Context, list client.ObjectList, options ...client.ListOption) error {
	namespace := new(client.ListOptions).ApplyOptions(options).Namespace
	var items []json.RawMessage
	for _, object := range n.server.stored {
		if object.IsKarmada() && object.Kind+"List" == reflect.TypeOf(list).Elem().Name() && (namespace == "" || namespace == object.Namespace) {
			items = append(items, object.JSON)
		}
	}
	data, err := json.Marshal(map[string][]json.RawMessage{"items": items})
	if err != nil {
		return err
	}
	return json.Unmarshal(data, list)
}

func (webhookClient) Status() client.SubResourceWriter { return discardedStatus{} }

type discardedStatus struct{ client.SubResourceWriter }

func (discardedStatus) Update(context.Context, client.Object, ...client.SubResourceUpdateOption) error {
	return nil
}
