package tutorial

import (
	"bytes"
	"regexp"
	"strings"

	"github.com/docproof/docproof/gen/internal/parse/shell"
)

// MayStateResults is a quick test that spares a page with no pasted output, and no sentence about counts, from being read.
// Clusters are the names of the configured fleet.
func MayStateResults(source []byte, clusters []string) bool {
	if bytes.IndexByte(source, '\n') < 0 {
		source = bytes.ReplaceAll(source, []byte("\r"), []byte("\n"))
	}
	return mayHaveOutput(source) || mayHaveSentence(source, clusters)
}

// mayHaveOutput looks at what follows each line that runs a tool.
func mayHaveOutput(source []byte) bool {
	for rest := source; ; {
		at := bytes.Index(rest, []byte("ctl "))
		if at < 0 {
			return false
		}
		runs := bytes.HasSuffix(rest[:at], []byte("kube")) || bytes.HasSuffix(rest[:at], []byte("karmada"))
		line, after, _ := bytes.Cut(rest[bytes.LastIndexByte(rest[:at], '\n')+1:], []byte("\n"))
		if rest = after; runs && !bytes.Contains(line, []byte("`")) && isFollowedByOutput(line, after) {
			return true
		}
	}
}

// maxLookAhead is how many lines may stand between a command and its output, heredocs aside.
const maxLookAhead = 12

func isFollowedByOutput(command, after []byte) bool {
	reads := bytes.Contains(command, []byte(" get ")) || bytes.Contains(command, []byte(" describe "))
	inHeredoc, continued := bytes.Contains(command, []byte("<<")), bytes.HasSuffix(bytes.TrimSpace(command), []byte(`\`))
	seen, fences := 0, 0
	for whole := range bytes.Lines(after) {
		line := bytes.Trim(whole, " \t\r\n>")
		switch {
		case len(line) == 0:
			continue
		case bytes.HasPrefix(line, []byte("```")) || bytes.HasPrefix(line, []byte("~~~")):
			fences, inHeredoc = fences+1, false
		case continued:
			reads = reads || bytes.HasPrefix(line, []byte("get ")) || bytes.Contains(line, []byte(" get "))
			continued = line[len(line)-1] == '\\'
		case inHeredoc:
			inHeredoc = bytes.ContainsAny(line, ":-# ")
			continue
		case line[0] == '#' && fences == 1, bytes.Contains(line, []byte("ctl ")) && fences != 1 && !isError(string(line)):
			return false // a heading, or the next command, which gets its own turn
		case fences == 1 || line[0] == '#':
		case reads:
			return true
		default:
			return shell.IsReply(string(line)) || isError(string(line)) || bytes.HasPrefix(line, []byte("Switched to"))
		}
		if seen++; seen > maxLookAhead || fences > 2 {
			return false
		}
	}
	return false
}

var (
	countMarks = [][]byte{[]byte(" replica"), []byte(" pod"), []byte(" Pod"), []byte("副本"), []byte("个实例"), []byte("个Pod"), []byte(" gets "), []byte(" receives ")}
	someCount  = regexp.MustCompile(`(?:^|[^\w./-])\d+(?:[^\w.%/-]|\.?\s*$|\. )|(?i:\b(?:zero|one|two|three|four|five|six|seven|eight|nine|ten) replica)|[一两三四五六七八九十]个副本`)
	usualName  = regexp.MustCompile(`(?i)(?:member|cluster)(?:-?\d|-[a-z]\b)`)
)

// mayHaveSentence looks around each word for replicas for a number, and for the name of a cluster.
func mayHaveSentence(source []byte, clusters []string) bool {
	const near, far = 24, 160
	var namesClusters *bool
	for _, mark := range countMarks {
		for from := 0; ; {
			at := bytes.Index(source[from:], mark)
			if at < 0 {
				break
			}
			at, from = from+at, from+at+len(mark)
			before, after := source[max(at-near, 0):at], source[from:min(from+2*near, len(source))]
			if isKey(after) || !mayHoldCount(source[max(at-near, 0):from+len(after)]) || !someCount.Match(lastLine(before, mark)) && !someCount.Match(firstLine(after)) {
				continue
			}
			if namesClusters == nil {
				namesClusters = new(bytes.Contains(source, []byte("clusterNames")))
			}
			around := source[max(at-far, 0):min(from+far, len(source))]
			if *namesClusters || usualName.Match(around) || containsAny(string(around), clusters) {
				return true
			}
		}
	}
	return false
}

// mayHoldCount is a quick test for someCount.
func mayHoldCount(text []byte) bool {
	return bytes.ContainsAny(text, "0123456789") || bytes.Contains(text, []byte("个副本")) || bytes.Contains(bytes.ToLower(text), []byte(" replica"))
}

// isKey reports whether a word goes on as a key of YAML does.
func isKey(rest []byte) bool {
	word := bytes.TrimPrefix(rest, []byte("s"))
	return len(word) > 0 && (word[0] == ':' && !bytes.ContainsAny(firstLine(word[min(len(word), 6):]), "abcdefghijklmnopqrstuvwxyz") || 'A' <= word[0] && word[0] <= 'Z')
}

func firstLine(text []byte) []byte {
	line, _, _ := bytes.Cut(text, []byte("\n"))
	return line
}

func lastLine(before, mark []byte) []byte {
	return append(bytes.Clone(before[bytes.LastIndexByte(before, '\n')+1:]), mark...)
}

func containsAny(text string, words []string) bool {
	for _, word := range words {
		if strings.Contains(text, word) {
			return true
		}
	}
	return false
}
