// Package cluster is one Kubernetes cluster in memory, with upstream's controllers and scheduler and an ideal kubelet.
// Nothing runs in the background: a write is admitted and stored, and Settle then runs everything to a fixed point.
//
// The store:
//
//	store.go        objects, which are replaced and never changed, so that a fork can share them
//	admit.go        admission and quotas
//	storage.go      the store as package apiserver serves it to kubectl
//	client.go       the store as the controllers' typed client
//	bootstrap.go    what a new cluster holds
//
// What acts on it:
//
//	settle.go       the order in which things run, and the forks at a tie
//	controllers.go  upstream's workload and quota controllers, each started when its kind first appears
//	informer.go     their informers, and queue.go their work queues
//	collector.go    upstream's garbage collector and namespace deleter
//	eviction.go     upstream's taint eviction
//	plan.go         upstream's scheduler over the pending pods, with preemption.go and ties.go
//	kubelet.go      the ideal kubelet, and glue.go the small controllers that are stood in for
//	unexported.go   all that reaches into upstream's unexported parts
//
// What is not known:
//
//	unknown.go      how a pod is scheduled where the page does not say enough of the nodes
//	exposed.go      which pods may have been evicted, where it is not known which node they were on
//	doubts.go       which of the results may be otherwise on a real cluster
//	budget.go       the bound on all work
package cluster
