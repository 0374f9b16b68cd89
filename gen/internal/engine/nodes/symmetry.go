package nodes

import (
	"bytes"
	"encoding/json"
	"maps"
	"slices"
	"strconv"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// classify gives each node the index of the first node that the scheduler cannot tell from it. Two nodes are
// alike if they differ only in names and labels that nothing else in the example mentions.
func (c *cluster) classify() ([]int, error) {
	hostnames := map[string]int{}
	for _, node := range c.nodes {
		hostnames[node.Labels[corev1.LabelHostname]]++
	}
	classes, first := make([]int, len(c.nodes)), map[string]int{}
	for i, node := range c.nodes {
		seen := corev1.Node{ObjectMeta: metav1.ObjectMeta{Labels: maps.Clone(node.Labels)}, Spec: node.Spec, Status: node.Status}
		// The default profile reads some of Kubernetes' own labels unasked.
		maps.DeleteFunc(seen.Labels, func(key, _ string) bool { return !strings.Contains(key, "kubernetes.io/") && !c.mentions(key) })
		hostname := node.Labels[corev1.LabelHostname]
		_, notNumeric := strconv.Atoi(hostname) // Gt and Lt select by a value without naming it
		if hostnames[hostname] == 1 && notNumeric != nil && !c.mentions(hostname) {
			delete(seen.Labels, corev1.LabelHostname)
		}
		if c.mentions(node.Name) {
			seen.Name = node.Name
		}
		key, err := json.Marshal(seen)
		if err != nil {
			return nil, err
		}
		if _, known := first[string(key)]; !known {
			first[string(key)] = i
		}
		classes[i] = first[string(key)]
	}
	return classes, nil
}

// mentions reports whether any of the words is a key or a value in an object other than a node.
func (c *cluster) mentions(words ...string) bool {
	if c.words == nil {
		c.words = map[string]bool{}
		for _, object := range c.stored {
			if !object.IsNode() {
				for word := range bytes.SplitSeq(object.JSON, []byte(`"`)) {
					c.words[string(word)] = true
				}
			}
		}
	}
	return slices.ContainsFunc(words, func(word string) bool { return c.words[word] })
}

// groupsOf lists the classes that hold more than one node.
func groupsOf(classes []int) [][]int {
	groups := make([][]int, len(classes))
	for node, class := range classes {
		groups[class] = append(groups[class], node)
	}
	groups = slices.DeleteFunc(groups, func(group []int) bool { return len(group) < 2 })
	return append([][]int(nil), groups...)
}

// nextPermutation moves to the next distinct order of the items. After the last it reports false, and leaves them sorted.
func nextPermutation[T any](items []T, compare func(a, b T) int) bool {
	i := len(items) - 2
	for i >= 0 && compare(items[i], items[i+1]) >= 0 {
		i--
	}
	if i >= 0 {
		j := len(items) - 1
		for compare(items[i], items[j]) >= 0 {
			j--
		}
		items[i], items[j] = items[j], items[i]
	}
	slices.Reverse(items[i+1:])
	return i >= 0
}

// nextPermutations counts through every combination of the lists' orders, starting from sorted lists.
func nextPermutations[T any](lists [][]T, compare func(a, b T) int) bool {
	return slices.ContainsFunc(lists, func(items []T) bool { return nextPermutation(items, compare) })
}
