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

// Covering returns the same reason with the values that it leaves out named, as in "its column READY".
func (r Reason) Covering(values string) Reason {
	r.LeftOut = "Not compared: " + values + ", since " + r.ForReaders() + "."
	return r
}

// WhatIsLeftOut tells readers in whole sentences why a result is verified only in part.
func (r Reason) WhatIsLeftOut() string {
	return cmp.Or(r.LeftOut, "A part was not compared, since "+r.ForReaders()+".")
}

// And adds the reason for another part of the same result. The first reason gives the code, and each one its words.
func (r Reason) And(other Reason) Reason {
	switch {
	case r.IsZero():
		return other
	case strings.Contains(r.Text, other.Text):
		return r
	case !strings.Contains(r.WhatIsLeftOut(), other.WhatIsLeftOut()):
		r.LeftOut = r.WhatIsLeftOut() + " " + other.WhatIsLeftOut()
	}
	r.Text += "; " + other.Text
	return r
}
