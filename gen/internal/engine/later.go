package engine

import (
	"cmp"
	"reflect"
	"slices"
)

// MaxLaterMoments is how many timers fire in the search for Reply.Later. Cron rules never stop.
const MaxLaterMoments = 8

// DistinctLater returns the replies that differ from the present one and from each other, in order of time.
func DistinctLater(present Reply, later []Reply) (distinct []Reply) {
	slices.SortStableFunc(later, func(a, b Reply) int { return cmp.Compare(a.AfterSeconds, b.AfterSeconds) })
	seen := []Reply{present}
	for _, reply := range later {
		timeless := reply
		timeless.AfterSeconds = 0
		timeless.Bindings = nil
		if !slices.ContainsFunc(seen, func(other Reply) bool { return reflect.DeepEqual(other, timeless) }) {
			seen = append(seen, timeless)
			distinct = append(distinct, reply)
		}
	}
	return distinct
}
