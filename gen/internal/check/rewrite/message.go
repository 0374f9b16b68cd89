package rewrite

import (
	"regexp"
	"slices"
	"strings"
)

// messages are the wordings that an earlier result may have had. They decide no verdict. They only tell
// a message that is out of date from an author's own sentence.
var messages = []string{
	// docproof
	"scheduled, but dispatching is suspended to", "no policy matches", "the object does not exist", "keeps its copy",

	// Karmada's scheduler
	"Binding has been scheduled successfully", "Result",
	"failed to find fit clusters", "failed to select clusters", "failed to assign replicas",
	"failed to scale up", "failed to scale down", "failed to do fresh scale",
	"0/0 clusters are available", "no cluster exists", "no clusters available to schedule",
	"Clusters available replicas 0 are not enough to schedule", "Clusters available replicas are not enough to schedule",
	"no enough resource when selecting 0 clusters", "just support cluster and region spread constraint",
	"the number of feasible clusters is less than spreadConstraint.MinGroups",
	"the number of feasible region is less than spreadConstraint.MinGroups",
	"the number of clusters is less than the cluster spreadConstraint.MinGroups",
	"0 cluster(s) did not have provider property", "0 cluster(s) did not have region property", "0 cluster(s) did not have zones property",
	"0 cluster(s) did not have the API resource", "0 cluster(s) did not match the placement cluster affinity constraint",
	"0 cluster(s) had untolerated taint", "0 cluster(s) is in the process of eviction",
	"0 cluster already has workload with the same anti-affinity group",
	"0 ResourceBinding with the same affinity group does not target this cluster",

	// kube-scheduler
	"0/0 nodes are available", "0 Insufficient", "0 Too many pods", "0 node(s) were unschedulable", "0 node(s) had untolerated taint(s)",
	"0 node(s) didn't match Pod's node affinity/selector", "0 node(s) didn't match the requested node name",
	"0 node(s) didn't match scheduler-enforced node affinity", "0 node(s) didn't match PersistentVolume's node affinity",
	"0 node(s) didn't match pod affinity rules", "0 node(s) didn't match pod anti-affinity rules",
	"0 node(s) didn't satisfy existing pods anti-affinity rules", "0 node(s) didn't satisfy plugin(s)",
	"0 node(s) didn't match pod topology spread constraints (missing required label)",
	"0 node(s) didn't have free ports for the requested pod ports", "0 node(s) didn't find available persistent volumes to bind",
	"0 node(s) had no available volume zone", "no new claims to deallocate",
	"preemption", "0 No preemption victims found for incoming pod", "0 Preemption is not helpful for scheduling",
}

var (
	// filledIn matches what a message takes from its example: a taint, shares, a resource, plugins or clusters.
	// The groups are the words around that.
	filledIn = regexp.MustCompile(`\{[^{}\s]+:[^{}\s]*(?:, [^{}\s]+:\d+)*\}|(Insufficient) [\w./-]*\w|(plugin\(s\)) \[[\w ]+\]|` +
		`(suspended to) [a-z\d-]+(?:, [a-z\d-]+)*|[a-z\d-]+ (keeps its copy)`)
	clauseEnd = regexp.MustCompile(`\.? or |[:;,.](?: |$)`)
)

// IsMessage reports whether each clause of a text is a part of the actual message, or of another that a scheduler gives.
func IsMessage(stated, actual string) bool {
	var known []string
	for _, message := range append([]string{actual}, messages...) {
		known = append(known, clauses(message)...)
	}
	return !slices.ContainsFunc(clauses(stated), func(clause string) bool {
		return !slices.ContainsFunc(known, func(whole string) bool { return strings.Contains(whole, clause) })
	})
}

// clauses puts a space around each token, so that a part of a clause is made of whole words.
func clauses(message string) (found []string) {
	for _, clause := range clauseEnd.Split(filledIn.ReplaceAllString(message, "$1$2$3$4"), -1) {
		words := tokens(strings.ToLower(clause), nil)
		if len(words) > 0 {
			found = append(found, " "+strings.Join(words, " ")+" ")
		}
	}
	return found
}
