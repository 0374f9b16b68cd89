package described

import "slices"

// IsOccasional reports whether a key is one that a real description may have where ours has none.
func IsOccasional(key string) bool {
	return slices.Contains(keysOfOtherReleases, key) || slices.Contains(keysOfRealClusters, key)
}

var (
	keysOfOtherReleases = []string{
		"PriorityClassName", "Priority", "Security Policy", "Controllers", "Created By", "Image(s)", "Volume Mounts", "Environment Variables",
		"QoS Tier", "Pods Status", "Pods Statuses", "Namespace", "Annotations", "OldReplicaSets", "Scopes",
	}
	// These tell of a kubelet, a network, a failure, a moment that has passed, or a status that Karmada's control plane lacks.
	keysOfRealClusters = []string{
		"Start Time", "Completed At", "Duration", "Last Schedule Time", "Active Jobs", "Reason", "Message", "Termination Grace Period",
		"NominatedNodeName", "IP", "IPs", "Container ID", "Image ID", "State", "Last State", "Started", "Finished", "Exit Code", "Signal", "Ready",
		"Restart Count", "Mounts", "Volumes", "Conditions", "NewReplicaSet", "Completed Indexes", "Endpoints", "LoadBalancer Ingress",
		"Service Account", "SeccompProfile", "Ephemeral Containers", "Status",
	}
)
