package nodes

import (
	"cmp"
	"encoding/binary"
	"slices"
	"strings"

	"k8s.io/klog/v2"
)

// state is the cluster between two scheduling cycles. It is never changed, only replaced.
type state struct {
	// pods is sorted.
	pods []assignment
	// tried holds the batches that have had a cycle while later ones waited for that, and deleted the Pods that
	// were preempted. volumes holds the volumes that the scheduler has bound. All three are sorted.
	tried, deleted, volumes []int
	// view is nil until the workload's first pod gets a node or preempts.
	view *view
}

// assignment ties one pod of a batch to a node.
type assignment struct {
	node, batch int32
	phase       phase
}

func assign(batch, node int, phase phase) assignment {
	return assignment{int32(node), int32(batch), phase}
}

func (a assignment) compare(b assignment) int {
	return cmp.Or(cmp.Compare(a.node, b.node), cmp.Compare(a.batch, b.batch), cmp.Compare(a.phase, b.phase))
}

func (s state) with(pod assignment) state {
	at, _ := slices.BinarySearchFunc(s.pods, pod, assignment.compare)
	s.pods = slices.Concat(s.pods[:at], []assignment{pod}, s.pods[at:])
	return s
}

func (s state) without(pod assignment) state {
	at, _ := slices.BinarySearchFunc(s.pods, pod, assignment.compare)
	s.pods = slices.Concat(s.pods[:at], s.pods[at+1:])
	return s
}

func (s state) on(node int) []assignment {
	from, _ := slices.BinarySearchFunc(s.pods, assign(0, node, bound), assignment.compare)
	to, _ := slices.BinarySearchFunc(s.pods, assign(0, node+1, bound), assignment.compare)
	return s.pods[from:to]
}

// adding returns a sorted set with one more member.
func adding(set []int, member int) []int {
	if at, found := slices.BinarySearch(set, member); !found {
		return slices.Concat(set[:at], []int{member}, set[at:])
	}
	return set
}

// signature is equal for two nodes that can be swapped with no effect on what follows.
func (s *search) signature(at state, node int) string {
	pods := at.on(node)
	numbers := append(make([]int, 0, 2+len(pods)), s.classes[node], 0)
	if at.view != nil {
		numbers[1] = at.view.ids[node]
	}
	for _, pod := range pods {
		numbers = append(numbers, int(pod.batch)*int(phases)+int(pod.phase))
	}
	return string(appendInts(nil, numbers))
}

// key is equal for two states that differ only by swapping interchangeable nodes.
func (s *search) key(at state) string {
	signatures := make([]string, len(s.classes))
	for node := range signatures {
		signatures[node] = s.signature(at, node)
	}
	slices.Sort(signatures)
	return strings.Join(signatures, "") + string(appendInts(appendInts(appendInts(nil, at.tried), at.deleted), at.volumes))
}

func appendInts(key []byte, numbers []int) []byte {
	key = binary.AppendUvarint(key, uint64(len(numbers)))
	for _, number := range numbers {
		key = binary.AppendUvarint(key, uint64(number))
	}
	return key
}

// distinct keeps one of each kind of node in a list.
func (s *search) distinct(at state, nodes []int) []int {
	seen := map[string]bool{}
	return slices.DeleteFunc(slices.Clone(nodes), func(node int) bool {
		signature := s.signature(at, node)
		repeats := seen[signature]
		seen[signature] = true
		return repeats
	})
}

// load makes the scheduler see a state, by the difference from the one that it sees now.
func (s *search) load(next state) error {
	for old, fresh := s.loaded.pods, next.pods; len(old)+len(fresh) > 0; {
		switch {
		case len(old) > 0 && len(fresh) > 0 && old[0] == fresh[0]:
			old, fresh = old[1:], fresh[1:]
		case len(old) == 0 || len(fresh) > 0 && fresh[0].compare(old[0]) < 0:
			s.scheduler.add(int(fresh[0].node), s.batches[fresh[0].batch], fresh[0].phase)
			fresh = fresh[1:]
		default:
			if err := s.scheduler.remove(klog.FromContext(s.ctx), int(old[0].node), s.batches[old[0].batch], old[0].phase); err != nil {
				return err
			}
			old = old[1:]
		}
	}
	if !slices.Equal(s.loaded.volumes, next.volumes) {
		s.scheduler.cluster.reserveVolumes(next.volumes)
	}
	s.loaded = next
	return nil
}
