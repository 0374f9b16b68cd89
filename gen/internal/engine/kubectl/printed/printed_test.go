package printed

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestKindsOfLine(t *testing.T) {
	type kinds struct{ error, reply, likeReply bool }
	for line, want := range map[string]kinds{
		`Error from server (NotFound): pods "a" not found`: {error: true},
		`  error: unknown flag: --a`:                       {error: true},
		`The request is invalid: patch`:                    {error: true},
		`errors: 0`:                                        {},
		`deployment.apps/web image updated`:                {reply: true, likeReply: true},
		`pod "web" deleted from shop namespace`:            {reply: true, likeReply: true},
		`pod/<name> created`:                               {likeReply: true},
		`pod/web created (this takes a while)`:             {likeReply: true},
		`No resources found in shop namespace.`:            {reply: true},
		`the pod/web created above`:                        {},
	} {
		assert.Equal(t, want, kinds{StartsError(line), IsReply(line), LooksLikeReply(line)}, line)
	}
}
