package member_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/karmada-io/karmada/pkg/resourceinterpreter/default/native"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/resource"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/engine/apiserver"
	"github.com/docproof/docproof/gen/internal/engine/member"
)

var workloadKinds = []string{"Deployment", "StatefulSet", "ReplicaSet", "DaemonSet"}

// action is something that Karmada or a step does to a member.
type action struct {
	name string
	take func(*member.Cluster) error
}

func drawAction(t *testing.T, random *rand.Rand, kind string, isTight bool) action {
	ref := engine.Ref{APIVersion: "apps/v1", Kind: kind, Namespace: "default", Name: strings.ToLower(kind)}
	groupKind := deployments.GroupVersion().WithKind(kind)
	switch draw := random.IntN(8); {
	case draw == 0:
		return action{"delete " + kind, func(c *member.Cluster) error {
			err := c.Delete(groupKind, ref.Namespace, ref.Name, apiserver.Options{})
			if apierrors.IsNotFound(err) {
				return nil
			}
			return err
		}}
	case draw <= 2:
		healthy := random.IntN(2) == 0
		return action{fmt.Sprint(kind, " healthy: ", healthy), func(c *member.Cluster) error {
			c.SetHealthy(ref, healthy)
			return nil
		}}
	case draw == 3 && isTight:
		free := corev1.ResourceList{corev1.ResourceCPU: *resource.NewQuantity(random.Int64N(6), resource.DecimalSI)}
		return action{fmt.Sprint("room for ", free.Cpu()), func(c *member.Cluster) error {
			c.SetFree(free)
			return nil
		}}
	}
	fields := fmt.Sprintf("replicas: %d,", random.IntN(6))
	if kind == "DaemonSet" {
		fields = ""
	}
	return action{"apply " + kind + " " + fields, func(c *member.Cluster) error {
		_, err := c.Update(workload(t, kind, ref.Name, fields), apiserver.Options{})
		if apierrors.IsNotFound(err) {
			_, err = c.Create(workload(t, kind, ref.Name, fields), apiserver.Options{})
		}
		return err
	}}
}

// report is what Karmada reads of a member, and whether that is in doubt.
func report(t *testing.T, c *member.Cluster) map[string]string {
	t.Helper()
	used, doubted := c.InUse(), c.Doubts().Running
	seen := map[string]string{"in use": fmt.Sprint(used.Cpu(), " CPU for pods: ", used.Pods())}
	for _, kind := range workloadKinds {
		stored, err := c.Get(deployments.GroupVersion().WithKind(kind), "default", strings.ToLower(kind))
		if apierrors.IsNotFound(err) {
			continue
		}
		require.NoError(t, err)
		healthy, err := native.NewDefaultInterpreter().InterpretHealth(stored)
		require.NoError(t, err)
		observed, _, _ := unstructured.NestedInt64(stored.Object, "status", "observedGeneration")
		seen[kind] = fmt.Sprint("observed: ", observed == stored.GetGeneration(), ", healthy: ", healthy, ", in doubt: ", slices.ContainsFunc(doubted, apiserver.RefOf(stored).Same))
		for field := range strings.FieldsSeq(`replicas readyReplicas updatedReplicas availableReplicas unavailableReplicas currentReplicas
			desiredNumberScheduled currentNumberScheduled updatedNumberScheduled numberReady numberAvailable numberUnavailable`) {
			count, _, _ := unstructured.NestedInt64(stored.Object, "status", field)
			seen[kind+" "+field] = fmt.Sprint(count)
		}
	}
	return seen
}

func TestCountsAgreeWithRealPods(t *testing.T) {
	for seed := range uint64(60) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			random, isTight := rand.New(rand.NewPCG(seed, 0)), seed%2 == 0
			counts, pods := newCluster(t, member.Config{}), newCluster(t, withPods(t, member.Config{}))
			kind := workloadKinds[random.IntN(len(workloadKinds))]
			var taken []string
			for range 10 {
				// Where room is tight there is one workload, since nothing says which of two gets what comes free.
				if !isTight {
					kind = workloadKinds[random.IntN(len(workloadKinds))]
				}
				next := drawAction(t, random, kind, isTight)
				taken = append(taken, next.name)
				require.NoError(t, next.take(counts), taken)
				require.NoError(t, next.take(pods), taken)
				require.NoError(t, pods.Problem(), taken)
				require.Equal(t, report(t, pods), report(t, counts), strings.Join(taken, "; "))
			}
		})
	}
}
