package pasted

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/docproof/docproof/gen/internal/diag/reason"
)

// passOver notes that a part of the output is not judged.
func (c *Comparison) passOver(why reason.Reason) { c.Partial = c.Partial.And(why) }

// concluded leaves an output unchecked if none of its values could have been wrong.
func (c Comparison) concluded() Comparison {
	if c.Judged == 0 && len(c.Differences) == 0 {
		return unchecked(cmp.Or(c.Unchecked, c.Partial, reason.OnlyFreeValues.With()))
	}
	return c
}

// maxNamed bounds the values that a reason names.
const maxNamed = 4

// notSimulated names some values. It is no reason if there are none.
func notSimulated(values []string) reason.Reason {
	var names []string
	for _, value := range values {
		if !slices.Contains(names, value) {
			names = append(names, value)
		}
	}
	if len(names) > maxNamed {
		names = append(names[:maxNamed-1], fmt.Sprintf("%d more", len(names)-maxNamed+1))
	}
	switch last := len(names) - 1; last {
	case -1:
		return reason.Reason{}
	case 0:
		return reason.NotSimulated.With(names[0] + " is not simulated").Covering(names[0])
	default:
		listed := strings.Join(names[:last], ", ") + " and " + names[last]
		forReaders := strings.Replace(strings.ReplaceAll(listed, " its column ", " "), "its column ", "its columns ", 1)
		return reason.NotSimulated.With(listed + " are not simulated").Covering(forReaders)
	}
}
