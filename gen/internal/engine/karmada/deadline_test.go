package karmada

import (
	"context"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
)

func TestAScriptThatAStallCutShortIsRunAgain(t *testing.T) {
	run := func(deadline time.Duration, stalls int) (calls int, timedOut bool, err error) {
		timedOut, err = retryAfterDeadline(deadline, func() error {
			if calls++; calls <= stalls {
				return context.DeadlineExceeded
			}
			return nil
		})
		return calls, timedOut, err
	}
	calls, timedOut, err := run(0, 3)
	assert.Equal(t, []any{4, false, nil}, []any{calls, timedOut, err})
	calls, timedOut, _ = run(0, maxScriptAttempts)
	assert.Equal(t, []any{maxScriptAttempts, true}, []any{calls, timedOut})
	// An error that comes before the deadline is the script's own.
	calls, timedOut, err = run(time.Hour, 3)
	assert.Equal(t, []any{1, false, context.DeadlineExceeded}, []any{calls, timedOut, err})
}
