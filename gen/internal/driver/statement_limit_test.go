package driver_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/docproof/docproof/gen/internal/check/tutorial"
	"github.com/docproof/docproof/gen/internal/diag/reason"
)

func TestTheFirstStatementsAreJudgedHoweverManyFollow(t *testing.T) {
	const statements = 1_100
	scale := session("kubectl scale deployment web --replicas 9", "")
	const stale = "Soon east will get 5 replicas.\n\n"
	output := session("kubectl get deployment web", "NAME   READY\nweb    5/5\n")
	for name, text := range map[string]string{
		"sentences":                     strings.Repeat(stale, statements),
		"outputs":                       strings.Repeat(output, statements),
		"each before a change":          strings.Repeat(stale+scale, statements),
		"outputs after an announcement": strings.Repeat(stale, tutorial.MaxStatements) + scale + strings.Repeat(output, statements-tutorial.MaxStatements),
	} {
		t.Run(name, func(t *testing.T) {
			file := checkPage(t, weightedTutorial+text)
			assert.Len(t, file.Findings, tutorial.MaxStatements)
			assert.Len(t, file.Unchecked, statements-tutorial.MaxStatements)
			for _, gap := range file.Unchecked {
				assert.Equal(t, reason.TutorialLimit, gap.Code)
			}
		})
	}
}

func TestTheLastJudgedSentenceMayAnnounceAChange(t *testing.T) {
	now := "Now east gets 4 replicas.\n\n"
	announced := "Soon east will get 6 replicas.\n\n" + session("kubectl scale deployment web --replicas 9", "")
	file := checkPage(t, weightedTutorial+strings.Repeat(now, tutorial.MaxStatements-1)+announced+now)
	assert.Empty(t, file.Findings)
	assert.Len(t, file.Unchecked, 1)
}

func TestStatementsBeforeTheBudgetRunsOutAreJudged(t *testing.T) {
	const statements = 1_100
	reads := strings.Repeat(session("kubectl get deployment web", ""), 4)
	file := checkPage(t, weightedTutorial+strings.Repeat(reads+"Now east gets 5 replicas.\n\n", statements))
	assert.Greater(t, len(file.Findings), tutorial.MaxStatements/3)
	assert.Len(t, file.Unchecked, statements-len(file.Findings))
}
