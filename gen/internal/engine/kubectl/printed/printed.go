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
	likeReply = regexp.MustCompile(`^(?:[a-z][\w.-]*(?:/\S+| "[^"\s]+"| cluster| set "\S+") ` + done + `(?: from \S+ namespace)?(?: \(.*\))?|[a-z][a-z\d.]*/[\w.:-]*\w [a-z]+ed|` +
		`(?:deployment|daemonset|statefulset)(?:\.(?:apps|extensions)/\S+|s "\S+":?)(?: (?:with )?revision #?\d+)?|Waiting for .*\.\.\.|[a-z ]+ roll(?:ing update| out) complete.*)$`)
)

// StartsError reports whether a line is the first of an error.
func StartsError(line string) bool { return errorStart.MatchString(tidy(line)) }

// IsReply reports whether a line is a reply such as "pod/web created", with nothing before it or after it.
func IsReply(line string) bool { return reply.MatchString(line) }

// LooksLikeReply reports whether a line tells that an object was changed, or opens the account of a rollout. Unlike
// IsReply, it allows for a placeholder or a remark.
func LooksLikeReply(line string) bool {
	line = tidy(line)
	return mayBeReply(line) && likeReply.MatchString(line)
}

// mayBeReply spares the pattern most lines of prose.
func mayBeReply(line string) bool {
	first, rest, _ := strings.Cut(line, " ")
	second, _, _ := strings.Cut(rest, " ")
	namesObject := strings.Contains(first, "/") || strings.HasPrefix(second, `"`) || second == "cluster" || second == "set"
	return namesObject || first == "Waiting" || strings.Contains(line, " complete")
}

var (
	header = regexp.MustCompile(`^(?:[A-Z][A-Z\d()%/_ .-]*[A-Z)%](?: {2,}|\t+)[A-Z][^a-z]*$|NAME(?:SPACE)?(?:\s+[A-Z]|$)|No resources found)`)
	// ownHeader has columns that the tables of other programs seldom have.
	ownHeader = regexp.MustCompile(`^(?:NAME(?:SPACE)?\s(?:.*\s)?(?:AGE|READY)\b|LAST SEEN\s|No resources found)`)
)

// StartsTable reports whether a line is the header of a table, or says that there are no rows.
func StartsTable(line string) bool { return header.MatchString(tidy(line)) }

// IsTelltale reports whether a line is one that hardly any program but the two tools prints.
func IsTelltale(line string) bool {
	line = tidy(line)
	if strings.HasPrefix(line, "Waiting for") {
		return strings.Contains(line, " rollout ")
	}
	return ownHeader.MatchString(line) || strings.HasPrefix(line, "Error from server") || LooksLikeReply(line)
}

// tidy undoes what a browser or an editor does to the spaces of copied text.
func tidy(line string) string { return strings.ReplaceAll(strings.TrimSpace(line), "\u00a0", " ") }
