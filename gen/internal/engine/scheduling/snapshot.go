package scheduling

import (
	"slices"

	corev1 "k8s.io/api/core/v1"
	fwk "k8s.io/kube-scheduler/framework"
	"k8s.io/kubernetes/pkg/scheduler/backend/cache"
)

// Snapshot is the scheduler's view of the nodes. Upstream's own is fixed once built and lists nodes in
// map order; this one keeps the caller's order, and follows the pods that the caller adds and removes.
type Snapshot struct {
	*cache.Snapshot
	Nodes []fwk.NodeInfo
	// Nominated holds the pods that wait for a node's victims to go, by the node's name.
	Nominated map[string][]fwk.PodInfo
	// PodNominator is nil: the framework only reads nominations.
	fwk.PodNominator
}

// Reset makes the snapshot one of empty nodes.
func (s *Snapshot) Reset(nodes []*corev1.Node) {
	*s = Snapshot{Snapshot: cache.NewSnapshot(nil, nodes), Nominated: map[string][]fwk.PodInfo{}}
	for _, node := range nodes {
		info, _ := s.Get(node.Name) // it has just been put there
		s.Nodes = append(s.Nodes, info)
	}
}

// NominatedPodsForNode is for the framework.
func (s *Snapshot) NominatedPodsForNode(name string) []fwk.PodInfo { return s.Nominated[name] }

// NodeInfos is for the framework.
func (s *Snapshot) NodeInfos() fwk.NodeInfoLister { return s }

// StorageInfos is for the framework.
func (s *Snapshot) StorageInfos() fwk.StorageInfoLister { return s }

// List is for the framework.
func (s *Snapshot) List() ([]fwk.NodeInfo, error) { return s.Nodes, nil }

// HavePodsWithAffinityList is for the framework.
func (s *Snapshot) HavePodsWithAffinityList() ([]fwk.NodeInfo, error) {
	return s.having(fwk.NodeInfo.GetPodsWithAffinity), nil
}

// HavePodsWithRequiredAntiAffinityList is for the framework.
func (s *Snapshot) HavePodsWithRequiredAntiAffinityList() ([]fwk.NodeInfo, error) {
	return s.having(fwk.NodeInfo.GetPodsWithRequiredAntiAffinity), nil
}

// IsPVCUsedByPods is for the framework.
func (s *Snapshot) IsPVCUsedByPods(key string) bool {
	return slices.ContainsFunc(s.Nodes, func(node fwk.NodeInfo) bool { return node.GetPVCRefCounts()[key] > 0 })
}

func (s *Snapshot) having(pods func(fwk.NodeInfo) []fwk.PodInfo) []fwk.NodeInfo {
	return slices.DeleteFunc(slices.Clone(s.Nodes), func(node fwk.NodeInfo) bool { return len(pods(node)) == 0 })
}
