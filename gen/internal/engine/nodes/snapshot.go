package nodes

import (
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/klog/v2"
	fwk "k8s.io/kube-scheduler/framework"
	"k8s.io/kubernetes/pkg/scheduler/backend/cache"
)

// snapshot is the scheduler's view of the nodes. Upstream's own is fixed once built and lists nodes in
// map order; this one keeps the example's order, and follows the pods that the search adds and removes.
type snapshot struct {
	*cache.Snapshot
	nodes []fwk.NodeInfo
	// PodNominator is nil: the framework only reads nominations.
	fwk.PodNominator
	nominated map[string][]fwk.PodInfo
}

func newSnapshot(nodes []*corev1.Node) (*snapshot, error) {
	s := &snapshot{Snapshot: cache.NewSnapshot(nil, nodes), nominated: map[string][]fwk.PodInfo{}}
	for _, node := range nodes {
		info, err := s.Get(node.Name)
		if err != nil {
			return nil, err
		}
		s.nodes = append(s.nodes, info)
	}
	return s, nil
}

func (s *snapshot) add(node int, pods *batch, phase phase) {
	if name := s.nodes[node].Node().Name; phase == nominated {
		s.nominated[name] = append(s.nominated[name], pods.infos[phase])
	} else {
		s.nodes[node].AddPodInfo(pods.infos[phase])
	}
}

func (s *snapshot) remove(logger klog.Logger, node int, pods *batch, phase phase) error {
	if phase != nominated {
		return s.nodes[node].RemovePod(logger, pods.infos[phase].Pod)
	}
	name := s.nodes[node].Node().Name
	at := slices.Index(s.nominated[name], fwk.PodInfo(pods.infos[phase]))
	s.nominated[name] = slices.Delete(s.nominated[name], at, at+1)
	return nil
}

func (s *snapshot) NominatedPodsForNode(name string) []fwk.PodInfo { return s.nominated[name] }

func (s *snapshot) NodeInfos() fwk.NodeInfoLister { return s }

func (s *snapshot) StorageInfos() fwk.StorageInfoLister { return s }

func (s *snapshot) List() ([]fwk.NodeInfo, error) { return s.nodes, nil }

func (s *snapshot) HavePodsWithAffinityList() ([]fwk.NodeInfo, error) {
	return s.having(fwk.NodeInfo.GetPodsWithAffinity), nil
}

func (s *snapshot) HavePodsWithRequiredAntiAffinityList() ([]fwk.NodeInfo, error) {
	return s.having(fwk.NodeInfo.GetPodsWithRequiredAntiAffinity), nil
}

func (s *snapshot) IsPVCUsedByPods(key string) bool {
	return slices.ContainsFunc(s.nodes, func(node fwk.NodeInfo) bool { return node.GetPVCRefCounts()[key] > 0 })
}

func (s *snapshot) having(pods func(fwk.NodeInfo) []fwk.PodInfo) []fwk.NodeInfo {
	return slices.DeleteFunc(slices.Clone(s.nodes), func(node fwk.NodeInfo) bool { return len(pods(node)) == 0 })
}
