package reason

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

const authorsWords = "(?i)\\blines?\\b|directive|docproof|verdict|\\brecord|`"

func TestEachCodeHasWordsForReaders(t *testing.T) {
	for code, defined := range table {
		words := Reason{Code: code, Text: defined.format}.ForReaders()
		assert.NotRegexp(t, authorsWords, words, code)
		if defined.forReaders != asWritten {
			assert.Regexp(t, `^[a-z][^%]{20,}[^.]$`, defined.forReaders, "%s needs a clause that can follow \"since\"", code)
		} else if code != Skipped && code != Fragment {
			assert.NotEqual(t, asWritten, defined.format, "any text could reach readers through %s", code)
		}
	}
}

func TestReadersAreNotToldOfLines(t *testing.T) {
	assert.Equal(t, "it may depend on an earlier command that could not be run", NotFollowed.With(126, "helm").ForReaders())
	assert.Equal(t, "it needs a GPU", Skipped.With("it needs a GPU").ForReaders())
	assert.Equal(t, Recorded.With("").ForReaders(), Reason{Code: "of-a-later-release", Text: "see line 9"}.ForReaders())
	assert.Empty(t, Reason{}.ForReaders())
}

func TestReadersAreToldOfEachPartThatIsLeftOut(t *testing.T) {
	why := Reason{}.And(Autoscaled.With("web").Covering("the replicas of web").After("first: "))
	for _, other := range []Reason{OtherObjects.With("it lists a"), {}, OtherObjects.With("it lists b"), OtherObjects.With("it lists a")} {
		why = why.And(other)
	}
	assert.Equal(t, Autoscaled, why.Code)
	assert.Equal(t, "first: the count of web turns on the load that an autoscaler sees; it lists a; it lists b", why.Text)
	assert.Equal(t, "Not compared: the replicas of web, since an autoscaler sets the number of replicas by the load. "+
		"A part was not compared, since it shows objects that may not come from this page's steps.", why.WhatIsLeftOut())

	why = Autoscaled.With("a").Covering("READY").And(Autoscaled.With("b").Covering("AVAILABLE"))
	assert.Equal(t, "Not compared: READY; AVAILABLE, since an autoscaler sets the number of replicas by the load.", why.WhatIsLeftOut())
}
