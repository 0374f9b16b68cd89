package reason

import (
	"cmp"
	"strings"
)

// asWritten stands for the readers' words of a code whose own text is fit for them.
const asWritten = "%s"

// ForReaders gives the reason as a clause for those who read the published page. They see neither its lines nor its
// directives, and can change nothing.
func (r Reason) ForReaders() string {
	words := table[r.Code].forReaders
	if words == asWritten || r.IsZero() {
		return r.Text
	}
	return cmp.Or(words, table[Recorded].forReaders) // a later docproof may have made a record
}

const notCompared, aPart = "Not compared: ", "A part was not compared"

func (r Reason) since() string { return ", since " + r.ForReaders() + "." }

// Covering returns the same reason with the values that it leaves out named, as in "its column READY".
func (r Reason) Covering(values string) Reason {
	r.LeftOut = notCompared + values + r.since()
	return r
}

// WhatIsLeftOut tells readers in whole sentences why a result is verified only in part.
func (r Reason) WhatIsLeftOut() string {
	return cmp.Or(r.LeftOut, aPart+r.since())
}

// And adds the reason for another part of the same result. The first reason gives the code, and each one its words.
func (r Reason) And(other Reason) Reason {
	earlier, hasSameCause := strings.CutSuffix(r.LeftOut, other.since())
	values, isNamed := strings.CutPrefix(other.LeftOut, notCompared)
	switch {
	case r.IsZero():
		return other
	case strings.Contains(r.Text, other.Text):
		return r
	case strings.Contains(r.WhatIsLeftOut(), other.WhatIsLeftOut()):
	case isNamed && hasSameCause && !strings.HasSuffix(earlier, aPart):
		r.LeftOut = earlier + "; " + values
	default:
		r.LeftOut = r.WhatIsLeftOut() + " " + other.WhatIsLeftOut()
	}
	r.Text += "; " + other.Text
	return r
}
