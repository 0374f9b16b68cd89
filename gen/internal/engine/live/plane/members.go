package plane

import (
	"context"
	"net/http"
	"slices"
	"strings"

	"github.com/docproof/docproof/gen/internal/engine/live/relay"
	"github.com/docproof/docproof/gen/internal/util/jsontree"
)

// memberSecret holds what the controller manager needs to call a member, which is behind the relay.
const memberSecret = "docproof-members"

func (p *Plane) storeMemberSecret(ctx context.Context) error {
	return p.mustCallUntracked(ctx, http.MethodPost, "/api/v1/namespaces/"+ownNamespace+"/secrets", jsontree.Map{
		"metadata":   jsontree.Map{"name": memberSecret},
		"stringData": jsontree.Map{"token": p.credentials.tokens[karmadaManager], "caBundle": string(p.credentials.certificate)},
	})
}

// MemberConnection returns the fields of a Cluster's spec that lead the controller manager to the relay's member.
func (p *Plane) MemberConnection(name string) jsontree.Map {
	return jsontree.Map{
		"syncMode": "Push", "apiEndpoint": "https://" + p.Relay.Address() + relay.MembersPath + name,
		"secretRef": jsontree.Map{"namespace": ownNamespace, "name": memberSecret},
	}
}

// isStatusReport recognises a write by the cluster status controller, which is not stored. That controller runs only
// because it starts the informers on a member: a cluster's status is the page's to state. The remedy controller writes there too.
func (p *Plane) isStatusReport(path string, body []byte) bool {
	cluster, isStatus := strings.CutSuffix(path, "/status")
	if !isStatus || !strings.HasPrefix(path, clustersPath) {
		return false
	}
	record, _ := p.Relay.Record(cluster)
	remedies := func(object []byte) []string {
		return jsontree.Strings(jsontree.DecodeMap(object), "status", "remedyActions")
	}
	return slices.Equal(remedies(record.JSON), remedies(body))
}

// ManagerRejection returns admission's message if it rejected the latest write of an object by Karmada's controller manager.
func (p *Plane) ManagerRejection(target relay.Target) string {
	return p.Relay.Rejection(karmadaManager, target)
}
