// Package printed tells by its form which kind of line kubectl or karmadactl has printed. It knows nothing of any cluster.
package printed

import (
	"regexp"
	"strings"
)

// done is what a reply says has been done to an object.
const done = `(?:not |already |force )?(?:created|configured|unchanged|serverside-applied|replaced|patched|(?:auto)?scaled|deleted|` +
	`(?:un)?(?:labeled|tainted|cordoned)|annotated|modified|edited|exposed|restarted|paused|resumed|drained|evicted|` +
	`(?:image|env|selector|subjects|serviceaccount|resource requirements) updated|rolled back|condition met|successfully rolled out)`

var (
	errorStart = regexp.MustCompile(`^(?:[Ee]rror(?: from server|:)|The \w+ (?:".*" )?is invalid|Unable to connect|The connection to the server)`)
	reply      = regexp.MustCompile(`^(?:[a-z][\w.-]*(?:/[\w.:-]+| "[\w.:-]+"| cluster) ` + done + `(?: from [\w-]+ namespace| \((?:no change|dry run|server dry run)\))?` +
		`|label "\S+" not found\.|Switched to context "\S+"\.|No resources found(?: in [\w-]+ namespace)?\.?)$`)
	likeReply = regexp.MustCompile(`^(?:[a-z][\w.-]*(?:/\S+| "[^"\s]+"| cluster| set "\S+") ` + done + `(?: from \S+ namespace)?(?: \(.*\))?|` +
		`(?:deployment|daemonset|statefulset)(?:\.(?:apps|extensions)/\S+|s "\S+":?)(?: (?:with )?revision #?\d+)?|Waiting for .*\.\.\.|.* roll(?:ing update| out) complete.*)$`)
)

// StartsError reports whether a line is the first of an error.
func StartsError(line string) bool { return errorStart.MatchString(strings.TrimSpace(line)) }

// IsReply reports whether a line is a reply such as "pod/web created", with nothing before it or after it.
func IsReply(line string) bool { return reply.MatchString(line) }

// LooksLikeReply reports whether a line tells that an object was changed, or opens the account of a rollout. Unlike
// IsReply, it allows for a placeholder or a remark.
func LooksLikeReply(line string) bool { return likeReply.MatchString(strings.TrimSpace(line)) }
