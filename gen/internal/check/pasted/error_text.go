package pasted

import (
	"regexp"
	"slices"
	"strings"

	"github.com/docproof/docproof/gen/internal/engine"
)

// errorText is an error without what the tool puts before the server's message, which turns on the release and on how the file was named.
type errorText struct {
	// status is like NotFound, and action like creating. Either may be empty.
	status, action string
	// message is all the rest. Causes hold it once for each fault, if validation rejects an object, and else just once.
	message, rejects string
	causes           []string
	// hasPatch is set if it repeats the patch of a failed apply.
	hasPatch bool
}

var (
	errorLead = regexp.MustCompile(`(?s)^(?:[Ee]rror(?:\s+from\s+server(?:\s+\((\w+)\))?)?:\s*)?(error\s+when\s+applying\s+patch:.*?\sfor:\s+"[^"]*":\s*)?` +
		`(?:error\s+when\s+(\w+)\s+"[^"]*":\s*|for:\s+"[^"]*":\s*|failed\s+to\s+create\s+\w+:?\s+)*(?:The\s+)?`)
	// The groups are the kind, the name and the faults.
	rejection = regexp.MustCompile(`(?s)^([A-Z]\w*)(?:\.[\w.]+)?(\s+"[^"]*")?\s+is\s+invalid:\s*(.*)$`)
	bullet    = regexp.MustCompile(`(?m)^\* `)
	nextFault = regexp.MustCompile(`,\s+([a-z][\w.\[\]/-]*:\s+(?:Invalid|Required|Forbidden|Unsupported|Duplicate|Too|Not)\b)`)
)

func readError(text string) errorText {
	lead := errorLead.FindStringSubmatch(text)
	e := errorText{status: lead[1], hasPatch: lead[2] != "", action: lead[3], message: text[len(lead[0]):]}
	parts := rejection.FindStringSubmatch(e.message)
	if parts == nil {
		e.causes = []string{e.message}
		return e
	}
	faults := parts[3]
	e.rejects = squeezed(parts[1] + parts[2])
	e.message = e.rejects + " is invalid: " + faults
	if strings.HasPrefix(faults, "[") && strings.HasSuffix(faults, "]") {
		faults = nextFault.ReplaceAllString(faults[1:len(faults)-1], "\n* $1")
	}
	for _, fault := range bullet.Split(strings.TrimPrefix(faults, "* "), -1) {
		e.causes = append(e.causes, e.rejects+" is invalid: "+strings.TrimSpace(fault))
	}
	return e
}

// among returns the printed errors that a pasted one shows, and whether they have all that it says.
func (e errorText) among(reply engine.Reply) (fitting []string, fits bool) {
	left := slices.Clone(e.causes)
	for _, message := range reply.Errors {
		printed := readError(message)
		if !e.hasLeadOf(printed) {
			continue
		}
		isWhole := sameError(e.message, printed.message, reply.Advice)
		isPrinted := func(cause string) bool {
			return isWhole || slices.ContainsFunc(printed.causes, func(other string) bool { return sameError(cause, other, reply.Advice) })
		}
		if slices.ContainsFunc(e.causes, isPrinted) {
			fitting, left = append(fitting, message), slices.DeleteFunc(left, isPrinted)
		}
	}
	return fitting, len(left) == 0
}

// statusWords are what the message of each status has, for where this release of the tool gives no status.
var statusWords = map[string]string{
	"AlreadyExists": "already exists", "NotFound": "not found", "Forbidden": "", "Invalid": "is invalid", "BadRequest": "",
}

func (e errorText) hasLeadOf(printed errorText) bool {
	words, isStatus := statusWords[e.status]
	sameStatus := e.status == "" || e.status == printed.status || printed.status == "" && isStatus && strings.Contains(printed.message, words)
	return sameStatus && (e.action == "" || printed.action == "" || e.action == printed.action)
}

// errorWordings are those that other releases have for a message.
var errorWordings = []wording{
	{regexp.MustCompile(`^(\w+)\.[\w.]+ "`), `$1 "`},
	{regexp.MustCompile(`^(deployments|daemonsets|replicasets)\.apps "`), `$1.extensions "`},
	{regexp.MustCompile(` for: [\w,-]+; (\S+)| for: [\w,-]+$`), ",$1"},
}

// sameError lets a pasted error go on with any run of the lines of advice.
func sameError(stated, printed string, advice []string) bool {
	bare := func(text string) string {
		if strings.HasSuffix(text, "...") {
			return text
		}
		return strings.TrimRight(strings.TrimSpace(text), ".,")
	}
	for _, worded := range inAllWordings(printed, errorWordings) {
		if engine.Fits(bare(worded), bare(stated)) {
			return true
		}
	}
	for start := range min(len(advice), maxWrapped) {
		text := printed
		for _, line := range advice[start:] {
			text += "\n" + line
			if engine.Fits(bare(text), bare(stated)) {
				return true
			}
		}
	}
	return false
}
